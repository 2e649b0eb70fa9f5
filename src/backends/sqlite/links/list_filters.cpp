#include "backends/sqlite/links/list_filters.hpp"

#include "backends/sqlite/links/link_table.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::sqlite {
namespace {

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

/// A tag's few links are quickest found by the tag and then sorted. Where it has many, it is quicker to go
/// through the workspace's links in order.
bool has_few_links(Connection& connection, const LinkQuery& query) {
  constexpr std::size_t few = 20'000;
  return !connection.single<int>(
      "SELECT 1 FROM link_tags WHERE workspace_id = ? AND tag = ? LIMIT 1 OFFSET ?", query.workspace,
      query.tag, few);
}

}  // namespace

std::span<const Function> list_functions() {
  static constexpr std::array<Function, 1> functions{{{"mentions", 7, mentions}}};
  return functions;
}

void LinkTable::add_filters(Connection& connection, const LinkQuery& query, sql::Conditions& where) const {
  const bool goes_by_tag = !query.tag.empty() && query.among.empty() && has_few_links(connection, query);
  // The + keeps the workspace's index from being chosen over the ids.
  where.add(goes_by_tag || !query.among.empty() ? "+workspace_id = ?" : "workspace_id = ?", query.workspace);
  if (!query.among.empty())
    where.add("id IN (SELECT value FROM json_each(?))", '[' + sql::id_list(query.among) + ']');
  if (!query.tag.empty()) {
    where.add(goes_by_tag
                  ? "id IN (SELECT link_id FROM link_tags WHERE workspace_id = ? AND tag = ?)"
                  : "EXISTS (SELECT 1 FROM link_tags WHERE workspace_id = ? AND tag = ? AND link_id = id)",
              query.workspace, query.tag);
  }
  if (query.text.empty()) return;
  const sql::SearchWords words(query.text);
  where.add("mentions(code, title, tags, target, ?, ?, ?)", words.folded, words.as_in_url, words.as_host);
}

}  // namespace linnet::sqlite
