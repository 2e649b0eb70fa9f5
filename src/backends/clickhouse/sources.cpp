#include "backends/clickhouse/sources.hpp"

#include <fmt/ranges.h>

#include "base/crypto/crypto.hpp"
#include "clicks/stats/roll_up.hpp"

namespace linnet::clickhouse {
namespace {

using std::chrono::days;
using std::chrono::minutes;

/// The earliest time of a click that counts as being at `time` or later, once it is rounded to `grain`.
Instant edge_at(Instant time, Grain grain) {
  if (grain >= Grain::day) return std::chrono::ceil<days>(time - std::chrono::hours(12));
  if (grain == Grain::quarter_hour) return std::chrono::ceil<QuarterHours>(time);
  return grain == Grain::minute ? std::chrono::ceil<minutes>(time) : time;
}

/// Each change of table costs a statement some parameters. So where many of a day's quarter hours are open,
/// those between them count as open too.
bool is_open(const Marks::DayState& state, Instant quarter) {
  constexpr std::size_t few = 4;
  const auto& open = state.open_quarters;
  if (open.size() <= few) return open.contains(quarter);
  return open.begin()->first <= quarter && quarter <= open.rbegin()->first;
}

/// Assigns pieces of time to tables. Pieces must come in order, with no clicks in the gaps between them, so
/// that neighbours for one table can be joined.
class Chooser {
 public:
  void take(Grain table, Period piece) {
    std::vector<Period>& periods = sources.at(static_cast<std::size_t>(table));
    if (std::exchange(last_, table) == table) {
      periods.back().to = piece.to;
    } else {
      periods.push_back(piece);
    }
  }

  void take_day(Day day, const Marks::DayState& state, Period piece, Grain coarsest) {
    if (coarsest == Grain::raw) return take(Grain::raw, piece);
    if (coarsest == Grain::day && state.is_rolled_up && piece.from == day && piece.to == day + days(1))
      return take(Grain::day, piece);
    for (Instant start = std::chrono::floor<QuarterHours>(piece.from); start < piece.to;
         start += QuarterHours(1)) {
      const Period part{std::max(start, piece.from), std::min<Instant>(start + QuarterHours(1), piece.to)};
      if (is_open(state, start) || part.from != edge_at(part.from, Grain::minute) ||
          part.to != edge_at(part.to, Grain::minute)) {
        take(Grain::raw, part);
      } else {
        take(coarsest >= Grain::quarter_hour && part.to - part.from == QuarterHours(1) ? Grain::quarter_hour
                                                                                       : Grain::minute,
             part);
      }
    }
  }

  Sources sources;

