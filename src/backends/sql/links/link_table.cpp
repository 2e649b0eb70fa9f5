#include "backends/sql/links/link_table.hpp"

#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "base/text/text.hpp"
#include "links/fields/settings_json.hpp"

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

void LinkTable::add_tags(Connection& connection, const Link& link) {
  for (const std::string& tag : link.tags)
    connection.execute("INSERT INTO link_tags VALUES (?, ?, ?)", link.workspace, tag, link.id);
}

void LinkTable::update(Connection& connection, const Link& before, const Link& after,
                       const Actor& actor) const {
  replace(connection, before, after, take_from_archive(connection, before.id));
  for (const std::string& tag : before.tags) {
    connection.execute("DELETE FROM link_tags WHERE workspace_id = ? AND tag = ? AND link_id = ?",
                       before.workspace, tag, before.id);
  }
  add_tags(connection, after);
  add_to_feed(connection, {key_of(after.domain, after.code), after.version});
  add_to_audit(connection, describe_change(before, after, actor));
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
  // Caches need to hear only of the last.
  if (link->lifecycle.is_exhausted) add_to_feed(connection, {key, ++link->version});
  connection.execute("UPDATE links SET clicks_spent = ?, version = ? WHERE id = ?", link->clicks_spent,
                     link->version, link->id);
  return Spending{true, std::move(*link)};
}

}  // namespace linnet::sql
