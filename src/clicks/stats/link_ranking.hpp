#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/bytes/varint.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// Encodes a list of links' click counts, in about two bytes for each link. docs/reference/storage.md has the
/// format. For one thread.
class LinkCounts {
 public:
  /// Links must come in rising order, and one may come several times in a row.
  void add(LinkId link, std::uint64_t clicks) {
    if (link != link_) flush();
    link_ = link;
    clicks_ += clicks;
  }

  std::string_view bytes() {
    flush();
    return out_.bytes();
  }

 private:
  void flush() {
    if (clicks_ == 0) return;
    out_.write(static_cast<std::uint64_t>(link_) -
               static_cast<std::uint64_t>(std::exchange(written_, link_)));
    out_.write(std::exchange(clicks_, 0));
  }

  VarintWriter out_;
  LinkId written_{};
  LinkId link_{};
  std::uint64_t clicks_ = 0;
};

/// Finds the most clicked links in any number of encoded LinkCounts, exactly. For one thread.
class LinkRanking {
 public:
  void add(std::string_view link_counts);

  /// The most clicked links first, with ties going to the lower id. `among`, if given, lists the links to
  /// consider in rising order.
  [[nodiscard]] std::vector<Share<LinkId>> top(std::size_t limit,
                                               const std::optional<std::vector<LinkId>>& among) const;

 private:
  std::vector<std::string> lists_;
  std::size_t unmerged_bytes_ = 0;
};

}  // namespace linnet
