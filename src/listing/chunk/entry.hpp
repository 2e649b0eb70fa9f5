#pragma once

#include <string>
#include <vector>

#include "links/model/link.hpp"

namespace linnet::listing {

/// Whether an index can be searched. One that cannot takes a tenth of the room.
enum class Extent : std::uint8_t { without_text, with_text };

/// What an index keeps of a link.
struct Entry {
  Entry(const Link& link, Extent extent);

  [[nodiscard]] std::size_t bytes() const;

  LinkId id;
  Instant created_at;
  Instant starts_at;
  Lifecycle lifecycle;
  DomainId domain;
  std::uint64_t earlier_clicks;
  std::uint64_t earlier_bot_clicks;
  /// With its ASCII letters in lower case.
  std::string code;
  /// Each is a tag's key, a line break, and its spelling.
  std::vector<std::string> tags;
  /// Of its destinations.
  std::vector<std::string> hosts;
  /// All that a search looks into, as `fold_for_search` gives it. The first line is the target, and the
  /// second the title. No word has a line break, so none is found across two parts.
  std::string text;
};

}  // namespace linnet::listing
