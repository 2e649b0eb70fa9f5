#include "cli/commands/stats_command.hpp"

#include <fmt/ranges.h>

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
  const std::string rest = items.size() > most ? "  and more\n" : "";
  return '\n' + std::move(title) + '\n' + table(rows) + rest;
}

/// A total, and how it compares with the period before if the answer has that.
Row total_row(std::string title, const Json& stats, std::string_view name) {
  Row row{std::move(title), plain_text(stats[name])};
  if (stats["previous"].is_null()) return row;
  const auto now = static_cast<double>(count_in(stats[name]));
  const std::uint64_t before = count_in(stats["previous"][name]);
  row.push_back(before == 0
                    ? "none before"
                    : fmt::format("{:+.0f}% from {}", (now / static_cast<double>(before) - 1) * 100, before));
  return row;
}

/// What the figures cannot be relied on for.
std::string caveats(const Json& stats, bool is_filtered, bool has_tag) {
  std::string text;
  if ((is_filtered || has_tag) && count_in(stats["clicks"]) + count_in(stats["bot_clicks"]) == 0)
    text +=
        "\nNothing matched. Check the spelling of the tag and the filters against the stats without them.\n";
  if (const std::uint64_t count = count_in(stats["sampled_clicks"]) + count_in(stats["shed_clicks"]);
      is_filtered && count > 0)
    text += fmt::format(
        "\nThese figures may be off: {} of the period's clicks were sampled or lost their detail.\n", count);
  if (const std::uint64_t count = count_in(stats["clicks_without_campaigns"]); count > 0)
    text += fmt::format("\nThe UTM values of {} of the period's clicks were never recorded.\n", count);
  return text;
}

std::string describe(const Json& stats, const StatsFlags& flags) {
  constexpr auto breakdowns =
      std::to_array<std::pair<const char*, std::string_view>>({{"Countries", "countries"},
                                                               {"Regions", "regions"},
                                                               {"Cities", "cities"},
                                                               {"Referrers", "referrers"},
                                                               {"Devices", "devices"},
                                                               {"Browsers", "browsers"},
                                                               {"Systems", "systems"},
                                                               {"Sources", "sources"},
                                                               {"UTM sources", "utm_sources"},
                                                               {"UTM mediums", "utm_mediums"},
                                                               {"UTM campaigns", "utm_campaigns"},
                                                               {"UTM terms", "utm_terms"},
                                                               {"UTM contents", "utm_contents"},
                                                               {"Tags", "tags"},
                                                               {"Variants", "variants"}});
  Row visitors = total_row("Unique visitors", stats, "unique_visitors");
  visitors.emplace_back("(one address and user agent on one UTC day)");
  std::string text = table(
      {total_row("Clicks", stats, "clicks"), visitors, total_row("Bots and previews", stats, "bot_clicks")});
  text += '\n' + series_chart(stats, flags.zone);
  for (const auto& [title, name] : breakdowns) {
    // Without a database, no place is known.
    const std::span<const Json> items = stats[name].items();
    if ((name == "regions" || name == "cities") && items.size() == 1 &&
        plain_text(items.front()["value"]) == "unknown")
      continue;
    text += ranking(title, stats[name], "value", "clicks", count_in(stats["clicks"]));
  }
  return text + ranking("Bots", stats["bots"], "value", "clicks", count_in(stats["bot_clicks"]));
}

using Parameters = std::vector<std::pair<std::string_view, std::string>>;

/// Those that every call takes.
Parameters parameters_for(const StatsFlags& flags, const std::string& domain) {
  Parameters all{
      {"from", flags.from}, {"to", flags.to}, {"tz", flags.zone}, {"tag", flags.tag}, {"domain", domain}};
  for (const Trait trait : people_traits) {
    for (const std::string& value : flags.filters[trait]) all.emplace_back(trait_names[trait], value);
  }
  return all;
}

std::string query_with(Parameters parameters, const Parameters& more) {
  parameters.insert(parameters.end(), more.begin(), more.end());
  return query_string(parameters);
}

Exit print_file(const ApiClient& client, const std::string& path) {
  const Result<> printed = client.download(path, [](std::string_view bytes) {
    return print(std::string(bytes)) == Exit::done ? Result<>() : unavailable("The output is not whole.");
  });
  return printed ? Exit::done : fail(printed.error().message);
}

}  // namespace

Exit print_stats(const ApiClient& client, const StatsFlags& flags, const std::string& domain, bool json) {
  constexpr const char* most_links = "1000";
  if (json && !flags.csv.empty()) return misused("Give --json or --csv, not both.");
  if (flags.csv == "links" && !flags.code.empty())
    return misused("--csv links is for a workspace or a tag, so leave out the code.");
  const bool is_list = flags.csv == "links" || flags.csv == "clicks";
  if (is_list && flags.compares) return misused("Only the totals and the series can be compared.");
  if (!flags.csv.empty() && !is_list && flags.csv != "series" && flags.csv != "tags" &&
      std::ranges::count(breakdown_names.values, flags.csv) == 0)
    return misused(fmt::format("--csv takes series, links, clicks, {} or tags.",
                               fmt::join(breakdown_names.values, ", ")));
  const auto link =
      flags.code.empty() ? ApiClient::LinkPath{"/api/v1", domain} : client.link_path(flags.code, domain);
  if (!link) return fail(link.error().message);
  const Parameters common = parameters_for(flags, link->domain);
  if (flags.csv == "clicks")
    return print_file(client, link->path + "/clicks" + query_with(common, {{"format", "csv"}}));
  const std::string top_path = "/api/v1/stats/top";
  if (flags.csv == "links")
    return print_file(client, top_path + query_with(common, {{"interval", flags.interval},
                                                             {"format", "csv"},
                                                             {"limit", most_links}}));

  const std::string path = link->path + "/stats" +
                           query_with(common, {{"interval", flags.interval},
                                               {"compare", flags.compares ? "previous" : ""},
                                               {"format", flags.csv.empty() ? "" : "csv"},
                                               {"breakdown", flags.csv}});
  if (!flags.csv.empty()) return print_file(client, path);
  const Result<Json> stats = client.call("GET", path);
  if (!stats) return fail(stats.error().message);
  if (json) return print(stats->text() + '\n');

  const bool is_filtered = flags.filters != decltype(flags.filters)();
  const std::string query = query_with(common, {{"interval", flags.interval}});
  std::string text = describe(*stats, flags);
  if (flags.code.empty()) {
    const Result<Json> top = client.call("GET", top_path + query);
    if (!top) return fail(top.error().message);
    text += ranking("Top links", (*top)["items"], "short_url", "clicks", count_in((*stats)["clicks"]));
  }
  if (flags.code.empty() && flags.tag.empty() && !is_filtered) {
    // Not every key may see these.
    if (const Result<Json> missed = client.call("GET", "/api/v1/stats/missed" + query))
      text += ranking("Missed codes", (*missed)["items"], "code", "visits", count_in((*missed)["visits"]));
  }
  return print(text + caveats(*stats, is_filtered, !flags.tag.empty()));
}

}  // namespace linnet::cli
