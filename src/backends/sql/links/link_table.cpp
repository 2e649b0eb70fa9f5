#include "backends/sql/links/link_table.hpp"

#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "base/text/text.hpp"
#include "links/fields/settings_json.hpp"
#include "links/model/caller.hpp"

namespace linnet::sql {
namespace {

/// Whether the request was granted a moment ago, and nothing but its clicks has stopped the link since.
bool is_repeat(Connection& connection, const Link& link, const ClickRequest& request) {
  Lifecycle unspent = link.lifecycle;
  unspent.is_exhausted = false;
  if (request.receipt.empty() || unspent.status_at(request.now, link.options.starts_at) != LinkStatus::active)
    return false;
  const auto granted_at = connection.single<Instant>(
      "SELECT at FROM click_receipts WHERE link_id = ? AND receipt = ?", link.id, Blob{request.receipt});
  return granted_at && std::chrono::abs(request.now - *granted_at) <= ClickRequest::receipt_lifetime;
}

void keep_receipt(Connection& connection, const Link& link, const ClickRequest& request) {
  connection.execute("DELETE FROM click_receipts WHERE at < ?",
                     Instant(request.now - ClickRequest::receipt_lifetime));
  connection.execute(
      "INSERT INTO click_receipts VALUES (?1, ?2, ?3) ON CONFLICT (link_id, receipt) DO UPDATE SET at = ?3",
      link.id, Blob{request.receipt}, request.now);
}

}  // namespace

void LinkTable::update(Connection& connection, const Link& before, const Link& after,
                       const Actor& actor) const {
  replace(connection, before, after, take_from_archive(connection, before.id));
  add_to_feed(connection, {key_of(after.domain, after.code), after.version});
  if (after.is_alias()) return;
  const AuditEntry entry = describe_change(before, after, actor);
  // The workspace that a link leaves learns only that it has.
  if (before.workspace != after.workspace)
    add_to_audit(connection,
                 {.workspace = before.workspace, .actor = actor, .action = entry.action, .link = before.id});
  add_to_audit(connection, entry);
}

Result<std::optional<Spending>> LinkTable::spend_click(Connection& connection,
                                                       const ClickRequest& request) const {
  const LinkKey& key = request.key;
  TRY_ASSIGN(auto found, find_held(connection, key));
  std::optional<Link>& link = found;
  if (!link) return std::nullopt;
  if (is_repeat(connection, *link, request))
    return Spending{.is_granted = true, .link = std::move(*link), .is_repeat = true};
  if (link->status_at(request.now) != LinkStatus::active) return Spending{false, std::move(*link)};
  if (!request.receipt.empty()) keep_receipt(connection, *link, request);
  link->set_clicks_spent(link->clicks_spent + 1);
  // Caches and indexes need to hear only of the last.
  if (link->lifecycle.is_exhausted) {
    add_to_feed(connection, {key, ++link->version});
    add_to_audit(connection, {.workspace = link->workspace,
                              .actor = {server_caller, request.now},
                              .action = "link.exhausted",
                              .link = link->id});
  }
  connection.execute("UPDATE links SET clicks_spent = ?, version = ? WHERE id = ?", link->clicks_spent,
                     link->version, link->id);
  return Spending{true, std::move(*link)};
}

}  // namespace linnet::sql
