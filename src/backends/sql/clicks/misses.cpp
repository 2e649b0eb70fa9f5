#include "backends/sql/clicks/misses.hpp"

#include <fmt/ranges.h>
#include <map>
#include <set>

namespace linnet::sql {
namespace {

constexpr std::size_t codes_in_day = 1000;

/// Upserts misses, no two of which may share a day, a domain and a code. Statements come in only four sizes,
/// since each is prepared and kept.
void add_distinct(Connection& connection, std::span<const Miss> misses) {
  for (const std::size_t size : {512, 64, 8, 1}) {
    for (; misses.size() >= size; misses = misses.subspan(size)) {
      std::vector<Value> values;
      for (const Miss& miss : misses.first(size))
        values.insert(values.end(), {value_of(miss.day), value_of(miss.domain), value_of(miss.code),
                                     value_of(miss.visits)});
      connection
          .run(fmt::format(R"(
          INSERT INTO misses VALUES {}
          ON CONFLICT (day, domain_id, code) DO UPDATE SET visits = misses.visits + excluded.visits)",
                           fmt::join(std::vector<std::string_view>(size, "(?, ?, ?, ?)"), ", ")),
               values)
          ->discard();
    }
  }
}

void drop_rarest(Connection& connection, Day day, DomainId domain) {
  if (connection.single<std::size_t>("SELECT count(*) FROM misses WHERE day = ? AND domain_id = ?", day,
                                     domain) <= 2 * codes_in_day) {
    return;
  }
  Miss unlisted{domain, day};
  for (Query dropped = connection.query(R"(
           DELETE FROM misses WHERE day = ?1 AND domain_id = ?2 AND code NOT IN (
             SELECT code FROM misses WHERE day = ?1 AND domain_id = ?2 ORDER BY visits DESC LIMIT ?3)
           RETURNING visits)",
                                        day, domain, codes_in_day);
       dropped.next();) {
    unlisted.visits += dropped.read<std::uint64_t>();
  }
  add_distinct(connection, {&unlisted, 1});
}

}  // namespace

void add_misses(Connection& connection, std::span<const Miss> misses) {
  std::set<std::pair<Day, DomainId>> lists;
  std::map<std::tuple<Day, DomainId, std::string_view>, std::size_t> places;
  std::vector<Miss> distinct;
  for (const Miss& miss : misses) {
    const auto [place, is_new] = places.try_emplace({miss.day, miss.domain, miss.code}, distinct.size());
    if (is_new) distinct.push_back({miss.domain, miss.day, miss.code});
    distinct[place->second].visits += miss.visits;
    lists.emplace(miss.day, miss.domain);
  }
  add_distinct(connection, distinct);
  for (const auto& [day, domain] : lists) drop_rarest(connection, day, domain);
}

MissedCodes read_misses(Connection& connection, DomainId domain, const Period& period, std::size_t limit) {
  Query rows = connection.query(R"(
      SELECT code, CAST(sum(visits) AS BIGINT) AS total FROM misses WHERE day BETWEEN ? AND ? AND domain_id = ?
      GROUP BY code ORDER BY total DESC, code)",
                                day_of(period.from), day_of(period.to - Milliseconds(1)), domain);
  MissedCodes missed;
  while (rows.next()) {
    Share<std::string> share{rows.read<std::string>(), rows.read<std::uint64_t>()};
    missed.visits += share.count;
    if (!share.value.empty() && missed.codes.size() < limit) missed.codes.push_back(std::move(share));
  }
  return missed;
}

}  // namespace linnet::sql
