// Reads links as they were stored before they had a tagged record: up to links.db 3, and PostgreSQL 2. Only
// the migrations from those formats use it, which a backup may need at any time. Everything here runs inside
// a transaction.
#pragma once

#include "backends/sql/links/claim_table.hpp"
#include "backends/sql/links/link_row.hpp"

namespace linnet::sql {

inline constexpr std::string_view positional_columns =
    "id, domain_id, workspace_id, creator_id, code, target, redirect_type, state, is_deleted, expires_at, "
    "title, tags, metadata, created_at, updated_at, version, options, clicks_spent";

/// The first `count` links of a table in that format whose ids are past `past`, in order.
std::vector<LinkRow> read_positional_rows(Connection& connection, std::string_view table, LinkId past,
                                          std::size_t count);

/// Rewrites the next few archives. Gives how many.
std::size_t convert_archives(Connection& connection);

/// Takes some rows out of the tables `stems` and `create_answers`, as claims. Empty once both are.
ClaimMap take_positional_claims(Connection& connection);

/// How far one part of the conversion has come. The migration's last script deletes these marks.
std::int64_t conversion_mark(Connection& connection, std::string_view part);
void set_conversion_mark(Connection& connection, std::string_view part, std::int64_t mark);

}  // namespace linnet::sql
