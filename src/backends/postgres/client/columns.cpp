#include "backends/postgres/client/columns.hpp"

#include <fmt/ranges.h>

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
  if (column == columns_.size()) columns_.push_back({type_of(value)});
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

std::unique_ptr<sql::Rows> Columns::run(Connection& connection, std::string_view sql) const {
  std::vector<std::string> arrays;
  std::vector<std::string> casts;
  for (const Column& column : columns_) {
    std::string& array = arrays.emplace_back();
    // Dimensions, whether there may be nulls, the elements' type, their number and the first index.
    for (const std::size_t field :
         std::initializer_list<std::size_t>{1, 1, static_cast<std::size_t>(column.type), rows_, 1})
      append_integer(array, static_cast<std::int64_t>(field), 4);
    array += column.elements;
    casts.push_back(fmt::format("?::{}[]", name_of(column.type)));
  }
  const std::vector<sql::Value> values(arrays.begin(), arrays.end());
  return connection.run(fmt::format(fmt::runtime(sql), fmt::format("unnest({})", fmt::join(casts, ", "))),
                        values);
}

void Columns::insert(Connection& connection, std::string_view target, std::string_view ending) const {
  if (!empty())
    run(connection, fmt::format("INSERT INTO {} SELECT * FROM {{}} {}", target, ending))->discard();
}

}  // namespace linnet::postgres
