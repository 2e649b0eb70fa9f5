#include "backends/sqlite/links/bulk_insert.hpp"

#include <fmt/ranges.h>

#include <vector>

namespace linnet::sqlite {

BulkInsert::BulkInsert(std::string_view into, std::size_t width) : width_(width) {
  const std::string row = fmt::format("({})", fmt::join(std::vector(width, '?'), ", "));
  // Without OR FAIL, SQLite would copy each page that it touches, to be able to undo the one statement.
  for (std::size_t i = 0; i < row_counts.size(); ++i)
    statements_.at(i) = fmt::format("INSERT OR FAIL INTO {} VALUES {}", into,
                                    fmt::join(std::vector(row_counts.at(i), row), ", "));
}

void BulkInsert::run(Connection& connection, std::span<const sql::Value> values) const {
  auto& file = dynamic_cast<FileConnection&>(connection);
  for (std::size_t i = 0; i < row_counts.size(); ++i) {
    const std::size_t size = row_counts.at(i) * width_;
    for (; values.size() >= size; values = values.subspan(size))
      file.run_to_end(statements_.at(i), values.first(size));
  }
}

}  // namespace linnet::sqlite
