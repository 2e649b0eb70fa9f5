#include "backends/sqlite/link_table.hpp"

#include "backends/sqlite/archive.hpp"
#include "backends/sqlite/audit_table.hpp"
#include "backends/sqlite/target_index.hpp"
#include "base/text.hpp"
#include "links/link_record.hpp"

namespace linnet::sqlite {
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

/// `sql` has a parameter for each of `link_columns`.
void write_row(Connection& connection, std::string_view sql, const Link& link) {
  const Lifecycle& life = link.lifecycle;

  connection.execute(sql, link.id, link.domain, link.workspace, link.creator, link.code.text(),
                     link.target.text(), link.redirect_type, life.state, life.is_deleted, life.expires_at,
                     link.title, join_tags(link.tags), link.metadata, link.created_at, link.updated_at,
                     link.version, Blob{link.options.encode()}, link.clicks_spent);
}

std::string row_sql(std::string_view verb) {
  return fmt::format(
      "{} INTO links ({}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, {}), ?, ?, ?, ?, ?, ?, ?, ?)", verb,
      link_columns, Lifecycle::never.time_since_epoch().count());
}

void add_tags(Connection& connection, const Link& link) {
  for (const std::string& tag : link.tags) {
    connection.execute("INSERT INTO link_tags VALUES (?, ?, ?)", link.workspace, tag, link.id);
  }
}

std::optional<LinkId> indexed_id(Connection& connection, const LinkKey& key) {
  return connection.single<LinkId>("SELECT link_id FROM indexed_codes WHERE domain_id = ? AND code_key = ?",
                                   key.domain, key.code);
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

void write_link(Connection& connection, const Link& link) {
  static const std::string sql = row_sql("REPLACE");
  write_row(connection, sql, link);
}

std::optional<Link> link_with_id(Connection& connection, LinkId id) {
  static const std::string sql = fmt::format("SELECT {} FROM links WHERE id = ?", link_columns);
  Query row = connection.query(sql, id);
  if (!row.next()) return std::nullopt;
  return thaw(connection, read_link(row));
}

LinkTable::LinkTable(const CodeScheme& scheme, std::uint64_t feed_length)
    : letter_case_(scheme.format.letter_case), feed_length_(feed_length) {
  if (scheme.format.generator == Generator::counter) counter_codes_.emplace(scheme);
}

std::optional<Link> LinkTable::find(Connection& connection, const LinkKey& key) const {
  if (const auto id = counter_codes_ ? counter_codes_->id_of(key.code) : std::nullopt) {
    // Any code decrypts to some id, whose row may be an alias's or another domain's.
    auto link = link_with_id(connection, *id);
    if (link && key_of(link->domain, link->code) == key) return link;
  }
  const auto id = indexed_id(connection, key);
  return id ? link_with_id(connection, *id) : std::nullopt;
}

bool LinkTable::insert(Connection& connection, const Link& link) const {
  const LinkKey key = key_of(link.domain, link.code);
  if (counter_codes_ && counter_codes_->id_of(key.code) == link.id) {
    if (indexed_id(connection, key)) return false;
  } else {
    if (find(connection, key)) return false;
    connection.execute("INSERT INTO indexed_codes VALUES (?, ?, ?)", key.domain, key.code, link.id);
  }
  static const std::string sql = row_sql("INSERT");
  write_row(connection, sql, link);
  add_tags(connection, link);
  index_target(connection, link);
  add_to_feed(connection, key, link.version);
  add_to_audit(connection, {0, link.workspace, {link.creator, link.created_at}, "link.created", link.id});
  return true;
}

void LinkTable::update(Connection& connection, const Link& before, const Link& after,
                       const Actor& actor) const {
  const bool was_archived = take_from_archive(connection, before.id);
  write_link(connection, after);
  for (const std::string& tag : before.tags) {
    connection.execute("DELETE FROM link_tags WHERE workspace_id = ? AND tag = ? AND link_id = ?",
                       before.workspace, tag, before.id);
  }
  add_tags(connection, after);
  if (was_archived || before.target != after.target) {
    unindex_target(connection, before);
    index_target(connection, after);
  }
  add_to_feed(connection, key_of(after.domain, after.code), after.version);
  add_to_audit(connection, describe_change(before, after, actor));
}

std::optional<Spending> LinkTable::spend_click(Connection& connection, const LinkKey& key,
                                               Instant now) const {
  std::optional<Link> link = find(connection, key);
  if (!link) return std::nullopt;
  if (link->status_at(now) != LinkStatus::active) return Spending{false, std::move(*link)};
  link->set_clicks_spent(link->clicks_spent + 1);
  // Caches need to hear only of the last.
  if (link->lifecycle.is_exhausted) add_to_feed(connection, key, ++link->version);
  connection.execute("UPDATE links SET clicks_spent = ?, version = ? WHERE id = ?", link->clicks_spent,
                     link->version, link->id);
  return Spending{true, std::move(*link)};
}

void LinkTable::add_to_feed(Connection& connection, const LinkKey& key, std::uint32_t version) const {
  connection.execute("INSERT INTO changes (domain_id, code_key, version) VALUES (?, ?, ?)", key.domain,
                     key.code, version);
  const auto position = static_cast<std::uint64_t>(connection.last_row_id());
  const std::uint64_t trim_interval = feed_length_ / 100 + 1;
  if (position > feed_length_ && position % trim_interval == 0) {
    connection.execute("DELETE FROM changes WHERE position <= ?", position - feed_length_);
  }
}

}  // namespace linnet::sqlite
