#include "backends/postgres/link_list.hpp"

#include "backends/sql/archive.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace linnet::postgres {
namespace {

/// As Lifecycle::status_at decides it.
constexpr std::string_view status_at = R"(CASE
    WHEN is_deleted = 1 THEN 'deleted' WHEN state = 3 THEN 'banned' WHEN state = 1 THEN 'disabled'
    WHEN expires_at <= ? THEN 'expired' WHEN clicks_spent >= max_clicks THEN 'exhausted'
    WHEN starts_at > ? THEN 'scheduled' WHEN state > 0 THEN 'quarantined' ELSE 'active' END)";

/// Only the conditions that a query has, so that each combination gets a plan of its own.
struct Conditions {
  template <class... Values>
  void add(std::string_view condition, const Values&... given) {
    text += fmt::format("{}{}", text.empty() ? "" : " AND ", condition);
    (values.push_back(sql::value_of(given)), ...);
  }

  std::string text;
  std::vector<sql::Value> values;
};

}  // namespace

/// A cursor is the time and the id of the last link that was given.
Result<Page<Link>> list_links(Connection& connection, const LinkQuery& query) {
  Conditions where;
  where.add("workspace_id = ?", query.workspace);
  if (!query.cursor.empty()) {
    const auto time = parse_integer<std::int64_t>(cut(query.cursor, '.').before);
    const auto id = parse_integer<std::int64_t>(cut(query.cursor, '.').after);
    if (!time || !id) return bad_cursor(query.cursor);
    where.add("(created_at, id) < (?, ?)", time, id);
  }
  if (query.domain) where.add("+domain_id = ?", query.domain);
  if (!query.tag.empty())
    where.add("id IN (SELECT link_id FROM link_tags WHERE workspace_id = ?1 AND tag = ?)", query.tag);
  if (query.status) {
    where.add(fmt::format("{} = ?", status_at), query.now, query.now, name_of(*query.status));
  } else {
    where.add("is_deleted = 0");
  }
  const std::string words = fold_case(query.text);
  const std::string encoded = to_lower(percent_encode(query.text, is_visible));
  const std::string host = domain_to_ascii(query.text).value_or(encoded);
  if (!query.text.empty())
    where.add("(strpos(words, ?) > 0 OR strpos(lower(target), ?) > 0 OR strpos(lower(target), ?) > 0)", words,
              encoded, host);

  // Whether a tag is rare decides the best plan.
  connection.execute("SET LOCAL plan_cache_mode = force_custom_plan");
  where.values.push_back(sql::value_of(query.limit + 1));
  Query rows(
      connection.run(fmt::format("SELECT {} FROM links WHERE {} ORDER BY created_at DESC, id DESC LIMIT ?",
                                 sql::link_columns, where.text),
                     where.values));
  Page<Link> page;
  while (page.items.size() < query.limit && rows.next())
    page.items.push_back(thaw(connection, read_link(rows)));
  if (page.items.size() == query.limit && rows.next()) {
    const Link& last = page.items.back();
    page.next_cursor =
        fmt::format("{}.{}", last.created_at.time_since_epoch().count(), static_cast<std::uint64_t>(last.id));
  }
  return page;
}

}  // namespace linnet::postgres
