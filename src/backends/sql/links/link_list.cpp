#include "backends/sql/links/link_list.hpp"

#include <algorithm>

#include "backends/sql/links/link_table.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::sql {
namespace {

/// Lifecycle::status_at, as SQL. Both parameters are the time.
constexpr std::string_view status_sql = R"(CASE
    WHEN is_deleted = 1 THEN 'deleted' WHEN state = 3 THEN 'banned' WHEN state = 1 THEN 'disabled'
    WHEN expires_at <= ? THEN 'expired' WHEN clicks_spent >= max_clicks THEN 'exhausted'
    WHEN starts_at > ? THEN 'scheduled' WHEN state > 0 THEN 'quarantined' ELSE 'active' END)";

/// A link that is dated after this was made while a clock was wrong. It is listed as older than all others,
/// or it would head the list until its date came.
Instant latest_true_date(const LinkQuery& query) {
  return query.now == Instant() ? Instant::max() : query.now + std::chrono::days(1);
}

/// A run of links that one scan of an index gives in order.
enum class Run : std::uint8_t { all, rightly_dated, misdated };

/// The runs that make up the list, from the one that the query's cursor is in.
std::vector<Run> runs_of(const LinkQuery& query) {
  if (query.order != LinkOrder::newest && query.order != LinkOrder::oldest) return {Run::all};
  std::vector<Run> runs{Run::rightly_dated, Run::misdated};
  if (query.order == LinkOrder::oldest) std::ranges::reverse(runs);
  if (const auto time = parse_integer<std::int64_t>(cut(query.cursor, '.').after)) {
    const bool is_misdated = Instant(Milliseconds(*time)) > latest_true_date(query);
    if (is_misdated == (runs.back() == Run::misdated)) runs.erase(runs.begin());
  }
  return runs;
}

/// A cursor is the id of a page's last link, a dot, and what else that link was sorted by.
std::string cursor_at(const Link& last, LinkOrder order) {
  return fmt::format("{}.{}", static_cast<std::uint64_t>(last.id),
                     order == LinkOrder::code ? last.code.text()
                                              : std::to_string(last.created_at.time_since_epoch().count()));
}

/// Keeps the links that come after the cursor, and gives the terms to sort by.
Result<std::string> start_at(std::string_view cursor, LinkOrder order, const LinkTable& table,
                             Conditions& where) {
  if (order == LinkOrder::earlier_clicks) {
    where.add("earlier_clicks > 0");
    return "earlier_clicks DESC, id";
  }
  const auto [digits, key] = cut(cursor, '.');
  const std::int64_t id = parse_integer<std::int64_t>(digits).value_or(0);
  if (!cursor.empty() && id <= 0) return bad_cursor(cursor);
  if (order == LinkOrder::code) {
    std::string terms = table.in_ascii_lower_case("code") + ", id";
    if (id > 0) where.add(fmt::format("({}) > (?, ?)", terms), to_lower(key), id);
    return terms;
  }
  const bool is_newest = order == LinkOrder::newest;
  if (id > 0) {
    const auto time = parse_integer<std::int64_t>(key);
    if (!time) return bad_cursor(cursor);
    where.add(fmt::format("(created_at, id) {} (?, {})", is_newest ? '<' : '>', table.id_parameter()), time,
              id);
  }
  return is_newest ? "created_at DESC, id DESC" : "created_at, id";
}

/// The same order as the runs and those terms give.
bool comes_before(const LinkQuery& query, const Link& a, const Link& b) {
  const auto age = [latest = latest_true_date(query)](const Link& link) {
    return std::tuple(link.created_at <= latest, link.created_at, link.id);
  };
  switch (query.order) {
    case LinkOrder::newest: return age(a) > age(b);
    case LinkOrder::oldest: return age(a) < age(b);
    case LinkOrder::code:
      return std::pair(to_lower(a.code.text()), a.id) < std::pair(to_lower(b.code.text()), b.id);
    case LinkOrder::earlier_clicks: break;
  }
  return std::tie(b.options.earlier.clicks, a.id) < std::tie(a.options.earlier.clicks, b.id);
}

