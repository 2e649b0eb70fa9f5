#include "backends/postgres/client/columns.hpp"

#include <array>

#include <fmt/format.h>

namespace linnet::postgres {
namespace {

Type type_of(const sql::Value& value) {
  if (std::holds_alternative<Blob>(value)) return Type::bytea;
  return std::holds_alternative<std::string_view>(value) ? Type::text : Type::bigint;
}

std::string_view name_of(Type type) {
  if (type == Type::bytea) return "bytea";
  return type == Type::text ? "text" : "bigint";
}

}  // namespace

void Columns::append(std::size_t column, const sql::Value& value) {
  constexpr std::size_t usual_size = 512;
  if (column == columns_.size()) columns_.emplace_back(Column{type_of(value)}).elements.reserve(usual_size);
  std::string& out = columns_[column].elements;
  if (std::holds_alternative<std::monostate>(value)) return append_integer(out, -1, 4);
  if (const auto* const integer = std::get_if<std::int64_t>(&value)) {
    append_integer(out, sizeof *integer, 4);
    return append_integer(out, *integer, sizeof *integer);
  }
  const auto* const text = std::get_if<std::string_view>(&value);
  const std::string_view bytes = text != nullptr ? *text : std::get<Blob>(value).bytes;
  append_integer(out, std::ssize(bytes), 4);
  out += bytes;
}

std::unique_ptr<sql::Rows> Columns::run_with_arrays(Connection& connection, std::string_view sql) const {
  std::vector<std::string> arrays;
  arrays.reserve(columns_.size());
  for (const Column& column : columns_) {
    // Dimensions, whether there may be nulls, the elements' type, their number and the first index.
    const std::array<std::size_t, 5> head{1, 1, static_cast<std::size_t>(column.type), rows_, 1};
    std::string& array = arrays.emplace_back();
    array.reserve(4 * head.size() + column.elements.size());
    for (const std::size_t field : head) append_integer(array, static_cast<std::int64_t>(field), 4);
    array += column.elements;
  }
  return connection.run(sql, std::vector<sql::Value>(arrays.begin(), arrays.end()));
}

std::string Columns::select() const {
  std::string text;
  for (const Column& column : columns_)
    text.append(text.empty() ? "SELECT" : ",")
        .append(" unnest(?::")
        .append(name_of(column.type))
        .append("[])");
  return text;
}

std::unique_ptr<sql::Rows> Columns::run(Connection& connection, std::string_view sql) const {
  return run_with_arrays(connection, fmt::format(fmt::runtime(sql), fmt::format("({})", select())));
}

void Columns::insert(Connection& connection, std::string_view target, std::string_view ending) const {
  if (!empty())
    run_with_arrays(connection, fmt::format("INSERT INTO {} {} {}", target, select(), ending))->discard();
}

}  // namespace linnet::postgres
