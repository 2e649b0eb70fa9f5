#include "backends/shards/slot_rows.hpp"

#include "backends/sql/links/archive.hpp"

namespace linnet::postgres {
namespace {

constexpr std::size_t window = 1000;

/// `read` takes a row that `ask` gives, and gives its slot and its key.
template <class Key, class Ask, class Read>
std::vector<Key> walk_on(const SlotMask& slots, Walk<Key>& walk, const Ask& ask, const Read& read) {
  // Nodes' writes wait behind each part that is written.
  constexpr std::size_t enough = 500;
  constexpr int most_windows = 100;
  std::vector<Key> found;
  for (int windows = 0; windows < most_windows && found.size() < enough && !walk.is_over; ++windows) {
    std::size_t count = 0;
    for (Query rows = ask(); rows.next(); ++count) {
      auto [slot, key] = read(rows);
      const bool is_wanted = slots.at(static_cast<std::size_t>(slot)) != 0;
      walk.past = std::move(key);
      if (is_wanted) found.push_back(walk.past);
    }
    walk.is_over = count < window;
  }
  return found;
}

Columns as_rows(std::span<const LinkId> ids) {
  Columns rows;
  for (const LinkId id : ids) rows.add(id);
  return rows;
}

std::vector<LinkId> read_ids(Query rows) {
  std::vector<LinkId> ids;
  while (rows.next()) ids.push_back(rows.read<LinkId>());
  return ids;
}

}  // namespace

std::vector<LinkId> next_links(Connection& connection, const SlotMask& slots, Walk<LinkId>& walk) {
  return walk_on(
      slots, walk,
      [&] {
        return connection.query("SELECT slot, id FROM links WHERE id > ? ORDER BY id LIMIT ?", walk.past,
                                window);
      },
      [](Query& row) {
        const auto slot = row.read<Slot>();
        return std::pair(slot, row.read<LinkId>());
      });
}

std::vector<ClaimKey> next_claims(Connection& connection, const SlotMask& slots, Walk<ClaimKey>& walk) {
  // No claim has the key that a walk starts with, since no stem has the domain 0.
  static const std::string sql = fmt::format(
      "SELECT slot, {0} FROM claims WHERE ({0}) > (?, ?, ?, ?) ORDER BY {0} LIMIT ?", sql::claim_key_columns);
  const ClaimKey& past = walk.past;
  const auto ask = [&] {
    return connection.query(sql, past.kind, past.scope, Blob{past.name}, past.item, window);
  };
  return walk_on(slots, walk, ask, [](Query& row) {
    const auto slot = row.read<Slot>();
    return std::pair(slot, sql::read_claim_key(row));
  });
}

LinksById read_links(Connection& connection, std::span<const LinkId> ids) {
  LinksById links;
  if (ids.empty()) return links;
  static const std::string sql = fmt::format(
      "SELECT {} FROM links WHERE id = ANY (ARRAY(SELECT * FROM {{}} AS given))", sql::link_columns());
  for (Query rows(as_rows(ids).run(connection, sql)); rows.next();) {
    Link link = read_link(rows);
    const LinkId id = link.id;
    links.emplace(id, std::move(link));
  }
  return links;
}

void put_links(Connection& connection, const LinkTable& table, std::span<const Link> links) {
  if (links.empty()) return;
  Columns names;
  for (const Link& link : links) names.add(link.id, link.domain, table.key_of(link.domain, link.code).code);
  remove_links(connection, read_ids(Query(names.run(connection, R"(
      SELECT found.id FROM {} AS given (its_id, its_domain, its_code), LATERAL (
        SELECT id FROM links WHERE id = its_id
        UNION SELECT id FROM links WHERE domain_id = its_domain AND code_key = its_code) AS found)"))));
  table.write_links(connection, links);
}

void remove_links(Connection& connection, std::span<const LinkId> ids) {
  if (ids.empty()) return;
  const Columns rows = as_rows(ids);
  for (const LinkId id : read_ids(Query(rows.run(
           connection,
           "SELECT link_id FROM archived_links WHERE link_id = ANY (ARRAY(SELECT * FROM {} AS given))"))))
    take_from_archive(connection, id);
  rows.run(connection, "DELETE FROM links WHERE id = ANY (ARRAY(SELECT * FROM {} AS given))")->discard();
}

}  // namespace linnet::postgres
