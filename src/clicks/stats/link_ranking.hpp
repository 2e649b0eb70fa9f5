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

  /// What was added, in lists that add up to the same.
  std::vector<std::string> take_lists() && { return std::move(lists_); }

 private:
  std::vector<std::string> lists_;
  std::size_t unmerged_bytes_ = 0;
};

/// Looks up links' clicks in encoded LinkCounts, which it merges at the first need. It is quickest when links
/// are asked for in rising order. For one thread at a time.
class ClicksByLink {
 public:
  explicit ClicksByLink(std::vector<std::string> lists) : lists_(std::move(lists)) {}

  std::uint64_t of(LinkId link);

 private:
  static constexpr std::size_t links_in_page = 64;

  void merge();

  std::vector<std::string> lists_;
  /// The merged list is cut into pages, each of which is a LinkCounts. These are its first link, and where in
  /// `pages_` it starts.
  std::vector<std::pair<LinkId, std::size_t>> page_index_;
  std::string pages_;
  /// The page that was read last, and how far the last search in it went.
  std::vector<Share<LinkId>> page_;
  std::size_t place_ = 0;
};

}  // namespace linnet
