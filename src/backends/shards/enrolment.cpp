#include "backends/shards/enrolment.hpp"

#include "backends/postgres/schema.hpp"
#include "backends/sql/links/code_scheme.hpp"

namespace linnet::postgres {
namespace {

ServerConnection connect_to(const std::string& url) {
  return ServerConnection(one_off_server(url, link_write_lock));
}

/// Nothing for a database without Linnet's tables.
std::optional<ShardIdentity> identity_at(const std::string& url) {
  ServerConnection connection = connect_to(url);
  connection.begin(sql::Access::read);
  if (connection.single<int>("SELECT count(to_regclass('shard'))") == 0) return std::nullopt;
  return read_identity(connection);
}

/// It may have been made already, by a run that was cut short. Gives the start of its feed.
Result<FeedMark> make_shard(const Registration& shard, const std::string& url, ShardIdentity identity,
                            const CodeScheme& scheme) {
  if (const Result<> migrated = migrate(url); !migrated)
    return make_error(migrated.error().code, "URL {} of store.shard_urls: {}", shard.place + 1,
                      migrated.error().message);
  ServerConnection connection = connect_to(url);
  connection.begin(sql::Access::write);
  if (read_identity(connection) != identity) {
    if (connection.single<int>("SELECT count(*) FROM store") != 0)
      return invalid(
          "URL {} of store.shard_urls leads to a database that has Linnet's data already. A new shard needs "
          "an empty one of its own.",
          shard.place + 1);
    sql::write_scheme(connection, scheme);
    connection.execute("UPDATE shard SET identity = ?", identity.stored());
    TRY(teach(connection, identity, {}));
    connection.execute(link_write_lock);
  }
  const auto first = connection.single<FeedMark>("SELECT min(position) FROM changes");
  connection.commit();
  return first.value_or(FeedMark{});
}

}  // namespace

Error not_the_home(ShardNumber number) {
  return invalid("store.url leads to {}. It must name the home database, which has the accounts.",
                 name_of(number));
}

Result<> require_identity(const std::string& url, ShardIdentity identity, std::size_t place) try {
  const std::optional<ShardIdentity> found = identity_at(url);
  if (found == identity) return Done{};
  const bool is_sibling = found && found->sibling(home) == identity.sibling(home);
  return invalid(
      "URL {} of store.shard_urls leads to {}, and must lead to {}. Keep the list in its order, and add to "
      "its end.",
      place + 1, is_sibling ? name_of(found->number()) : "another database", name_of(identity.number()));
} catch (const Failure& failure) {
  return unavailable("Cannot reach {}: {}.", name_of(identity.number()), failure.what());
}

Result<std::vector<Registration>> enrol(Connection& at_home, ShardIdentity identity, const CodeScheme& scheme,
                                        const std::vector<ShardUrls>& urls) {
  at_home.begin(sql::Access::read);
  std::vector<Registration> all = read_registrations(at_home);
  if (urls.size() < all.size())
    return invalid(
        "The store has {} shards, and store.shard_urls names {}. List them all: a shard cannot be taken "
        "away.",
        all.size(), urls.size());
  for (const Registration& known : all) {
    TRY(require_identity(urls[known.place].primary, identity.sibling(known.number), known.place));
  }
  const bool has_given = SlotsQuery(at_home, identity).read() != SlotMap();
  while (all.size() < urls.size()) {
    Registration next{.place = all.size()};
    const std::string& url = urls[next.place].primary;
    const auto others =
        std::ranges::count_if(all, [](const Registration& one) { return one.number != home; });
    if (has_given || static_cast<std::size_t>(others) < all.size() || identity_at(url) != identity) {
      next.number = static_cast<ShardNumber>(others + 1);
      TRY_ASSIGN(const FeedMark first, make_shard(next, url, identity.sibling(next.number), scheme));
      next.first_position = static_cast<std::uint64_t>(first);
    }
    all.push_back(std::move(next));
  }
  at_home.begin(sql::Access::write);
  write_registrations(at_home, all, urls);
  at_home.execute("UPDATE shard SET resharder = coalesce(resharder, 0)");
  at_home.commit();
  return all;
}

}  // namespace linnet::postgres
