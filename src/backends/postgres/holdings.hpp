// What a database says of itself and of the other shards. Everything here runs inside a transaction.

#pragma once

#include "backends/postgres/client/connection.hpp"
#include "backends/postgres/slot_map.hpp"
#include "backends/postgres/stores.hpp"

namespace linnet::postgres {

/// Tells a shard from every other, of any installation.
class ShardIdentity {
 public:
  explicit ShardIdentity(std::int64_t stored) : stored_(stored) {}

  [[nodiscard]] std::int64_t stored() const { return stored_; }
  [[nodiscard]] ShardNumber number() const { return static_cast<ShardNumber>(stored_ % 256); }
  [[nodiscard]] ShardIdentity sibling(ShardNumber other) const {
    return ShardIdentity(stored_ - stored_ % 256 + static_cast<std::int64_t>(other));
  }

  bool operator==(const ShardIdentity&) const = default;

 private:
  std::int64_t stored_;
};

/// "the home database", or "shard 2".
std::string name_of(ShardNumber shard);

/// A shard's answer when it is asked for what it does not hold. The ShardSet then asks another. To anybody
/// else it is an outage.
Error misrouted();
bool is_misrouted(const Error& error);

ShardIdentity read_identity(Connection& connection);

/// The database's own map. It is asked for at once, and waited for only when it is read.
class SlotsQuery {
 public:
  SlotsQuery(Connection& connection, ShardIdentity identity);
  /// Call once. Fails if the database is another than it should be.
  Result<SlotMap> read();

 private:
  ShardNumber number_;
  Query row_;
};

/// In a write: adds to the database's map, and so to or from what it holds. Gives the result.
Result<SlotMap> teach(Connection& connection, ShardIdentity identity, const SlotMap& news);

/// One of `store.shard_urls`, as the home database has it.
///
/// Its URL is stored for the nodes whose settings do not have it yet. A copy of the home database must lead
/// nobody to the shards, so that URL is sealed, under a secret that no file of the database has: which
/// database of which server it is, and the microsecond at which that server started.
struct Registration {
  std::size_t place = 0;
  ShardNumber number{};
  std::uint64_t first_position = 0;
  std::string sealed_url;
  /// As the database gave it when this was read.
  std::string secret;

  /// Its place's in `listed`, or else its own, which takes a moment to unseal.
  [[nodiscard]] Result<ShardUrls> urls(const std::vector<ShardUrls>& listed) const;
};

/// In order of place.
std::vector<Registration> read_registrations(Connection& connection);
/// Each with the URL that `listed` has at its place.
void write_registrations(Connection& connection, const std::vector<Registration>& all,
                         const std::vector<ShardUrls>& listed);

}  // namespace linnet::postgres
