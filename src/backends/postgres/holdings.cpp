#include "backends/postgres/holdings.hpp"

#include "base/crypto/crypto.hpp"

namespace linnet::postgres {
namespace {

constexpr std::string_view misrouted_message = "That is on another shard.";

std::string read_secret(Connection& connection) {
  return connection
      .single<std::string>("SELECT linnet_lineage() || '/' || extract(epoch FROM pg_postmaster_start_time())")
      .value_or("");
}

}  // namespace

std::string name_of(ShardNumber shard) {
  return shard == home ? "the home database" : fmt::format("shard {}", static_cast<unsigned>(shard));
}

Error misrouted() { return {ErrorCode::unavailable, std::string(misrouted_message)}; }
bool is_misrouted(const Error& error) { return error.message == misrouted_message; }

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
  TRY_ASSIGN(SlotMap map, SlotsQuery(connection, identity).read());
  map.learn(news);
  connection.execute("UPDATE shard SET slots = ?, held = ?", Blob{map.bytes()},
                     Blob{map.mask_of(identity.number())});
  return map;
}

Result<ShardUrls> Registration::urls(const std::vector<ShardUrls>& listed) const {
  if (place < listed.size()) return listed[place];
  if (std::optional<std::string> url = unseal(slow_key(secret), sealed_url))
    return ShardUrls{std::move(*url)};
  return invalid(
      "The store has {} as URL {} of store.shard_urls, which this node lacks. List every shard there. For a "
      "copy "
      "of the home database, list copies of the shards.",
      name_of(number), place + 1);
}

std::vector<Registration> read_registrations(Connection& connection) {
  std::vector<Registration> all;
  for (Query rows = connection.query("SELECT place, number, first_position, url FROM shards ORDER BY place");
       rows.next();)
    all.push_back({rows.read<std::size_t>(), rows.read<ShardNumber>(), rows.read<std::uint64_t>(),
                   rows.read<std::string>()});
  const std::string secret = all.empty() ? "" : read_secret(connection);
  for (Registration& one : all) one.secret = secret;
  return all;
}

void write_registrations(Connection& connection, const std::vector<Registration>& all,
                         const std::vector<ShardUrls>& listed) {
  const std::string key = slow_key(read_secret(connection));
  for (const Registration& one : all)
    connection.execute(
        "INSERT INTO shards VALUES (?1, ?2, ?3, ?4) ON CONFLICT (place) DO UPDATE SET url = ?3", one.place,
        one.number, seal(key, listed.at(one.place).primary), one.first_position);
}

}  // namespace linnet::postgres
