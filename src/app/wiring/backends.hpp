#pragma once

#include <memory>

#include "accounts/accounts.hpp"
#include "app/data/data_directory.hpp"
#include "app/settings/settings.hpp"
#include "app/wiring/click_stream.hpp"
#include "app/wiring/feed_bookmark.hpp"
#include "backends/postgres/coordination.hpp"
#include "backends/region/rpc_client.hpp"
#include "resolve/link_tiers.hpp"

namespace linnet {

/// The stores and services that the settings choose, opened. They close in the reverse of their order here.
struct Backends {
  /// Blocks. The metrics, the log and the clock must outlive the result.
  static Result<Backends> open(const Settings& settings, const DataDirectory& directory, const Clock& clock,
                               const Log& log, Metrics& metrics);

  sql::MainStores stores;
  /// Null if `stream` has it.
  std::unique_ptr<SegmentStore> segments;
  std::unique_ptr<Outbox> outbox;
  /// These two are null for a node that is on its own.
  std::unique_ptr<FeedBookmark> bookmark;
  std::unique_ptr<postgres::Coordination> cluster;
  std::vector<std::unique_ptr<Replica>> replicas;
  /// The store's own background jobs.
  std::vector<std::unique_ptr<Periodic>> store_upkeep;
  /// These two are null in the home region.
  std::unique_ptr<LinkWriter> remote_writer;
  std::unique_ptr<region::RpcClient> clicks_home;
  /// These two may be null.
  std::unique_ptr<SharedCache> shared_cache;
  std::unique_ptr<ClickStream> stream;

  [[nodiscard]] LinkWriter& writer() const { return remote_writer ? *remote_writer : *stores.links; }
  [[nodiscard]] ClickStore& clicks() const { return stream ? stream->store() : *segments; }

  /// The same on every node, and of no help in finding the code key or another purpose's.
  [[nodiscard]] std::string secret_for(std::string_view purpose) const;

  /// What the secrets in the store are encrypted with.
  [[nodiscard]] std::string sealing_key(const Settings& settings) const {
    return settings.encryption_key.empty() ? own_sealing_key() : settings.encryption_key;
  }
  [[nodiscard]] std::string own_sealing_key() const { return secret_for("signing secrets"); }

  /// What a home node takes from the nodes of other regions. It names the wire's format, so that a node which
  /// speaks another is refused before anything is read.
  [[nodiscard]] std::string region_key() const { return to_hex(secret_for("regions 2")); }

  [[nodiscard]] LinkCopies copies() const;
  /// Says whether this node runs the periodic jobs just now.
  [[nodiscard]] std::function<bool()> leadership() const;
  /// The one that is set, or else the first that any node made.
  [[nodiscard]] Result<AdminKey> admin_key(const Settings& settings, const Log& log) const;
};

}  // namespace linnet
