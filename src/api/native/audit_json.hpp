#pragma once

#include "api/native/links/link_json.hpp"
#include "clicks/stats/stats_service.hpp"

namespace linnet::api {

/// The links that the entries are about.
Future<Result<StatsService::LinksById>> links_in(const std::vector<AuditEntry>& entries, StatsService& stats);

void write_audit_entry(JsonWriter& out, const AuditEntry& entry, const StatsService::LinksById& links,
                       const Names& names);

}  // namespace linnet::api
