#include "transfer/formats/export_format.hpp"

#include <fmt/ranges.h>

#include "base/json/json.hpp"
#include "base/text/csv.hpp"
#include "links/fields/settings_json.hpp"
#include "transfer/cells/values.hpp"
#include "transfer/row.hpp"

namespace linnet::transfer {
namespace {

/// People's spreadsheets rely on this order, so a link's further fields come last.
const std::vector<std::string_view>& csv_columns() {
  static const std::vector<std::string_view> all = [] {
    std::vector<std::string_view> names{
        "short_url",  "long_url",    "title",        "tags",          "clicks",        "bot_clicks",
        "created_at", "status",      "short_code",   "domain",        "starts_at",     "expires_at",
        "max_clicks", "clicks_left", "has_password", "redirect_type", "forward_query", "forward_path",
        "metadata",   "rules",       "split"};
    for (std::size_t i = 0; i < field_names().size(); ++i) {
      if (const LinkField* const field = further_field(static_cast<Field>(i))) names.push_back(field->name);
    }
    return names;
  }();
  return all;
}

std::string as_json(const ExportedLink& exported) {
  const Link& link = exported.link;
  JsonWriter out;
  out.begin_object().name("short_code").string(link.code.text()).name("short_url").string(exported.short_url);
  out.name("long_url")
      .string(link.target.text())
      .name("domain")
      .string(exported.host)
      .name("title")
      .string_or_null(link.title);
  out.name("status").string(name_of(link.lifecycle.status_as_set())).name("created_at").time(link.created_at);
  out.name("clicks").count(exported.totals.clicks).name("bot_clicks").count(exported.totals.bot_clicks);
  out.name("clicks_left").raw(link.options.max_clicks == 0 ? "null" : std::to_string(link.clicks_left()));
  write_link_settings(out, link);
  return out.end_object().take();
}

std::string as_cell(const Json& value) {
  if (const std::string* const text = value.string()) return *text;
  return value.is_null() || (value.array() != nullptr && value.array()->empty()) ? "" : value.text();
}

}  // namespace

std::string export_header(ExportFormat format) {
  if (format != ExportFormat::csv) return "";
  // Without the byte order mark, Excel would not read it as UTF-8.
  return "\xEF\xBB\xBF" + csv_line(std::vector<std::string>(csv_columns().begin(), csv_columns().end()));
}

std::string export_line(ExportFormat format, const ExportedLink& exported) {
  const std::string json = as_json(exported);
  if (format == ExportFormat::json_lines) return json + '\n';
  const Json object = Json::parse(json, 2 * Json::max_depth).value();
  // Tags are plain where they would be read back the same, and JSON where not.
  const std::string tags = fmt::format("{}", fmt::join(exported.link.tags, ", "));
  std::vector<std::string> cells;
  cells.reserve(csv_columns().size());
  for (const std::string_view name : csv_columns())
    cells.push_back(name == "tags" && parse_list(tags, 0) == exported.link.tags ? tags
                                                                                : as_cell(object[name]));
  return csv_line(cells);
}

}  // namespace linnet::transfer
