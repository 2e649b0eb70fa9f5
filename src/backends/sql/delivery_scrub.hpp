// An erasure empties the bodies of the webhook deliveries that are waiting, and the dispatcher makes them
// anew. Everything here runs inside a transaction.
#pragma once

#include "backends/sql/connection.hpp"
#include "links/model/ids.hpp"

namespace linnet::sql {

/// For those whose actor is a user who was erased.
inline void empty_deliveries_by(Connection& connection, CallerId actor) {
  connection.execute(
      "UPDATE deliveries SET body = '' WHERE audit_id > 0 AND (SELECT actor_id FROM audit WHERE audit.id = "
      "audit_id) = ?",
      actor);
}

/// For those about links that were erased.
inline void empty_deliveries_of_erased_links(Connection& connection) {
  connection.execute(R"(
      UPDATE deliveries SET body = '' WHERE audit_id > 0 AND EXISTS (
        SELECT 1 FROM audit AS entry JOIN audit AS erasure ON erasure.link_id = entry.link_id
        WHERE entry.id = audit_id AND entry.link_id > 0 AND erasure.action = 'link.erased'))");
}

}  // namespace linnet::sql
