#pragma once

#include "base/text/text.hpp"
#include "links/store/link_store.hpp"

namespace linnet::sql {

/// Where a list's last page ended: a link's id, and after a dot what else it was sorted by.
struct ListCursor {
  std::int64_t id = 0;
  std::string_view key;

  static Result<ListCursor> parse(std::string_view text) {
    const auto [digits, key] = cut(text, '.');
    const std::int64_t id = parse_integer<std::int64_t>(digits).value_or(0);
    if (id <= 0) return bad_cursor(text);
    return ListCursor{id, key};
  }

  static std::string at(const Link& link, std::string_view key) {
    return fmt::format("{}{}{}", static_cast<std::uint64_t>(link.id), key.empty() ? "" : ".", key);
  }
};

/// With commas between them.
inline std::string id_list(const std::vector<LinkId>& ids) {
  std::string text;
  for (const LinkId id : ids)
    text += fmt::format("{}{}", text.empty() ? "" : ",", static_cast<std::uint64_t>(id));
  return text;
}

}  // namespace linnet::sql
