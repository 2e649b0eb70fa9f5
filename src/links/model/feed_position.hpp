#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace linnet {

/// How far one database's change feed has come. Zero stands for its start, and for not knowing.
enum class FeedMark : std::uint64_t {};

/// A mark in the feed of each of a store's databases. A store that is not sharded has only the first.
class FeedPosition {
 public:
  FeedPosition() = default;
  explicit FeedPosition(FeedMark only) : marks_{only} {}

  /// The same mark in any number of feeds.
  static FeedPosition everywhere(FeedMark mark);
  /// Past every change.
  static FeedPosition newest() { return everywhere(FeedMark{~std::uint64_t{0}}); }
  /// Reads what `text` gives.
  static std::optional<FeedPosition> parse(std::string_view text);

  [[nodiscard]] FeedMark mark(std::size_t feed = 0) const {
    return feed < marks_.size() ? marks_[feed] : rest_;
  }
  void set(std::size_t feed, FeedMark mark);

  /// Whether it is as far as the other in every feed.
  [[nodiscard]] bool covers(const FeedPosition& other) const;
  /// The same, but for the feeds in which its own mark is not known.
  [[nodiscard]] bool may_cover(const FeedPosition& other) const;
  /// Goes on as far as it must to cover the other.
  void reach(const FeedPosition& other);

  /// The marks, with colons between them.
  [[nodiscard]] std::string text() const;

  bool operator==(const FeedPosition& other) const { return covers(other) && other.covers(*this); }

 private:
  std::vector<FeedMark> marks_;
  /// Of every further feed.
  FeedMark rest_{};
};

}  // namespace linnet
