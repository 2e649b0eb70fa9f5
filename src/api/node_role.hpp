#pragma once

#include <cstdint>

namespace linnet {

/// Which part of the work a node takes. Each has the health checks and the metrics.
enum class NodeRole : std::uint8_t { all, redirect, api, worker };

constexpr bool has_part(NodeRole role, NodeRole part) { return role == NodeRole::all || role == part; }

}  // namespace linnet
