// What an erasure does to the webhook deliveries that are waiting. Everything here runs inside a transaction.

#pragma once

#include "backends/sql/connection.hpp"
#include "links/model/ids.hpp"

namespace linnet::sql {

/// Takes the name of a user out of those that it is the actor of.
void scrub_actor(Connection& connection, CallerId actor);
/// Takes targets, titles and changes out of those about links that have been erased.
void scrub_erased_links(Connection& connection);

}  // namespace linnet::sql
