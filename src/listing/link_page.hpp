#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/async/fair_queue.hpp"
#include "clicks/click.hpp"
#include "links/model/link.hpp"
#include "links/model/page.hpp"

namespace linnet {

struct LinkPage : Page<Link> {
  /// On all pages, if that was asked for.
  std::optional<std::size_t> total;
  /// Writing a page out costs more than finding it, so it keeps its asker's place for as long as it lives.
  /// Let it go before asking for another.
  FairQueue::Place place;
};

/// A page that may be too long to hold as whole links.
struct LinkIds {
  std::vector<LinkId> ids;
  std::optional<std::size_t> total;
};

/// The links that have a tag in any spelling.
struct TagCount {
  /// As most of them spell it.
  std::string tag;
  std::uint64_t links = 0;
  /// Zero unless they were asked for.
  ClickTotals totals;

  bool operator==(const TagCount&) const = default;
};

enum class WithClicks : std::uint8_t { no, yes };

}  // namespace linnet
