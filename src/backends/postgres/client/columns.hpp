#pragma once

#include <vector>

#include "backends/postgres/client/connection.hpp"
#include "backends/postgres/client/wire.hpp"

namespace linnet::postgres {

/// Rows that go to the server as an array for each column, so that one statement takes them all.
class Columns {
 public:
  /// Every row has the same kinds of value.
  template <class... Values>
  void add(const Values&... values) {
    add_row({}, values...);
  }

  /// The row starts with `first`.
  template <class... Values>
  void add_row(std::span<const sql::Value> first, const Values&... values) {
    std::size_t column = 0;
    for (const sql::Value& value : first) append(column++, value);
    (append(column++, sql::value_of(values)), ...);
    ++rows_;
  }

  [[nodiscard]] bool empty() const { return rows_ == 0; }

  /// In `sql`, {} stands for the rows as a table. There must be some.
  [[nodiscard]] std::unique_ptr<sql::Rows> run(Connection& connection, std::string_view sql) const;
  /// `target` is a table with its columns in brackets. With no rows, it does nothing.
  void insert(Connection& connection, std::string_view target, std::string_view ending = "") const;

 private:
  struct Column {
    Type type;
    std::string elements;
  };

  void append(std::size_t column, const sql::Value& value);

  std::vector<Column> columns_;
  std::size_t rows_ = 0;
};

}  // namespace linnet::postgres
