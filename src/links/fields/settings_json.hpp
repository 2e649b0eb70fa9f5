#pragma once

#include "base/json/json.hpp"
#include "base/json/json_writer.hpp"
#include "links/model/audit.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// Adds each of a link's fields to an object that is open, but for those of its summary: the target and the
/// title.
void write_link_settings(JsonWriter& out, const Link& link);

/// An entry of "rules" or of "split", as answers show it.
Result<Rule> read_rule(const Json& object);
Result<Variant> read_variant(const Json& object);

/// The audit log's entry for a change.
AuditEntry describe_change(const Link& before, const Link& after, const Actor& actor);

}  // namespace linnet