 private:
  Grain last_ = Grain::gone;
};

}  // namespace

Sources choose_sources(const Marks& marks, Period period, Grain needed) {
  Chooser chooser;
  for (const auto& [day, state] : marks.days) {
    const Grain kept = marks.grain_of(day);
    const Period piece{edge_at(std::clamp<Instant>(period.from, day, day + days(1)), kept),
                       edge_at(std::clamp<Instant>(period.to, day, day + days(1)), kept)};
    if (kept != Grain::gone && piece.from < piece.to)
      chooser.take_day(day, state, piece, std::max(kept, needed));
  }
  return std::move(chooser.sources);
}

bool is_empty(const Sources& sources) { return std::ranges::all_of(sources, &std::vector<Period>::empty); }

/// A request may have only so many parameters, so many periods go as arrays, which no index can use.
std::string during(const std::vector<Period>& periods, Parameters& values) {
  constexpr std::size_t few = 16;
  const auto within = [&](Instant from, Instant to) {
    return fmt::format("(at >= {} AND at < {})", values.time(from), values.time(to));
  };
  if (periods.size() <= few) {
    std::vector<std::string> parts{"false"};
    for (const Period& period : periods) parts.push_back(within(period.from, period.to));
    return fmt::format("({})", fmt::join(parts, " OR "));
  }
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> ends;
  for (const Period& period : periods) {
    starts.push_back(milliseconds_of(period.from));
    ends.push_back(milliseconds_of(period.to));
  }
  return fmt::format(
      "{0} AND toUnixTimestamp64Milli(at) < transform(roundDown(toUnixTimestamp64Milli(at), {1}), {1}, {2}, "
      "0)",
      within(periods.front().from, periods.back().to), values.numbers(starts), values.numbers(ends));
}

std::string within_scope(Client& client, const Scope& scope, Parameters& values) {
  constexpr std::size_t most_in_parameter = 4000;
  std::string condition = "workspace_id = " + values.number(scope.workspace);
  if (scope.domain) condition += " AND domain_id = " + values.number(*scope.domain);
  if (!scope.links) return condition;
  if (scope.links->size() <= most_in_parameter)
    return condition + " AND link_id IN " + values.numbers(*scope.links);

  const std::uint64_t set = random_number();
  RowWriter rows;
  for (const LinkId link : *scope.links) rows.write(set, link);
  client.insert("link_sets (set_id, link_id)", rows.bytes);
  return fmt::format("{} AND link_id IN (SELECT link_id FROM link_sets WHERE set_id = {})", condition,
                     values.number(set));
}

std::string admitted_by(const ClickFilter& filter, Grain table, Parameters& values) {
  std::string condition = "true";
  for (const Trait trait : filter.traits()) {
    if (table != Grain::raw && !is_in_cell(trait)) return "false";
    const std::string label =
        table == Grain::raw
            ? fmt::format("CAST({}, 'String')", trait_names[trait])
            : fmt::format("cell[{}]", std::ranges::find(cell_traits, trait) - cell_traits.begin() + 1);
    condition += fmt::format(" AND (has({}, {})", values.texts(filter.labels(trait)), label);
    if (!filter.prefixes(trait).empty())
      condition += fmt::format(" OR arrayExists(prefix -> startsWith({}, prefix), {})", label,
                               values.texts(filter.prefixes(trait)));
    condition += ')';
  }
  return condition;
}

std::string select_rows(const Sources& sources, std::string_view condition, Parameters& values,
                        const ClickFilter& filter) {
  std::string from_raw = "if(is_bot, 0, weight) AS clicks, if(is_bot, weight, 0) AS bot_clicks, ";
  std::string from_roll_up = "clicks, bot_clicks, ";
  for (const Trait trait : all_traits) {
    from_raw += fmt::format("map(CAST({0}, 'String'), {1}) AS its_{0}, ", trait_names[trait],
                            trait == Trait::bot_kind ? "bot_clicks" : "clicks");
    from_roll_up += fmt::format("{0} AS its_{0}, ", trait_names[trait]);
  }
  std::vector<std::string_view> cell(cell_traits.size());
  std::ranges::transform(cell_traits, cell.begin(), [](Trait trait) { return trait_names[trait]; });
  from_raw += fmt::format(
      "if(is_bot OR visitor = 0, crowd, [visitor]) AS visitors, CAST([{}], 'Array(String)') AS its_cell, "
      "gaps AS its_gaps",
      fmt::join(cell, ", "));
  from_roll_up +=
      fmt::format("visitors, cell AS its_cell, if(gaps = 0, {}, gaps) AS its_gaps", gap::of_early_roll_up);

  std::vector<std::string> selects;
  for (std::size_t number = 0; number < sources.size(); ++number) {
    if (sources.at(number).empty()) continue;
    const auto table = static_cast<Grain>(number);
    selects.push_back(fmt::format(
        "SELECT workspace_id, link_id, domain_id, at, {}, is_estimate FROM {} FINAL WHERE {} AND {} AND {}",
        table == Grain::raw ? from_raw : from_roll_up, table_of(table), during(sources.at(number), values),
        condition, admitted_by(filter, table, values)));
  }
  return fmt::format("{}", fmt::join(selects, " UNION ALL "));
}

/// Builds the same HyperLogLog registers in SQL as VisitorSketch does. The constants must match that class's.
std::string_view sums_prologue() {
  return R"(WITH
      groupUniqArrayArray(4097)(visitors) AS some_visitors,
      maxMap(arrayMap(v -> toUInt16(bitShiftRight(v, 17)), visitors),
             arrayMap(v -> bitCount(bitXor(toInt64(bitOr(v, 131072)), bitOr(v, 131072) - 1)), visitors)) AS registers
      )";
}

std::string sum_columns() {
  std::string columns = "sum(clicks) AS all_clicks, sum(bot_clicks) AS all_bot_clicks";
  for (const std::string_view trait : trait_names.values) {
    // The empty value sorts first, so that it is never merged into "(other)".
    const std::string sorted = fmt::format(
        "arraySort(e -> (e.1 != '', -toInt64(e.2), e.1), CAST(sumMap(its_{}), 'Array(Tuple(String, "
        "UInt64))'))",
        trait);
    columns += fmt::format(R"(,
        CAST(arrayFilter(e -> e.2 > 0, arrayPushBack(arraySlice({0} AS sorted_{1}, 1, {2}),
          ('{3}', arraySum(e -> e.2, arraySlice(sorted_{1}, {2} + 1))))), 'Map(String, UInt64)') AS top_{1})",
                           sorted, trait, most_values_in_roll_up, other_values);
  }
  return columns + R"(,
      if(is_sample, arrayMap((i, r) -> toUInt32(i * 131072 + if(r > 17, 0, intExp2(r - 1))), registers.1, registers.2), some_visitors) AS all_visitors,
      toBool(max(is_estimate) OR length(some_visitors) > 4096) AS is_sample)";
}

}  // namespace linnet::clickhouse
