#pragma once

#include "base/system/clock.hpp"
#include "base/text/text.hpp"
#include "links/model/page.hpp"

namespace linnet {

/// A position in a list of raw clicks, newest first: the time of the last click returned, and how many
/// clicks of that millisecond have been returned.
struct RawCursor {
  Instant at = Instant::max();
  std::size_t given = 0;

  [[nodiscard]] std::string text() const {
    return fmt::format("{}.{}", at.time_since_epoch().count(), given);
  }

  static Result<RawCursor> parse(std::string_view text) {
    if (text.empty()) return RawCursor();
    const auto time = parse_integer<std::int64_t>(cut(text, '.').before);
    const auto given = parse_integer<std::uint32_t>(cut(text, '.').after);
    if (!time || !given) return bad_cursor(text);
    return RawCursor{Instant(Milliseconds(*time)), *given};
  }
};

}  // namespace linnet
