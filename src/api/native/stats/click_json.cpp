#include "api/native/stats/click_json.hpp"

#include "base/text/time_text.hpp"
#include "clicks/city_label.hpp"

namespace linnet::api {
namespace {

void write_figures(JsonWriter& out, const Figures& figures) {
  constexpr auto grain_names =
      std::to_array<std::string_view>({"millisecond", "minute", "quarter_hour", "day"});
  const Stats& stats = figures.stats;
  out.name("resolution").string(grain_names.at(static_cast<std::size_t>(stats.grain)));
  out.name("clicks").count(stats.totals.clicks).name("bot_clicks").count(stats.totals.bot_clicks);
  out.name("unique_visitors").count(stats.unique_visitors);
  out.name("series").begin_array();
  for (std::size_t i = 0; i < figures.buckets.size(); ++i) {
    out.begin_object().name("start").string(format_rfc3339(figures.buckets[i]));
    out.name("clicks").count(stats.series[i].clicks).end_object();
  }
  out.end_array();
}

/// A position may have come through Kafka from any program, so it is parsed before it is written as numbers.
void write_position(JsonWriter& out, std::string_view position) {
  const auto [latitude, longitude] = cut(position, ',');
  const auto is_number = [](std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return is_digit(c) || is_one_of(c, "-."); }) &&
           Json::parse(text);
  };
  if (is_number(latitude) && is_number(longitude))
    out.name("latitude").raw(latitude).name("longitude").raw(longitude);
}

void write_breakdown(JsonWriter& out, std::string_view name, const std::vector<Share<std::string>>& shares,
                     const decltype(Stats::positions)& positions = {}) {
  out.name(name).begin_array();
  for (const auto& [value, count] : shares) {
    out.begin_object().name("value").string(value).name("clicks").count(count);
    if (const auto position = positions.find(value); position != positions.end())
      write_position(out, position->second);
    out.end_object();
  }
  out.end_array();
}

}  // namespace

std::string_view shown(Trait trait, std::string_view label) {
  if (label.empty()) return can_be_unknown(trait) ? "unknown" : "";
  return trait == Trait::city ? city_name_in(label) : label;
}

std::vector<Share<std::string>> shown_breakdown(const Stats& stats, Trait trait) {
  std::vector<Share<std::string>> shares = stats.breakdowns[trait];
  for (auto& [value, count] : shares) {
    if (value.empty() && (can_be_unknown(trait) || trait == Trait::bot_kind)) value = "unknown";
  }
  std::erase_if(shares, [](const Share<std::string>& share) { return share.value.empty(); });
  return shares;
}

void write_period(JsonWriter& out, const Period& period) {
  out.name("from").string(format_rfc3339(period.from)).name("to").string(format_rfc3339(period.to));
}

void write_report(JsonWriter& out, const Report& report, Interval interval, const ReadStats& stats,
                  Instant now) {
  write_period(out, report.period);
  out.name("interval").string(name_of(interval));
  write_figures(out, report);
  for (const Trait trait : all_traits) {
    const std::vector<Share<std::string>> shares = shown_breakdown(report.stats, trait);
    if (trait == Trait::city) {
      write_breakdown(out, breakdown_names[trait], shares, report.stats.positions);
    } else {
      write_breakdown(out, breakdown_names[trait], shares);
    }
  }
  write_breakdown(out, "tags", report.tags);

  const GapCounts& gaps = report.stats.gaps;
  out.name("sampled_clicks").count(gaps.sampled).name("shed_clicks").count(gaps.shed);
  out.name("clicks_without_campaigns").count(gaps.no_campaign);
  out.name("has_city_database").boolean(stats.has_city_database());
  out.name("kept_from").begin_object();
  for (const auto& [name, grain] : {std::pair("raw", Grain::raw), std::pair("minute", Grain::minute),
                                    std::pair("hour", Grain::quarter_hour), std::pair("day", Grain::day)})
    out.name(name).string(format_rfc3339(stats.retention().first_day(grain, now)));
  out.end_object();
  if (const std::optional<Figures>& previous = report.previous) {
    write_period(out.name("previous").begin_object(), previous->period);
    write_figures(out, *previous);
    out.end_object();
  }
}

void write_click(JsonWriter& out, const DecodedClick& click) {
  out.name("time").string(format_rfc3339(click.at));
  for (const Trait trait : all_traits)
    out.name(trait_names[trait]).string_or_null(shown(trait, click.traits[trait]));
  out.name("bot").boolean(click.is_bot).name("weight").count(click.weight);
}

}  // namespace linnet::api
