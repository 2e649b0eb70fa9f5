#include "api/native/stats/click_json.hpp"

#include "base/text/csv.hpp"
#include "base/text/time_text.hpp"

namespace linnet::api {
namespace {

constexpr ByTrait<std::string_view> plurals{
    {"countries", "referrers", "devices", "browsers", "systems", "sources", "variants"}};

/// Most clicks have no source or variant, and that stays empty.
std::string_view shown(Trait trait, std::string_view value) {
  return value.empty() && trait != Trait::source && trait != Trait::variant ? "unknown" : value;
}

}  // namespace

void write_period(JsonWriter& out, const Period& period) {
  out.name("from").string(format_rfc3339(period.from)).name("to").string(format_rfc3339(period.to));
}

void write_report(JsonWriter& out, const Report& report) {
  constexpr auto grain_names =
      std::to_array<std::string_view>({"millisecond", "minute", "quarter_hour", "day"});
  out.name("resolution").string(grain_names.at(static_cast<std::size_t>(report.stats.grain)));
  out.name("clicks")
      .count(report.stats.totals.clicks)
      .name("bot_clicks")
      .count(report.stats.totals.bot_clicks);
  out.name("unique_visitors").count(report.stats.unique_visitors);
  out.name("series").begin_array();
  for (std::size_t i = 0; i < report.buckets.size(); ++i) {
    out.begin_object().name("start").string(format_rfc3339(report.buckets[i]));
    out.name("clicks").count(report.stats.series[i].clicks).end_object();
  }
  out.end_array();
  for (const Trait trait : all_traits) {
    out.name(plurals[trait]).begin_array();
    for (const auto& [value, count] : report.stats.breakdowns[trait]) {
      if (shown(trait, value).empty()) continue;
      out.begin_object().name("value").string(shown(trait, value)).name("clicks").count(count).end_object();
    }
    out.end_array();
  }
}

void write_click(JsonWriter& out, const DecodedClick& click) {
  out.name("time").string(format_rfc3339(click.at));
  for (const Trait trait : all_traits)
    out.name(trait_names[trait]).string_or_null(shown(trait, click.traits[trait]));
  out.name("bot").boolean(click.is_bot).name("weight").count(click.weight);
}

std::string click_csv_header() {
  std::vector<std::string> cells{"time", "bot", "weight"};
  for (const Trait trait : all_traits) cells.emplace_back(trait_names[trait]);
  return csv_line(cells);
}

std::string click_csv_line(const DecodedClick& click) {
  std::vector<std::string> cells{format_rfc3339(click.at), click.is_bot ? "true" : "false",
                                 std::to_string(click.weight)};
  for (const Trait trait : all_traits) cells.emplace_back(shown(trait, click.traits[trait]));
  return csv_line(cells);
}

}  // namespace linnet::api
