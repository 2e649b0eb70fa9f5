// Long-expired links, compressed together. Each keeps its row, with only what lists need. Everything here
// runs inside a transaction.
#pragma once

#include <span>

#include "backends/sql/connection.hpp"
#include "links/model/link.hpp"

namespace linnet::sql {

class LinkTable;

/// LinkUpkeep::archive.
std::size_t archive_links(Connection& connection, const LinkTable& table, Instant expired_before);
/// What the table `archives` holds for these links.
std::string encode_archive(std::span<const Link> links);
/// Gives a link that was read from its row the part that its archive holds. Throws Failure if there is none.
void unarchive(std::string_view archive, Link& link);
/// For a link whose whole row is about to be written. False if it was not archived.
bool take_from_archive(Connection& connection, LinkId link);

}  // namespace linnet::sql
