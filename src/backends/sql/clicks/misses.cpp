#include "backends/sql/clicks/misses.hpp"

#include <set>

namespace linnet::sql {
namespace {

constexpr std::size_t codes_in_day = 1000;

void add_miss(Connection& connection, const Miss& miss) {
  connection.execute(
      R"(
      INSERT INTO misses VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT (day, domain_id, code) DO UPDATE SET visits = misses.visits + ?4)",
      miss.day, miss.domain, miss.code, miss.visits);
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
  add_miss(connection, unlisted);
}

}  // namespace

void add_misses(Connection& connection, std::span<const Miss> misses) {
  std::set<std::pair<Day, DomainId>> lists;
  for (const Miss& miss : misses) {
    add_miss(connection, miss);
    lists.emplace(miss.day, miss.domain);
  }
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
