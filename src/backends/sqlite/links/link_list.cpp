#include "backends/sqlite/links/link_list.hpp"

#include <array>

#include "backends/sql/links/archive.hpp"
#include "backends/sql/links/list_cursor.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::sqlite {
namespace {

/// link_status(expires_at, state, is_deleted, now, options, clicks_spent)
std::int64_t link_status(const Arguments& arguments) {
  const OptionsView options(arguments.text(4));
  const Lifecycle lifecycle{
      Instant(Milliseconds(arguments.integer(0))), static_cast<LinkState>(arguments.integer(1)),
      arguments.integer(2) != 0,
      options.max_clicks > 0 && std::cmp_greater_equal(arguments.integer(5), options.max_clicks)};
  return static_cast<std::int64_t>(
      lifecycle.status_at(Instant(Milliseconds(arguments.integer(3))), options.starts_at));
}

/// earlier_clicks(options)
std::int64_t earlier_clicks(const Arguments& arguments) {
  return static_cast<std::int64_t>(OptionsView(arguments.text(0)).earlier.clicks);
}

/// A search runs this on every row, so ASCII is folded into memory that is used again.
bool has_words(std::string_view text, std::string_view folded_words) {
  if (text.empty()) return false;
  thread_local std::string lower;
  lower.resize(text.size());
  char* const out = lower.data();
  char seen = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    seen = static_cast<char>(seen | text[i]);
    out[i] = to_lower(text[i]);
  }
  return is_ascii(seen) ? contains(lower, folded_words) : contains(fold_case(text), folded_words);
}

/// mentions(code, title, tags, target, folded_words, as_in_url, as_host). SQLite's own LIKE folds only ASCII,
/// and has wildcards.
std::int64_t mentions(const Arguments& arguments) {
  const std::string_view words = arguments.text(4);
  const std::string_view target = arguments.text(3);
  const std::string_view as_in_url = arguments.text(5);
  const std::string_view as_host = arguments.text(6);
  const bool is_found = has_words(target, as_in_url) ||
                        (as_host != as_in_url && has_words(target, as_host)) ||
                        has_words(arguments.text(0), words) || has_words(arguments.text(1), words) ||
                        has_words(arguments.text(2), words);
  return is_found ? 1 : 0;
}

/// In these, {0} is the column of ids, ?3 the cursor's id and ?11 its key.
struct Ordering {
  std::string_view condition;
  std::string_view terms;
};

Ordering ordering_of(LinkOrder order) {
  switch (order) {
    case LinkOrder::newest: return {"{0} < ifnull(?3, 1 << 62)", "{0} DESC"};
    case LinkOrder::oldest: return {"{0} > ifnull(?3, 0)", "{0}"};
    case LinkOrder::code:
      return {"(code COLLATE NOCASE, {0}) > (?11, ifnull(?3, 0))", "code COLLATE NOCASE, {0}"};
    case LinkOrder::earlier_clicks: break;
  }
  return {"length(options) > 0 AND earlier_clicks(options) > 0", "earlier_clicks(options) DESC, {0}"};
}

}  // namespace

std::span<const Function> list_functions() {
  static constexpr std::array<Function, 3> functions{
      {{"link_status", 6, link_status}, {"mentions", 7, mentions}, {"earlier_clicks", 1, earlier_clicks}}};
  return functions;
}

Result<Page<Link>> list_links(Connection& connection, const LinkQuery& query) {
  const auto cursor = query.cursor.empty() ? sql::ListCursor() : sql::ListCursor::parse(query.cursor);
  if (!cursor) return cursor.error();
  constexpr std::string_view tagged =
      "(SELECT link_id FROM link_tags WHERE workspace_id = ?1 AND tag = ?2) CROSS JOIN links ON id = link_id";
  const std::string_view id = query.tag.empty() ? "id" : "link_id";
  const auto [condition, terms] = ordering_of(query.order);
  const std::string sql = fmt::format(
      R"(
      SELECT {} FROM {}
      WHERE {} AND workspace_id = ?1 {}
        AND (?4 IS NULL OR domain_id = ?4)
        AND iif(?5 IS NULL, NOT is_deleted,
                link_status(ifnull(expires_at, ?6), state, is_deleted, ?7, options, clicks_spent) = ?5)
        AND (?8 = '' OR mentions(code, title, tags, target, ?8, ?9, ?10))
      ORDER BY {} LIMIT ?13)",
      sql::link_columns, query.tag.empty() ? "links" : tagged, fmt::format(fmt::runtime(condition), id),
      query.among.empty() ? "" : "AND id IN (SELECT value FROM json_each(?12))",
      fmt::format(fmt::runtime(terms), id));
  const std::string encoded = to_lower(percent_encode(query.text, is_visible));
  Query rows = connection.query(sql, query.workspace, query.tag,
                                cursor->id > 0 ? std::optional(cursor->id) : std::nullopt, query.domain,
                                query.status, Lifecycle::never, query.now, fold_case(query.text), encoded,
                                domain_to_ascii(query.text).value_or(encoded), std::string(cursor->key),
                                '[' + sql::id_list(query.among) + ']', query.limit + 1);
  Page<Link> page;
  while (page.items.size() < query.limit && rows.next())
    page.items.push_back(unarchive(connection, read_link(rows)));
  if (page.items.size() == query.limit && rows.next()) {
    const Link& last = page.items.back();
    page.next_cursor = sql::ListCursor::at(last, query.order == LinkOrder::code ? last.code.text() : "");
  }
  return page;
}

}  // namespace linnet::sqlite
