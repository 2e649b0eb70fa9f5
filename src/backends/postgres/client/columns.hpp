#pragma once

#include <vector>

#include "backends/postgres/client/connection.hpp"
#include "backends/postgres/client/wire.hpp"

namespace linnet::postgres {

/// Rows that go to the server as an array for each column, so that one statement takes them all. For one
/// thread.
class Columns {
 public:
  /// Adds a row. Every row must have the same types in the same order.
  template <class... Values>
  void add(const Values&... values) {
    add_row({}, values...);
  }

  /// Adds a row of the values in `first`, followed by `values`.
  template <class... Values>
  void add_row(std::span<const sql::Value> first, const Values&... values) {
    std::size_t column = 0;
    for (const sql::Value& value : first) append(column++, value);
    (append(column++, sql::value_of(values)), ...);
    ++rows_;
  }

  [[nodiscard]] bool empty() const { return rows_ == 0; }
  [[nodiscard]] std::size_t size() const { return rows_; }

  /// Runs `sql`, in which {} stands for the rows as a subquery, which needs an alias. There must be at least
  /// one row.
  [[nodiscard]] std::unique_ptr<sql::Rows> run(Connection& connection, std::string_view sql) const;
  /// Inserts the rows, if there are any. `target` is a table with its columns in brackets, and `ending` a
  /// clause such as ON CONFLICT.
  void insert(Connection& connection, std::string_view target, std::string_view ending = "") const;

 private:
  struct Column {
    Type type;
    std::string elements;
  };

  void append(std::size_t column, const sql::Value& value);
  /// A SELECT of the rows. In a FROM clause, `unnest` would first copy each array into a table of its own.
  [[nodiscard]] std::string select() const;
  [[nodiscard]] std::unique_ptr<sql::Rows> run_with_arrays(Connection& connection,
                                                           std::string_view sql) const;

  std::vector<Column> columns_;
  std::size_t rows_ = 0;
};

}  // namespace linnet::postgres
