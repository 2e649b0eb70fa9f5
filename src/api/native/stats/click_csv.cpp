#include "api/native/stats/click_csv.hpp"

#include <fmt/ranges.h>

#include "api/native/stats/click_json.hpp"
#include "base/text/csv.hpp"
#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api {
namespace {

std::string breakdown_csv(std::string_view column, const std::vector<Share<std::string>>& shares) {
  std::string text = start_csv({std::string(column), "clicks"});
  for (const auto& [value, count] : shares) text += csv_line(std::array{value, std::to_string(count)});
  return text;
}

/// In UTC, a day would seem to start on the date before in half the world.
std::string with_offset(Instant time, const Calendar& calendar) {
  const auto offset = std::chrono::floor<std::chrono::minutes>(calendar.local(time) - time);
  std::string text = format_rfc3339(time + offset);
  if (offset.count() == 0) return text;
  const auto minutes = std::chrono::abs(offset).count();
  text.pop_back();
  return fmt::format("{}{}{:02}:{:02}", text, offset.count() < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

std::string series_csv(const Report& report, const Calendar& calendar) {
  std::vector<std::string> columns{"start", "clicks"};
  std::vector<const Figures*> periods{&report};
  std::size_t rows = report.buckets.size();
  if (const std::optional<Figures>& previous = report.previous) {
    columns.insert(columns.end(), {"previous_start", "previous_clicks"});
    periods.push_back(&*previous);
    rows = std::max(rows, previous->buckets.size());
  }
  std::string text = start_csv(columns);
  for (std::size_t row = 0; row < rows; ++row) {
    std::vector<std::string> cells;
    for (const Figures* const period : periods) {
      const bool has_row = row < period->buckets.size();
      cells.push_back(has_row ? with_offset(period->buckets[row], calendar) : "");
      cells.push_back(has_row ? std::to_string(period->stats.series[row].clicks) : "");
    }
    text += csv_line(cells);
  }
  return text;
}

}  // namespace

std::string start_csv(const std::vector<std::string>& columns) { return "\xEF\xBB\xBF" + csv_line(columns); }

http::Response as_csv_file(http::Response response, std::string_view name) {
  response.add_field("Content-Disposition", fmt::format(R"(attachment; filename="{}.csv")", name));
  return response;
}

std::vector<std::string> click_columns() {
  std::vector<std::string> columns{"time", "bot", "weight"};
  for (const Trait trait : all_traits) columns.emplace_back(trait_names[trait]);
  return columns;
}

std::vector<std::string> click_cells(const DecodedClick& click) {
  std::vector<std::string> cells{format_rfc3339(click.at), click.is_bot ? "true" : "false",
                                 std::to_string(click.weight)};
  for (const Trait trait : all_traits) cells.emplace_back(shown(trait, click.traits[trait]));
  return cells;
}

Result<> check_table_name(std::string_view name) {
  if (name == "series" || name == "tags" || std::ranges::count(breakdown_names.values, name) > 0)
    return Done{};
  return invalid("The breakdown {} is none of series, {} and tags.", quote(name),
                 fmt::join(breakdown_names.values, ", "));
}

std::string report_csv(const Report& report, std::string_view name, const Calendar& calendar) {
  if (name == "tags") return breakdown_csv("tag", report.tags);
  for (const Trait trait : all_traits) {
    if (name == breakdown_names[trait])
      return breakdown_csv(trait_names[trait], shown_breakdown(report.stats, trait));
  }
  return series_csv(report, calendar);
}

}  // namespace linnet::api
