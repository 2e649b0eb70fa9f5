#include "cli/commands/stats_command.hpp"

#include "base/text/time_text.hpp"
#include "base/text/unicode.hpp"
#include "cli/output/chart.hpp"
#include "clicks/stats/calendar.hpp"

namespace linnet::cli {
namespace {

std::uint64_t count_in(const Json& number) { return std::max<std::int64_t>(number.integer().value_or(0), 0); }

/// As the zone's clocks show it, and no more exactly than the interval.
std::string bucket_name(const Json& bucket, const Calendar& calendar, Interval interval) {
  const Instant start = parse_rfc3339(plain_text(bucket["start"])).value_or(Instant());
  std::string text = format_rfc3339(calendar.local(start));
  std::ranges::replace(text, 'T', ' ');
  if (interval == Interval::month) return text.substr(0, std::string_view("2030-01").size());
  return text.substr(0,
                     std::string_view(interval == Interval::day ? "2030-01-31" : "2030-01-31 12:00").size());
}

std::string series_chart(const Json& stats, const std::string& zone) {
  const std::span<const Json> series = stats["series"].items();
  if (series.empty()) return "";
  // The server may know a zone that this machine does not.
  const Result<Calendar> known = Calendar::of_zone(zone);
  const Calendar calendar = known.value_or(Calendar::of_zone("").value());
  const Interval interval = parse_interval(plain_text(stats["interval"])).value_or(Interval::day);
  std::vector<std::uint64_t> counts;
  for (const Json& bucket : series) counts.push_back(count_in(bucket["clicks"]));
  return bar_chart(
      {counts, name_of(interval), bucket_name(series.front(), calendar, interval),
       bucket_name(series.back(), calendar, interval) + ' ' + (known && !zone.empty() ? zone : "UTC")});
}

/// Nothing for an empty list.
std::string ranking(std::string title, const Json& list, std::string_view name, std::string_view number,
                    std::uint64_t total) {
  constexpr std::size_t most = 5;
  const std::span<const Json> items = list.items();
  if (items.empty() || total == 0) return "";
  std::vector<Row> rows;
  const std::size_t width = std::to_string(total).size();
  for (const Json& item : items.first(std::min(most, items.size()))) {
    const std::uint64_t count = count_in(item[number]);
    rows.push_back({fmt::format("  {:>{}}  {:>3}%", count, width, (count * 100 + total / 2) / total),
                    plain_text(item[name])});
  }
  return '\n' + std::move(title) + '\n' + table(rows);
}

std::string describe(const Json& stats, const StatsFlags& flags) {
  const std::uint64_t clicks = count_in(stats["clicks"]);
  std::string text = table({{"Clicks", std::to_string(clicks)},
                            {"Unique visitors", plain_text(stats["unique_visitors"]),
                             "(one address and user agent on one UTC day)"},
                            {"Bots and previews", plain_text(stats["bot_clicks"])}});
  text += '\n' + series_chart(stats, flags.zone);
  for (const char* const title :
       {"Countries", "Referrers", "Devices", "Browsers", "Systems", "Sources", "Variants"})
    text += ranking(title, stats[fold_case(title)], "value", "clicks", clicks);
  return text;
}

}  // namespace

Exit print_stats(const ApiClient& client, const StatsFlags& flags, const std::string& domain, bool json) {
  const auto link =
      flags.code.empty() ? ApiClient::LinkPath{"/api/v1", domain} : client.link_path(flags.code, domain);
  if (!link) return fail(link.error().message);
  const auto query = [&](const std::string& tag) {
    return query_string({{"from", flags.from},
                         {"to", flags.to},
                         {"interval", flags.interval},
                         {"tz", flags.zone},
                         {"tag", tag},
                         {"domain", link->domain}});
  };
  const Result<Json> stats = client.call("GET", link->path + "/stats" + query(flags.tag));
  if (!stats) return fail(stats.error().message);
  if (json) return print(stats->text() + '\n');

  std::string text = describe(*stats, flags);
  if (!flags.code.empty()) return print(text);
  const Result<Json> top = client.call("GET", "/api/v1/stats/top" + query(flags.tag));
  if (!top) return fail(top.error().message);
  text += ranking("Top links", (*top)["items"], "short_url", "clicks", count_in((*stats)["clicks"]));
  if (!flags.tag.empty()) return print(text);
  // Not every key may see these.
  if (const Result<Json> missed = client.call("GET", "/api/v1/stats/missed" + query("")))
    text += ranking("Missed codes", (*missed)["items"], "code", "visits", count_in((*missed)["visits"]));
  return print(text);
}

}  // namespace linnet::cli
