#include "backends/sqlite/links/link_table.hpp"

#include <fmt/ranges.h>

#include <deque>

#include "backends/sql/links/audit_table.hpp"
#include "backends/sqlite/links/bulk_insert.hpp"
#include "backends/sqlite/links/claim_table.hpp"
#include "backends/sqlite/links/target_index.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::sqlite {
namespace {

std::string row_sql(std::string_view verb) {
  return fmt::format("{} INTO links ({}) VALUES ({})", verb, sql::row_columns,
                     fmt::join(std::vector(sql::RowValues::count, '?'), ", "));
}

std::optional<LinkId> indexed_id(Connection& connection, const LinkKey& key) {
  return connection.single<LinkId>("SELECT link_id FROM indexed_codes WHERE domain_id = ? AND code_key = ?",
                                   key.domain, key.code);
}

void index_code(Connection& connection, const LinkKey& key, LinkId id) {
  connection.execute("INSERT INTO indexed_codes VALUES (?, ?, ?)", key.domain, key.code, id);
}

}  // namespace

void insert_row(Connection& connection, const Link& link, sql::RowForm form) {
  static const std::string sql = row_sql("INSERT");
  connection.run(sql, sql::RowValues(link, form).all())->discard();
}

LinkTable::LinkTable(const CodeScheme& scheme, std::uint64_t feed_length)
    : sql::LinkTable(scheme), feed_length_(feed_length) {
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

Result<Links> LinkTable::find_all_held(Connection& connection, std::span<const LinkKey> keys) const {
  Links links;
  for (const LinkKey& key : keys) links.push_back(find(connection, key));
  return links;
}

void LinkTable::index(Connection& connection, const Link& link) const {
  if (const LinkKey key = key_of(link.domain, link.code); needs_index(key, link.id))
    index_code(connection, key, link.id);
}

Result<std::unique_ptr<sql::ClaimTable>> LinkTable::open_claims(
    Connection& connection, std::span<const ClaimRequest> /*requests*/) const {
  return std::make_unique<ClaimTable>(connection, *this);
}

bool LinkTable::take_code(Connection& connection, const Link& link, const LinkKey& key) const {
  if (!needs_index(key, link.id)) return !indexed_id(connection, key);
  if (find(connection, key)) return false;
  index_code(connection, key, link.id);
  return true;
}

void LinkTable::insert(Connection& connection, std::span<const Link* const> links) const {
  static const BulkInsert into_links(fmt::format("links ({})", sql::row_columns), sql::RowValues::count);
  static const BulkInsert into_feed("changes (domain_id, code_key, version)", 3);
  static const BulkInsert into_audit(fmt::format("audit ({})", sql::audit_columns), 8);
  if (links.empty()) return;

  // The values are views of these.
  std::deque<sql::RowValues> rows;
  std::deque<LinkKey> keys;
  std::vector<sql::Value> link_values;
  std::vector<sql::Value> feed_values;
  std::vector<sql::Value> audit_values;
  const auto append = [](std::vector<sql::Value>& values, const auto&... more) {
    (values.push_back(sql::value_of(more)), ...);
  };
  link_values.reserve(links.size() * sql::RowValues::count);
  for (const Link* const link : links) {
    const auto row = rows.emplace_back(*link, sql::form_of(*link)).all();
    link_values.insert(link_values.end(), row.begin(), row.end());
    const LinkKey& key = keys.emplace_back(key_of(link->domain, link->code));
    append(feed_values, key.domain, key.code, link->version);
    // An empty action means link.created, which has no record and no changes.
    constexpr std::string_view none;
    if (!link->is_alias())
      append(audit_values, link->workspace, link->creator, link->updated_at, none, link->id, 0, none, none);
  }
  into_links.run(connection, link_values);
  index_targets(connection, links);
  into_audit.run(connection, audit_values);
  into_feed.run(connection, feed_values);
  trim_feed(connection, links.size());
}

void LinkTable::mark_archived(Connection& connection, std::span<const Link> links) const {
  for (const Link& link : links) {
    unindex_target(connection, link);
    // SQLite merges thinned pages at a delete, but not at an update.
    connection.execute("DELETE FROM links WHERE id = ?", link.id);
  }
  for (const Link& link : links) insert_row(connection, without_archived_part(link), sql::RowForm::archived);
}

void LinkTable::replace(Connection& connection, const Link& before, const Link& after,
                        bool was_archived) const {
  static const std::string sql = row_sql("REPLACE");
  connection.run(sql, sql::RowValues(after, sql::form_of(after)).all())->discard();
  if (!was_archived && before.target == after.target) return;
  unindex_target(connection, before);
  index_targets(connection, std::array{&after});
}

void LinkTable::add_to_feed(Connection& connection, const Change& change) const {
  connection.execute("INSERT INTO changes (domain_id, code_key, version) VALUES (?, ?, ?)", change.key.domain,
                     change.key.code, change.version);
  trim_feed(connection, 1);
}

void LinkTable::trim_feed(Connection& connection, std::size_t added) const {
  const auto position = static_cast<std::uint64_t>(dynamic_cast<FileConnection&>(connection).last_row_id());
  const std::uint64_t trim_interval = feed_length_ / 100 + 1;
  if (position > feed_length_ && position % trim_interval < added) {
    connection.execute("DELETE FROM changes WHERE position <= ?", position - feed_length_);
  }
}

}  // namespace linnet::sqlite
