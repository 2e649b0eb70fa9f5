#include "backends/postgres/links/link_table.hpp"

#include <fmt/ranges.h>

#include "backends/postgres/links/claim_table.hpp"
#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/audit_table.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::postgres {
namespace {

/// What this database's indexes and queries need besides the columns that every database has.
constexpr std::string_view own_columns = "code_key, slot, target_hash, redirect_type, options, starts_at";

const std::string& all_columns() {
  static const std::string all = fmt::format("{}, {}", sql::row_columns, own_columns);
  return all;
}

void insert_into_links(Connection& connection, const Columns& rows, std::string_view ending = "") {
  static const std::string target = fmt::format("links ({})", all_columns());
  rows.insert(connection, target, ending);
}

void overwrite(Connection& connection, const Columns& rows) {
  static const std::string ending = [] {
    std::vector<std::string> assignments;
    for (const std::string_view column : split(all_columns(), ','))
      assignments.push_back(fmt::format("{0} = excluded.{0}", trim(column)));
    return fmt::format("ON CONFLICT (id) DO UPDATE SET {}", fmt::join(assignments, ", "));
  }();
  insert_into_links(connection, rows, ending);
}

}  // namespace

std::int64_t target_hash(const Link& link) {
  return static_cast<std::int64_t>(
      quick_hash(link.target.text(), static_cast<std::uint64_t>(link.workspace)));
}

LinkTable::LinkTable(const CodeScheme& scheme, std::uint64_t feed_length, ShardIdentity identity,
                     std::shared_ptr<KnownSlots> known)
    : sql::LinkTable(scheme),
      feed_length_(feed_length),
      identity_(identity),
      known_(std::move(known)),
      held_(fmt::format("get_byte((SELECT held FROM shard WHERE identity = {}), slot::int)",
                        identity.stored())),
      // The LIMIT keeps the plan at one probe of the index for each key.
      find_sql_(fmt::format(R"(
          SELECT (SELECT max(position) FROM changes), place, {}, found.*
          FROM {{}} AS wanted (its_domain, its_code, slot, place) LEFT JOIN LATERAL (
            SELECT {} FROM links WHERE domain_id = its_domain AND code_key = its_code LIMIT 1) AS found ON true)",
                            held_, sql::link_columns())) {}

FoundLinks LinkTable::find_all(Connection& connection, std::span<const LinkKey> keys) const {
  FoundLinks found;
  if (keys.empty()) return found;
  found.links.resize(keys.size());
  Columns wanted;
  // PostgreSQL's text cannot hold a zero, and so no code does.
  for (const LinkKey& key : keys)
    wanted.add(key.domain, contains(key.code, '\0') ? std::string_view() : key.code, slot_of(key),
               wanted.size());
  for (Query rows(wanted.run(connection, find_sql_)); rows.next();) {
    found.mark = rows.read<FeedMark>();
    Result<std::optional<Link>>& link = found.links.at(rows.read<std::size_t>());
    if (!rows.read_or(false)) {
      link = misrouted();
    } else if (!rows.skip_null()) {
      link = read_link(rows);
    }
  }
  return found;
}

Result<std::optional<Link>> LinkTable::find_held(Connection& connection, const LinkKey& key) const {
  return std::move(find_all(connection, {&key, 1}).links.front());
}

Result<Links> LinkTable::find_all_held(Connection& connection, std::span<const LinkKey> keys) const {
  Links links;
  for (Result<std::optional<Link>>& link : find_all(connection, keys).links) {
    TRY(link);
    links.push_back(std::move(*link));
  }
  return links;
}

bool LinkTable::may_have_strays(Connection& connection) const {
  return connection.single<bool>("SELECT resharder IS NOT NULL FROM shard") == true;
}

Result<> LinkTable::check_share(Connection& connection) const {
  TRY_ASSIGN(const SlotMap own, SlotsQuery(connection, identity_).read());
  const ShardNumber self = identity_.number();
  return own.mask_of(self) == known_->map()->mask_of(self) ? Result<>() : misrouted();
}

