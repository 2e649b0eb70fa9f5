// One page out of many parts. Each part knows its rows in every order, so a page is a merge of their next
// matches.
#pragma once

#include <compare>
#include <optional>
#include <string>

#include "listing/part.hpp"

namespace linnet::listing {

/// A link's place in an order. Each order uses `number` or `text`.
struct SortKey {
  std::uint64_t number = 0;
  std::string text;
  Instant created_at;
  LinkId id{};

  /// Nothing for an empty cursor.
  static Result<std::optional<SortKey>> from_cursor(std::string_view cursor);
  [[nodiscard]] std::string as_cursor() const;

  auto operator<=>(const SortKey&) const = default;
};

/// A link that is dated after this was made while a clock was wrong.
inline Instant latest_true_date(Instant now) { return now + std::chrono::days(1); }

/// Links in the order of a list.
struct Selection {
  std::vector<LinkId> ids;
  /// Empty unless more follow.
  std::string next_cursor;
  /// On all pages, if that was asked for.
  std::optional<std::size_t> total;
};

/// Each part must have what the filter and the order need of its facts.
Result<Selection> select(const Parts& parts, const LinkFilter& filter, const PageWanted& wanted);

/// The cursor of the page that follows a link. Nothing if no part has the link.
std::optional<std::string> cursor_after(LinkId link, const Parts& parts, const LinkFilter& filter,
                                        const PageWanted& wanted);

}  // namespace linnet::listing
