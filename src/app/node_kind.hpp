#pragma once

#include "api/node_role.hpp"

namespace linnet {

/// What kind of node this is. Whatever the wiring does for only some nodes, it decides by this.
struct NodeKind {
  /// Where the links are stored.
  enum class Place : std::uint8_t {
    /// In the data directory. There are no other nodes.
    embedded,
    /// In PostgreSQL, near this node.
    home_region,
    /// In PostgreSQL, in another region than this node's.
    other_region,
  };

  NodeRole role = NodeRole::all;
  Place place = Place::embedded;
  /// If not, clicks are counted beside the links.
  bool counts_in_clickhouse = false;

  [[nodiscard]] bool has_peers() const { return place != Place::embedded; }
  [[nodiscard]] bool follows_links() const { return has_part(role, NodeRole::redirect); }
  [[nodiscard]] bool is_worker() const { return has_part(role, NodeRole::worker); }
  /// Whether it can be the one node of a cluster that runs the periodic jobs.
  [[nodiscard]] bool may_lead() const { return is_worker() && place != Place::other_region; }
};

}  // namespace linnet
