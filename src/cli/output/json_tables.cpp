#include "cli/output/json_tables.hpp"

#include <algorithm>

#include "base/text/text.hpp"
#include "cli/api_client.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {
namespace {

/// A value as a table's cell. A nested link shows as its short URL, and an actor as its name or else its
/// kind.
std::string cell(const Json& value) {
  if (!value["short_url"].is_null()) return plain_text(value["short_url"]);
  if (!value["kind"].is_null()) return plain_text(value[value["name"].is_null() ? "kind" : "name"]);
  return plain_text(value);
}

}  // namespace

std::string field_table(const Json& object) {
  if (object.object() == nullptr) return "";
  std::vector<Row> rows;
  for (const auto& [name, value] : *object.object()) {
    const std::string text = plain_text(value);
    if (text.empty()) continue;
    // A text's further lines stand under its first.
    std::string_view label = name;
    for (std::string_view line : split(text, '\n')) {
      if (line.ends_with('\r')) line.remove_suffix(1);
      Row& row = rows.emplace_back(Row{std::string(std::exchange(label, "")), std::string(line)});
      std::ranges::replace(row.back(), '\t', ' ');
    }
  }
  return table(rows);
}

std::string item_table(const Json& list, const std::vector<std::string>& columns) {
  std::vector<Row> rows{columns};
  for (std::string& title : rows.front()) {
    for (char& c : title) c = is_letter(c) ? static_cast<char>(c - 'a' + 'A') : ' ';
  }
  if (list["items"].array() == nullptr) return table(rows);
  for (const Json& item : *list["items"].array()) {
    Row& row = rows.emplace_back();
    for (const std::string& column : columns) row.push_back(cell(item[column]));
  }
  return table(rows);
}

}  // namespace linnet::cli
