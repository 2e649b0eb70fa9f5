#include "usecases/links/read_audit.hpp"

#include <algorithm>

#include "links/store/audit_log.hpp"

namespace linnet {

Future<Result<AuditPage>> ReadAudit::of_workspace(const CallContext& call, std::uint64_t cursor,
                                                  std::size_t limit) {
  CO_TRY(call.require(Right::manage));
  const AuditQuery query{.workspace = call.caller.workspace, .past = cursor, .limit = limit};
  co_return co_await read(call, query);
}

Future<Result<AuditPage>> ReadAudit::of_link(const CallContext& call, LinkName name, std::uint64_t cursor,
                                             std::size_t limit) {
  CO_TRY_ASSIGN(const Link link, co_await links_.get_even_deleted(call, std::move(name)));
  const AuditQuery query{.workspace = link.workspace, .link = link.id, .past = cursor, .limit = limit};
  co_return co_await read(call, query);
}

Future<Result<AuditPage>> ReadAudit::read(const CallContext& call, AuditQuery query) {
  const std::size_t limit = query.limit++;
  CO_TRY_ASSIGN(auto entries, co_await log_.audit(query));
  AuditPage page{first_of(std::move(entries), limit)};
  std::vector<LinkId> ids(page.entries.items.size());
  std::ranges::transform(page.entries.items, ids.begin(), &AuditEntry::link);
  CO_TRY_ASSIGN(page.links, co_await links_.mentioned(query.workspace, std::move(ids)));
  const AuditReader who = call.caller.is_admin ? AuditReader::admin : AuditReader::member;
  const auto naming = accounts_.scan<AuditNames>(
      [&](AccountReader& reader) { return names_in(reader, page.entries.items, who); });
  CO_TRY_ASSIGN(page.names, co_await naming);
  co_return page;
}

}  // namespace linnet
