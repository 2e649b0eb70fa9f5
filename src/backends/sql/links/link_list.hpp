// Lists of links, for every database: their filters, orders and cursors. A LinkTable adds only how its own
// indexes find a workspace, a tag and a text.
#pragma once

#include <deque>

#include "backends/sql/connection.hpp"
#include "links/model/link_query.hpp"

namespace linnet::sql {

class LinkTable;

/// The WHERE clause of a list. It has only the conditions that a query needs, so that each combination gets a
/// plan of its own.
class Conditions {
 public:
  /// Parameters are bare question marks. Texts are copied.
  template <class... Values>
  void add(std::string_view condition, const Values&... given) {
    text_.append(text_.empty() ? "" : " AND ").append(condition);
    (keep(value_of(given)), ...);
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::vector<Value>& values() const { return values_; }

 private:
  void keep(const Value& value);

  std::string text_;
  std::vector<Value> values_;
  std::deque<std::string> texts_;
};

/// The spellings under which a search's text is looked for.
struct SearchWords {
  explicit SearchWords(std::string_view text);

  /// For the code, the title and the tags.
  std::string folded;
  /// For the target, which is ASCII: as its path or its query would have the text, and as its host would.
  std::string as_in_url;
  std::string as_host;
};

/// With commas between them.
std::string id_list(const std::vector<LinkId>& ids);

/// LinkCatalog::list, inside a transaction. A cursor means the same in every database.
Result<Page<Link>> list_links(Connection& connection, const LinkTable& table, const LinkQuery& query);
/// One page out of those that several databases gave for a query.
Page<Link> merge_pages(std::vector<Page<Link>> pages, const LinkQuery& query);

}  // namespace linnet::sql
