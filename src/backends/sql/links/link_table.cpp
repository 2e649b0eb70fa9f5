#include "backends/sql/links/link_table.hpp"

#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "base/text/text.hpp"
#include "links/model/link_record.hpp"

namespace linnet::sql {
namespace {

std::vector<std::string> split_tags(std::string_view lines) {
  if (lines.empty()) return {};
  const auto tags = split(lines, '\n');
  return {tags.begin(), tags.end()};
}

std::string join_tags(const std::vector<std::string>& tags) {
  std::string lines;
  for (const std::string& tag : tags) lines += (lines.empty() ? "" : "\n") + tag;
  return lines;
}

std::optional<Instant> expiry_of(const Link& link) {
  return link.lifecycle.expires_at == Lifecycle::never ? std::nullopt
                                                       : std::optional(link.lifecycle.expires_at);
}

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

template <class... Values>
std::array<Value, sizeof...(Values)> values_of(const Values&... values) {
  return {value_of(values)...};
}

}  // namespace

Link read_link(Query& row) {
  Link link{.id = row.read<LinkId>(),
            .domain = row.read<DomainId>(),
            .workspace = row.read<WorkspaceId>(),
            .creator = row.read<CallerId>(),
            .code = Code::trusted(row.read<std::string>()),
            .target = TargetUrl::trusted(row.read<std::string>()),
            .redirect_type = row.read<RedirectType>()};
  link.lifecycle.state = row.read<LinkState>();
  link.lifecycle.is_deleted = row.read<bool>();
  link.lifecycle.expires_at = row.read_or(Lifecycle::never);
  link.title = row.read<std::string>();
  link.tags = split_tags(row.read<std::string_view>());
  link.metadata = row.read<std::string>();
  link.created_at = row.read<Instant>();
  link.updated_at = row.read<Instant>();
  link.version = row.read<std::uint32_t>();
  link.options = LinkOptions::decode(row.read<std::string_view>());
  link.set_clicks_spent(row.read<std::uint64_t>());
  return link;
}

std::optional<Link> link_with_id(Connection& connection, LinkId id) {
  static const std::string sql = fmt::format("SELECT {} FROM links WHERE id = ?", link_columns);
  Query row = connection.query(sql, id);
  if (!row.next()) return std::nullopt;
  return unarchive(connection, read_link(row));
}

LinkValues::LinkValues(const Link& link)
    : tags_(join_tags(link.tags)),
      options_(link.options.encode()),
      values_(values_of(link.id, link.domain, link.workspace, link.creator, link.code.text(),
                        link.target.text(), link.redirect_type, link.lifecycle.state,
                        link.lifecycle.is_deleted, expiry_of(link), link.title, tags_, link.metadata,
                        link.created_at, link.updated_at, link.version, Blob{options_}, link.clicks_spent)) {}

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
  auto found = find_held(connection, key);
  if (!found) return found.error();
  std::optional<Link>& link = *found;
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