/// The next `count` rows after a cursor that may have the query's status. SQL does not know the block lists.
Result<Query> select_rows(Connection& connection, const LinkTable& table, const LinkQuery& query, Run run,
                          std::string_view cursor, std::size_t count) {
  Conditions where;
  table.add_filters(connection, query, where);
  TRY_ASSIGN(const std::string terms, start_at(cursor, query.order, table, where));
  // A cursor is a tighter bound on the side that the scan starts from, and a second one there misleads
  // SQLite.
  const bool is_bounded_by_cursor =
      !cursor.empty() && (run == Run::rightly_dated) == (query.order == LinkOrder::newest);
  if (run != Run::all && !is_bounded_by_cursor)
    where.add(run == Run::misdated ? "created_at > ?" : "created_at <= ?", latest_true_date(query));
  if (query.domain) where.add("+domain_id = ?", query.domain);
  if (!query.status || (query.status == LinkStatus::banned && query.is_blocked)) {
    where.add("is_deleted = 0");
  } else {
    where.add(fmt::format("{} = ?", status_sql), query.now, query.now, name_of(*query.status));
  }
  std::vector<Value> values = where.values();
  values.push_back(value_of(count));
  return Query(connection.run(
      fmt::format("SELECT {} FROM links WHERE {} ORDER BY {} LIMIT ?", link_columns(), where.text(), terms),
      values));
}

/// Adds a run's links to the page, from after the cursor. True if the page is full and a link is left over.
Result<bool> fill_page(Connection& connection, const LinkTable& table, const LinkQuery& query, Run run,
                       std::string cursor, std::vector<Link>& page) {
  constexpr std::size_t rows_in_later_round = 5000;
  // One round fills the page, and shows whether there is more, unless the block lists take links out of it.
  for (std::size_t wanted = query.limit - page.size() + 1;; wanted = rows_in_later_round) {
    TRY_ASSIGN(Query rows, select_rows(connection, table, query, run, cursor, wanted));
    std::size_t seen = 0;
    while (rows.next()) {
      Link link = read_link(rows);
      if (++seen == wanted) cursor = cursor_at(link, query.order);
      if (query.status && query.is_blocked && shown_status(link, query.now, query.is_blocked) != query.status)
        continue;
      if (page.size() == query.limit) return true;
      page.push_back(std::move(link));
    }
    if (seen < wanted) return false;
  }
}

}  // namespace

void Conditions::keep(const Value& value) {
  const auto* const text = std::get_if<std::string_view>(&value);
  values_.push_back(text == nullptr ? value : std::string_view(texts_.emplace_back(*text)));
}

SearchWords::SearchWords(std::string_view text)
    : folded(fold_case(text)),
      as_in_url(to_lower(percent_encode(text, is_visible))),
      as_host(domain_to_ascii(text).value_or(as_in_url)) {}

std::string id_list(const std::vector<LinkId>& ids) {
  std::string text;
  for (const LinkId id : ids)
    text += fmt::format("{}{}", text.empty() ? "" : ",", static_cast<std::uint64_t>(id));
  return text;
}

Result<Page<Link>> list_links(Connection& connection, const LinkTable& table, const LinkQuery& query) {
  TRY(table.check_share(connection));
  Page<Link> page;
  std::string cursor = query.cursor;
  for (const Run run : runs_of(query)) {
    TRY_ASSIGN(const bool has_more,
               fill_page(connection, table, query, run, std::exchange(cursor, ""), page.items));
    if (!has_more) continue;
    page.next_cursor = cursor_at(page.items.back(), query.order);
    break;
  }
  return page;
}

Page<Link> merge_pages(std::vector<Page<Link>> pages, const LinkQuery& query) {
  Page<Link> merged;
  bool has_more = false;
  for (Page<Link>& page : pages) {
    has_more = has_more || !page.next_cursor.empty();
    std::ranges::move(page.items, std::back_inserter(merged.items));
  }
  std::ranges::sort(merged.items, std::bind_front(comes_before, std::cref(query)));
  if (merged.items.size() > query.limit) {
    has_more = true;
    merged.items.resize(query.limit);
  }
  if (has_more) merged.next_cursor = cursor_at(merged.items.back(), query.order);
  return merged;
}

}  // namespace linnet::sql
