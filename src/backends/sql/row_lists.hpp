#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "backends/sql/connection.hpp"

namespace linnet::sql {

/// Calls `use` with each row of a statement whose {} is a list of some of the values. It reads many at once,
/// since each statement may cross a network.
template <class T, class Use>
void for_rows_of(Connection& connection, std::string_view sql, const std::vector<T>& wanted, const Use& use) {
  constexpr std::size_t at_once = 50;
  const std::string statement = fmt::format(fmt::runtime(sql), fmt::join(std::vector(at_once, '?'), ", "));
  for (std::size_t first = 0; first < wanted.size(); first += at_once) {
    std::array<Value, at_once> values;
    // The last is repeated, so that every parameter has its type.
    for (std::size_t i = 0; i < at_once; ++i)
      values.at(i) = value_of(wanted[std::min(first + i, wanted.size() - 1)]);
    for (Query rows(connection.run(statement, values)); rows.next();) use(rows);
  }
}

}  // namespace linnet::sql
