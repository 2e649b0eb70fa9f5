#include "backends/shards/session.hpp"

#include "backends/postgres/schema.hpp"

namespace linnet::postgres {

Session::Session(const std::string& url, ShardIdentity identity, const CodeScheme& scheme, std::int64_t run)
    : connection_(std::make_shared<Server>(url, true, Seconds(30), Seconds(3), std::string(link_write_lock),
                                           nullptr, false)),
      table_(scheme, 0, identity),
      run_(run) {
  connection_.begin(sql::Access::write);
  connection_.execute("UPDATE shard SET resharder = ?, giving = NULL WHERE identity = ?", run_,
                      identity.stored());
  connection_.commit();
}

void Session::write(const std::function<void(Connection&)>& work) {
  connection_.begin(sql::Access::write);
  if (connection_.single<std::int64_t>("SELECT resharder FROM shard") != run_)
    throw Failure(fmt::format("another run has taken over {}", name_of(number())));
  work(connection_);
  connection_.commit();
}

SlotMap Session::slots() {
  return read(
      [&](Connection& connection) { return or_throw(SlotsQuery(connection, table_.identity()).read()); });
}

void Session::learn(const SlotMap& news) {
  write([&](Connection& connection) { or_throw(teach(connection, table_.identity(), news)); });
}

std::uint64_t Session::count_links(const SlotMask& slots) {
  constexpr std::uint64_t most_counted = 20'000'000;
  const std::size_t share = std::max<std::size_t>(1, this->slots().count(number()));
  return read([&](Connection& connection) -> std::uint64_t {
    const auto all =
        connection
            .single<std::uint64_t>(
                "SELECT greatest(reltuples, 0)::bigint FROM pg_class WHERE oid = 'links'::regclass")
            .value_or(0);
    if (all > most_counted) return all / share * std::min<std::size_t>(share, std::ranges::count(slots, 1));
    return connection
        .single<std::uint64_t>("SELECT count(*) FROM links WHERE get_byte(?, slot) <> 0", Blob{slots})
        .value_or(0);
  });
}

}  // namespace linnet::postgres