Result<std::unique_ptr<sql::ClaimTable>> LinkTable::open_claims(
    Connection& connection, std::span<const ClaimRequest> requests) const {
  TRY_ASSIGN(const SlotMap map, SlotsQuery(connection, identity_).read());
  auto claims = std::make_unique<ClaimTable>(connection);
  for (const ClaimRequest& request : requests) {
    if (map[slot_of_claim(request.key)] != identity_.number()) return misrouted();
    claims->ask_for(request.key);
    if (const std::optional<LinkKey> key = request.key.link_key()) claims->ask_for_link(*key);
  }
  return claims;
}

/// The planner would read and sort all the rows of a workspace that its statistics take for small.
void LinkTable::hold_to_indexes(Connection& connection) const {
  connection.execute("SET LOCAL enable_sort = off");
}

/// Once any workspace is large, the planner would plan anew for each call of a small one, which takes longer
/// than the read.
void LinkTable::reuse_plans(Connection& connection) const {
  connection.execute("SET LOCAL plan_cache_mode = force_generic_plan");
}

void LinkTable::add_row(Columns& rows, const Link& link, sql::RowForm form) const {
  const LinkKey key = key_of(link.domain, link.code);
  rows.add_row(
      sql::RowValues(link, form).all(), key.code, slot_of(key), target_hash(link), link.redirect_type,
      Blob{link.options.encode()},
      link.options.starts_at == LinkOptions::always ? std::nullopt : std::optional(link.options.starts_at));
}

void LinkTable::insert_rows(Connection& connection, std::span<const sql::LinkRow> rows) const {
  Columns columns;
  for (const auto& [link, form] : rows) add_row(columns, link, form);
  insert_into_links(connection, columns);
}

void LinkTable::write_links(Connection& connection, std::span<const Link> links) const {
  Columns rows;
  for (const Link& link : links) add_row(rows, link, sql::form_of(link));
  insert_into_links(connection, rows);
}

void LinkTable::insert(Connection& connection, std::span<const Link> links) const {
  if (links.empty()) return;
  write_links(connection, links);
  Columns changes;
  Columns entries;
  for (const Link& link : links) {
    changes.add(link.domain, link.version, key_of(link.domain, link.code).code, changes.size() + 1);
    if (!link.is_alias()) entries.add(link.workspace, link.creator, link.updated_at, link.id);
  }
  // An empty action means link.created, which has no record and no changes.
  static const std::string audit_sql = fmt::format(R"(
      INSERT INTO audit ({}) SELECT workspace, creator, at, '', link, 0, '', ''
      FROM {{}} AS created (workspace, creator, at, link))",
                                                   sql::audit_columns);
  if (!entries.empty()) entries.run(connection, audit_sql)->discard();
  add_to_feed(connection, changes);
}

void LinkTable::mark_archived(Connection& connection, std::span<const Link> links) const {
  Columns rows;
  for (const Link& link : links) add_row(rows, without_archived_part(link), sql::RowForm::archived);
  overwrite(connection, rows);
}

void LinkTable::replace(Connection& connection, const Link& /*before*/, const Link& after,
                        bool /*was_archived*/) const {
  Columns rows;
  add_row(rows, after, sql::form_of(after));
  overwrite(connection, rows);
}

void LinkTable::add_to_feed(Connection& connection, const Change& change) const {
  Columns changes;
  changes.add(change.key.domain, change.version, change.key.code, 1);
  add_to_feed(connection, changes);
}

void LinkTable::add_to_feed(Connection& connection, const Columns& changes) const {
  changes
      .run(connection, R"(
      INSERT INTO changes (position, domain_id, version, code_key)
      SELECT (SELECT max(position) FROM changes) + place, domain_id, version, code_key
      FROM {} AS given (domain_id, version, code_key, place))")
      ->discard();
  changes_until_trim_ -= static_cast<std::int64_t>(changes.size());
  if (changes_until_trim_ > 0) return;
  changes_until_trim_ = static_cast<std::int64_t>(feed_length_ / 100);
  connection.execute("DELETE FROM changes WHERE position <= (SELECT max(position) FROM changes) - ?",
                     feed_length_);
}

}  // namespace linnet::postgres
