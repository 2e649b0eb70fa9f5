#include "backends/sqlite/links/link_table.hpp"

#include <fmt/ranges.h>

#include "backends/sql/links/audit_table.hpp"
#include "backends/sqlite/links/claim_table.hpp"
#include "backends/sqlite/links/target_index.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::sqlite {
namespace {

std::string row_sql(std::string_view verb) {
  return fmt::format("{} INTO links ({}, {}) VALUES ({})", verb, sql::row_columns, sql::list_columns,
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
  add_tags(connection, link);
}

Result<std::unique_ptr<sql::ClaimTable>> LinkTable::open_claims(
    Connection& connection, std::span<const ClaimRequest> /*requests*/) const {
  return std::make_unique<ClaimTable>(connection, *this);
}

bool LinkTable::insert(Connection& connection, const Link& link, const LinkKey& key) const {
  if (!needs_index(key, link.id)) {
    if (indexed_id(connection, key)) return false;
  } else {
    if (find(connection, key)) return false;
    index_code(connection, key, link.id);
  }
  insert_row(connection, link, sql::form_of(link));
  add_tags(connection, link);
  index_target(connection, link);
  add_to_feed(connection, {key, link.version});
  add_to_audit(connection, {0, link.workspace, {link.creator, link.updated_at}, "link.created", link.id});
  return true;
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
  index_target(connection, after);
}

void LinkTable::add_to_feed(Connection& connection, const Change& change) const {
  connection.execute("INSERT INTO changes (domain_id, code_key, version) VALUES (?, ?, ?)", change.key.domain,
                     change.key.code, change.version);
  const auto position = static_cast<std::uint64_t>(dynamic_cast<FileConnection&>(connection).last_row_id());
  const std::uint64_t trim_interval = feed_length_ / 100 + 1;
  if (position > feed_length_ && position % trim_interval == 0) {
    connection.execute("DELETE FROM changes WHERE position <= ?", position - feed_length_);
  }
}

}  // namespace linnet::sqlite
