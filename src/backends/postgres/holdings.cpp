#include "backends/postgres/holdings.hpp"

namespace linnet::postgres {

std::string name_of(ShardNumber shard) {
  return shard == home ? "the home database" : fmt::format("shard {}", static_cast<unsigned>(shard));
}

Error misrouted() { return {ErrorCode::misrouted, {}}; }

ShardIdentity read_identity(Connection& connection) {
  return ShardIdentity(connection.single<std::int64_t>("SELECT identity FROM shard").value_or(0));
}

SlotsQuery::SlotsQuery(Connection& connection, ShardIdentity identity)
    : number_(identity.number()),
      row_(connection.query("SELECT slots FROM shard WHERE identity = ?", identity.stored())) {}

Result<SlotMap> SlotsQuery::read() {
  if (!row_.next()) return unavailable("The URL of {} leads to another database.", name_of(number_));
  return SlotMap::from(row_.read<std::string_view>());
}

Result<SlotMap> teach(Connection& connection, ShardIdentity identity, const SlotMap& news) {
  Result<SlotMap> map = SlotsQuery(connection, identity).read();
  if (!map) return map;
  map->learn(news);
  connection.execute("UPDATE shard SET slots = ?, held = ?", Blob{map->bytes()},
                     Blob{map->mask_of(identity.number())});
  return map;
}

std::vector<Registration> read_registrations(Connection& connection) {
  std::vector<Registration> all;
  for (Query rows = connection.query("SELECT place, number, url, first_position FROM shards ORDER BY place");
       rows.next();)
    all.push_back({rows.read<std::size_t>(), rows.read<ShardNumber>(), rows.read<std::string>(),
                   rows.read<std::uint64_t>()});
  return all;
}

}  // namespace linnet::postgres
