#pragma once

// Long-expired links, compressed together. Everything here runs inside a transaction.

#include "backends/sql/links/link_table.hpp"

namespace linnet::sql {

/// LinkStore::archive.
std::size_t archive_links(Connection& connection, const LinkTable& table, Instant expired_before);

/// Gives a link that was read from its row what the archive holds of it, if anything.
Link unarchive(Connection& connection, Link link);

/// For a link whose whole row is about to be written. False if it was not archived.
bool take_from_archive(Connection& connection, LinkId link);

}  // namespace linnet::sql
