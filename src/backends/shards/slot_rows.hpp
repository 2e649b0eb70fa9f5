// The rows that move with a slot, whether or not the database holds it. Everything here runs inside a
// transaction.

#pragma once

#include <map>

#include "backends/postgres/links/link_table.hpp"

namespace linnet::postgres {

using LinksById = std::map<LinkId, Link>;

/// A walk through the rows of some slots, in rising order. No statement looks at more than a few thousand
/// rows, however rare the slots' own are.
template <class Key>
struct Walk {
  Key past{};
  bool is_over = false;
};

/// Each gives the next few, which may be none before the end.
std::vector<LinkId> next_links(Connection& connection, const SlotMask& slots, Walk<LinkId>& walk);
std::vector<ClaimKey> next_claims(Connection& connection, const SlotMask& slots, Walk<ClaimKey>& walk);

/// Those of the links that are there. Archived links come whole.
LinksById read_links(Connection& connection, std::span<const LinkId> ids);
/// In place of any with the same id or code. No feed or audit log hears of it.
void put_links(Connection& connection, const LinkTable& table, std::span<const Link> links);
/// With their tags, and their parts of archives.
void remove_links(Connection& connection, std::span<const LinkId> ids);

}  // namespace linnet::postgres
