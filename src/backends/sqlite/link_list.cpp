#include "backends/sqlite/link_list.hpp"

#include <array>
#include <limits>

#include "backends/sql/archive.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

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

/// mentions(text, folded_words). SQLite's own LIKE folds only ASCII, and has wildcards.
std::int64_t mentions(const Arguments& arguments) {
  const std::string_view text = arguments.text(0);
  return !text.empty() && contains(fold_case(text), arguments.text(1)) ? 1 : 0;
}

/// A cursor is the id of the last row that was given.
Result<std::int64_t> read_cursor(std::string_view cursor) {
  if (cursor.empty()) return std::numeric_limits<std::int64_t>::max();
  if (const auto id = parse_integer<std::int64_t>(cursor); id && *id > 0) return *id;
  return bad_cursor(cursor);
}

std::string cursor_at(LinkId id) { return std::to_string(static_cast<std::uint64_t>(id)); }

}  // namespace

std::span<const Function> list_functions() {
  static constexpr std::array<Function, 2> functions{
      {{"link_status", 6, link_status}, {"mentions", 2, mentions}}};
  return functions;
}

Result<Page<Link>> list_links(Connection& connection, const LinkQuery& query) {
  const auto before = read_cursor(query.cursor);
  if (!before) return before.error();
  constexpr std::string_view tagged =
      "(SELECT link_id FROM link_tags WHERE workspace_id = ?1 AND tag = ?2) CROSS JOIN links ON id = link_id";
  const std::string sql = fmt::format(R"(
      SELECT {0} FROM {1}
      WHERE {2} < ?3 AND workspace_id = ?1
        AND (?4 IS NULL OR domain_id = ?4)
        AND iif(?5 IS NULL, NOT is_deleted,
                link_status(ifnull(expires_at, ?6), state, is_deleted, ?7, options, clicks_spent) = ?5)
        AND (?8 = '' OR mentions(code, ?8) OR mentions(title, ?8) OR mentions(tags, ?8) OR mentions(target, ?9)
             OR (?10 <> ?9 AND mentions(target, ?10)))
      ORDER BY {2} DESC)",
                                      sql::link_columns, query.tag.empty() ? "links" : tagged,
                                      query.tag.empty() ? "id" : "link_id");
  Query rows = connection.query(
      sql, query.workspace, query.tag, *before, query.domain, query.status, Lifecycle::never, query.now,
      fold_case(query.text), to_lower(percent_encode(query.text, is_visible)), domain_to_ascii(query.text));
  Page<Link> page;
  while (page.items.size() < query.limit && rows.next())
    page.items.push_back(thaw(connection, read_link(rows)));
  if (page.items.size() == query.limit && rows.next()) page.next_cursor = cursor_at(page.items.back().id);
  return page;
}

}  // namespace linnet::sqlite
