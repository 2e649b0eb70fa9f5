#include "backends/sqlite/links/target_index.hpp"

#include <algorithm>

#include "backends/sqlite/links/link_table.hpp"
#include "base/crypto/crypto.hpp"

namespace linnet::sqlite {
namespace {

constexpr std::string_view insert_sql = "INSERT INTO link_targets VALUES (?, ?)";

std::int64_t hash_of(std::string_view target) { return static_cast<std::int64_t>(quick_hash(target)); }

LinkId mark_of(Connection& connection) {
  return connection.single<LinkId>("SELECT targets_indexed_through FROM store").value_or(LinkId{});
}

}  // namespace

void index_targets(Connection& connection, std::span<const Link* const> links) {
  const LinkId mark = mark_of(connection);
  for (const Link* const link : links) {
    if (!link->is_erased() && link->id <= mark)
      connection.execute(insert_sql, hash_of(link->target.text()), link->id);
  }
}

void unindex_target(Connection& connection, const Link& link) {
  connection.execute("DELETE FROM link_targets WHERE target_hash = ? AND link_id = ?",
                     hash_of(link.target.text()), link.id);
}

bool extend_target_index(Connection& connection) {
  constexpr std::size_t most_links = 5000;
  std::vector<std::pair<std::int64_t, LinkId>> entries;
  for (Query rows =
           connection.query("SELECT target, id FROM links WHERE id > ? AND target <> '' ORDER BY id LIMIT ?",
                            mark_of(connection), most_links);
       rows.next();) {
    const std::int64_t hash = hash_of(rows.read<std::string_view>());
    entries.emplace_back(hash, rows.read<LinkId>());
  }
  if (entries.empty()) return true;
  connection.execute("UPDATE store SET targets_indexed_through = ?", entries.back().second);
  std::ranges::sort(entries);
  for (const auto& [hash, id] : entries) connection.execute(insert_sql, hash, id);
  return entries.size() < most_links;
}

std::optional<Link> find_reusable(Connection& connection, const NewLink& wanted) {
  while (!extend_target_index(connection)) {
  }
  Query ids = connection.query("SELECT link_id FROM link_targets WHERE target_hash = ? ORDER BY link_id",
                               hash_of(wanted.link.target.text()));
  while (ids.next()) {
    auto link = link_with_id(connection, ids.read<LinkId>());
    if (link && can_be_reused(*link, wanted)) return link;
  }
  return std::nullopt;
}

}  // namespace linnet::sqlite
