#pragma once

// The index of targets that `reuse_existing` needs. It covers the links up to a mark, which moves only when
// somebody asks, so a plain create pays for no write at a random place.

#include <optional>

#include "backends/sqlite/connection.hpp"
#include "links/model/creation.hpp"

namespace linnet::sqlite {

/// Both do nothing for a link past the mark.
void index_targets(Connection& connection, std::span<const Link* const> links);
void unindex_target(Connection& connection, const Link& link);

/// Moves the mark on by a bounded number of links. True once it covers them all.
bool extend_target_index(Connection& connection);

/// The earliest link that can stand in for `wanted`. Few links may lie past the mark.
std::optional<Link> find_reusable(Connection& connection, const NewLink& wanted);

}  // namespace linnet::sqlite
