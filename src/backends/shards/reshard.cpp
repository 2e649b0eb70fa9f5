#include "backends/shards/reshard.hpp"

#include <thread>

#include "backends/postgres/schema.hpp"
#include "backends/shards/enrolment.hpp"
#include "backends/shards/slot_transfer.hpp"
#include "backends/sql/links/code_scheme.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet::postgres {
namespace {

/// The connection keeps the turn, for an hour at most. After that a second run takes over from the first.
bool take_turn(ServerConnection& connection) {
  connection.begin_long_write();
  // Long enough for a node that is spreading a new store.
  for (int tries = 0; tries < 200; ++tries) {
    if (connection.single<bool>(
            "SELECT pg_try_advisory_xact_lock(1282307148, 'shards'::regclass::oid::int)") == true)
      return true;
    std::this_thread::sleep_for(Milliseconds(50));
  }
  return false;
}

/// Gives the map, which every database then has.
SlotMap agree(std::map<ShardNumber, Session>& sessions) {
  SlotMap map;
  for (auto& [number, session] : sessions) map.learn(session.slots());
  for (auto& [number, session] : sessions) {
    if (session.slots() != map) session.learn(map);
  }
  if (!sessions.contains(map.holders().back()))
    throw Failure(fmt::format("store.shard_urls lacks {}", name_of(map.holders().back())));
  return map;
}

ReshardOutcome spread(std::map<ShardNumber, Session>& sessions, const std::vector<Registration>& shards,
                      const ShowProgress& progress) {
  std::vector<ShardNumber> wanted(shards.size());
  std::ranges::transform(shards, wanted.begin(), &Registration::number);
  std::ranges::sort(wanted);
  ReshardOutcome outcome;
  SlotMap map = agree(sessions);
  for (const SlotMove& move : plan_moves(map, wanted)) {
    outcome.moved_links += transfer_slots(sessions.at(move.from), sessions.at(move.to), move.slots, progress);
    outcome.moved_slots += std::ranges::count(move.slots, 1);
    map = agree(sessions);
  }
  for (auto& [number, session] : sessions) {
    clear_strays(session, map, sessions, progress);
    session.write([](Connection& connection) { connection.execute("UPDATE shard SET resharder = NULL"); });
  }
  for (const Registration& shard : shards) outcome.slots.push_back(map.count(shard.number));
  return outcome;
}

}  // namespace

Result<ReshardOutcome> reshard(const StoreOptions& options, const ShowProgress& progress) try {
  TRY(migrate(options.url, progress));
  const auto server = one_off_server(options.url, link_write_lock);
  ServerConnection turn(server);
  if (!take_turn(turn)) return unavailable("Another \"linnet reshard\" is running. Wait for it, or stop it.");

  ServerConnection at_home(server);
  at_home.begin(sql::Access::read);
  const ShardIdentity identity = read_identity(at_home);
  if (identity.number() != home) return not_the_home(identity.number());
  const std::optional<CodeScheme> scheme = or_throw(sql::read_scheme(at_home));
  if (!scheme)
    return invalid(
        "No node has used the database of store.url yet. Start one: it spreads a new store over its shards "
        "by itself.");
  TRY_ASSIGN(const auto shards, enrol(at_home, identity, *scheme, options.shards));

  const auto run = static_cast<std::int64_t>(random_number());
  std::map<ShardNumber, Session> sessions;
  sessions.try_emplace(home, options.url, identity, *scheme, run);
  for (const Registration& shard : shards) {
    const std::string& url = options.shards[shard.place].primary;
    TRY(migrate(url, progress));
    sessions.try_emplace(shard.number, url, identity.sibling(shard.number), *scheme, run);
  }
  return spread(sessions, shards, progress);
} catch (const Failure& failure) {
  return unavailable("Resharding stopped: {}. No link is lost, and running it again goes on from here.",
                     failure.what());
}

}  // namespace linnet::postgres
