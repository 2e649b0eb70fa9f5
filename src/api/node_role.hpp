#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace linnet {

/// Which part of the work a node takes. Each has the health checks and the metrics.
enum class NodeRole : std::uint8_t { all, redirect, api, worker };

constexpr std::string_view name_of(NodeRole role) {
  return std::to_array<std::string_view>({"all", "redirect", "api", "worker"})
      .at(static_cast<std::size_t>(role));
}

constexpr bool has_part(NodeRole role, NodeRole part) { return role == NodeRole::all || role == part; }

}  // namespace linnet
