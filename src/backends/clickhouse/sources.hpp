// Chooses which tables answer for a period's clicks, and builds the SQL that adds them up. Any thread may
// call.

#pragma once

#include "backends/clickhouse/marks.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet::clickhouse {

/// The table of each Grain from `raw` to `day`, and then the table from which links' totals are summed.
inline constexpr auto tables_of_clicks = std::to_array<std::string_view>(
    {"clicks", "clicks_by_minute", "clicks_by_quarter_hour", "clicks_by_day", "link_days"});

constexpr std::string_view table_of(Grain grain) {
  return tables_of_clicks.at(static_cast<std::size_t>(grain));
}

/// The times that each table is to answer for, in the order of Grain.
using Sources = std::array<std::vector<Period>, 4>;

/// Takes each click of the period from one table: the coarsest that is up to date, and that tells times apart
/// as finely as `needed`. A click counts at the time that its day's grain has left it.
Sources choose_sources(const Marks& marks, Period period, Grain needed);

/// A condition that `at` is in one of the periods.
std::string during(const std::vector<Period>& periods, Parameters& values);

/// A SELECT of the rows in `sources` that meet `condition`, and that the filter admits, each with the columns
/// of a roll-up. `sources` must not be empty. No roll-up meets a filter of a trait that is not in its cell.
std::string select_rows(const Sources& sources, std::string_view condition, Parameters& values,
                        const ClickFilter& filter = {});

/// A condition that the filter admits a row of `table`.
std::string admitted_by(const ClickFilter& filter, Grain table, Parameters& values);

/// A condition that a row is in the scope. It may write to ClickHouse.
std::string within_scope(Client& client, const Scope& scope, Parameters& values);

bool is_empty(const Sources& sources);

/// The SELECT list that sums the rows of `select_rows`, as `all_clicks`, `all_bot_clicks`, `top_country` and
/// so on, `all_visitors` and `is_sample`. `sums_prologue` must come
/// before the SELECT.
std::string sum_columns();
std::string_view sums_prologue();

}  // namespace linnet::clickhouse
