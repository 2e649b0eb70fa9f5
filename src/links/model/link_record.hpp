#pragma once

#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"
#include "links/model/audit.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// What an owner can set on a link, but for its target, title and status, as members of an object that is
/// open.
void write_link_settings(JsonWriter& out, const Link& link);

/// An entry of "rules" or of "split", as that writes it.
Result<Rule> read_rule(const Json& object);
Result<Variant> read_variant(const Json& object);

/// The audit log's entry for a change.
AuditEntry describe_change(const Link& before, const Link& after, const Actor& actor);

}  // namespace linnet
