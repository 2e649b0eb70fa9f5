#pragma once

#include <array>
#include <span>
#include <string>

#include "backends/sqlite/connection.hpp"

namespace linnet::sqlite {

/// Inserts rows many to a statement, which takes SQLite about half the work of one statement for each. Any
/// thread may call.
class BulkInsert {
 public:
  /// `into` is a table's name with its columns in brackets, and `width` the number of those.
  BulkInsert(std::string_view into, std::size_t width);

  /// `values` has the rows one after another. If it throws, some may be there, so roll the transaction back.
  void run(Connection& connection, std::span<const sql::Value> values) const;

 private:
  /// A few sizes, since each is a statement that stays prepared.
  static constexpr std::array<std::size_t, 3> row_counts{16, 4, 1};

  std::size_t width_;
  std::array<std::string, row_counts.size()> statements_;
};

}  // namespace linnet::sqlite
