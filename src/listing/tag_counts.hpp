#pragma once

#include <map>
#include <string>

#include "listing/chunk/chunk.hpp"
#include "listing/link_page.hpp"

namespace linnet::listing {

/// Sums up the tags of many chunks. For one thread.
class TagCounts {
 public:
  /// `totals` has one for each of the chunk's rows, or is empty.
  void add(const Chunk& chunk, const RowSet& rows, std::span<const ClickTotals> totals);
  /// In the order of the tags' keys.
  [[nodiscard]] std::vector<TagCount> all() const;

 private:
  /// By an entry's form of the tag, so that the spellings of one lie together.
  std::map<std::string, TagCount, std::less<>> by_spelling_;
};

}  // namespace linnet::listing
