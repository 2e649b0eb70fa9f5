#include "backends/postgres/links/link_list.hpp"

#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/list_cursor.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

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

/// Gives the terms to sort by.
Result<std::string_view> start_at_cursor(const LinkQuery& query, Conditions& where) {
  if (query.order == LinkOrder::earlier_clicks) {
    where.add("earlier_clicks > 0");
    return "earlier_clicks DESC, id";
  }
  const bool is_newest = query.order == LinkOrder::newest;
  const auto cursor = query.cursor.empty() ? sql::ListCursor() : sql::ListCursor::parse(query.cursor);
  if (!cursor) return cursor.error();
  if (query.order == LinkOrder::code) {
    if (cursor->id > 0)
      where.add(R"((lower(code COLLATE "C"), id) > (lower(? COLLATE "C"), ?))", cursor->key, cursor->id);
    return R"(lower(code COLLATE "C"), id)";
  }
  if (cursor->id > 0) {
    const auto time = parse_integer<std::int64_t>(cursor->key);
    if (!time) return bad_cursor(query.cursor);
    where.add(is_newest ? "(created_at, id) < (?, ?)" : "(created_at, id) > (?, ?)", time, cursor->id);
  }
  return is_newest ? "created_at DESC, id DESC" : "created_at, id";
}

/// The same order as those terms give.
bool comes_before(LinkOrder order, const Link& a, const Link& b) {
  switch (order) {
    case LinkOrder::newest: return std::tie(a.created_at, a.id) > std::tie(b.created_at, b.id);
    case LinkOrder::oldest: return std::tie(a.created_at, a.id) < std::tie(b.created_at, b.id);
    case LinkOrder::code:
      return std::pair(to_lower(a.code.text()), a.id) < std::pair(to_lower(b.code.text()), b.id);
    case LinkOrder::earlier_clicks: break;
  }
  return std::tie(b.options.earlier.clicks, a.id) < std::tie(a.options.earlier.clicks, b.id);
}

std::string cursor_at(const Link& last, LinkOrder order) {
  return sql::ListCursor::at(last, order == LinkOrder::code
                                       ? last.code.text()
                                       : std::to_string(last.created_at.time_since_epoch().count()));
}

}  // namespace

Result<Page<Link>> list_links(Connection& connection, const LinkTable& table, const LinkQuery& query) {
  if (const Result<> checked = table.check_share(connection); !checked) return checked.error();
  Conditions where;
  where.add("workspace_id = ?", query.workspace);
  where.add(fmt::format("{} <> 0", table.held()));
  const auto order = start_at_cursor(query, where);
  if (!order) return order.error();
  const std::string among = sql::id_list(query.among);
  if (!among.empty()) where.add("id = ANY(string_to_array(?, ',')::bigint[])", among);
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
  if (host != encoded) {
    where.add("(strpos(words, ?) > 0 OR strpos(lower(target), ?) > 0 OR strpos(lower(target), ?) > 0)", words,
              encoded, host);
  } else if (!query.text.empty()) {
    where.add("(strpos(words, ?) > 0 OR strpos(lower(target), ?) > 0)", words, encoded);
  }

  // Whether a tag is rare decides the best plan.
  connection.execute("SET LOCAL plan_cache_mode = force_custom_plan");
  where.values.push_back(sql::value_of(query.limit + 1));
  Query rows(connection.run(
      fmt::format("SELECT {} FROM links WHERE {} ORDER BY {} LIMIT ?", sql::link_columns, where.text, *order),
      where.values));
  Page<Link> page;
  while (page.items.size() < query.limit && rows.next())
    page.items.push_back(unarchive(connection, read_link(rows)));
  if (page.items.size() == query.limit && rows.next())
    page.next_cursor = cursor_at(page.items.back(), query.order);
  return page;
}

Page<Link> merge_pages(std::vector<Page<Link>> pages, const LinkQuery& query) {
  Page<Link> merged;
  bool has_more = false;
  for (Page<Link>& page : pages) {
    has_more = has_more || !page.next_cursor.empty();
    std::ranges::move(page.items, std::back_inserter(merged.items));
  }
  std::ranges::sort(merged.items, std::bind_front(comes_before, query.order));
  if (merged.items.size() > query.limit) {
    has_more = true;
    merged.items.erase(merged.items.begin() + static_cast<std::ptrdiff_t>(query.limit), merged.items.end());
  }
  if (has_more) merged.next_cursor = cursor_at(merged.items.back(), query.order);
  return merged;
}

}  // namespace linnet::postgres
