#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "links/model/ids.hpp"

namespace linnet::api {

/// What a link is sorted by.
struct SortKey {
  std::int64_t number = 0;
  std::string text;
  LinkId id{};

  auto operator<=>(const SortKey&) const = default;
};

/// Finds one page of keys that come in any order, in memory that depends neither on their number nor on the
/// page's.
///
/// A pass keeps the first keys from a floor on, and a random sample of the rest. If the page lies beyond
/// those that it kept, the sample gives a floor just before the page, for another pass. A million keys take
/// two passes as a rule.
class PageFinder {
 public:
  struct Page {
    /// How many keys come before it.
    std::size_t first = 0;
    std::size_t size = 0;
    bool is_descending = false;
  };

  /// A pass finds a page that starts up to `reach` keys past its floor.
  explicit PageFinder(const Page& page, std::size_t reach = 20'000) : page_(page), reach_(reach) {}

  void add(SortKey key);
  /// Gives the page's links in order, or nothing if all keys must be added once more.
  std::optional<std::vector<LinkId>> end_pass();
  /// In the last pass that ended.
  [[nodiscard]] std::size_t total() const { return total_; }

 private:
  struct Pass {
    std::size_t seen = 0;
    std::size_t below_floor = 0;
    /// From the floor up to the ceiling. The sample is of those.
    std::size_t within = 0;
    std::vector<SortKey> kept;
    std::vector<SortKey> sample;
  };

  [[nodiscard]] bool comes_before(const SortKey& a, const SortKey& b) const {
    return page_.is_descending ? b < a : a < b;
  }
  [[nodiscard]] std::size_t most_kept() const { return std::min(page_.first, reach_) + page_.size; }
  void trim(std::vector<SortKey>& keys) const;
  void narrow(Pass& pass, std::size_t offset);

  Page page_;
  std::size_t reach_;
  std::optional<SortKey> floor_;
  std::optional<SortKey> ceiling_;
  Pass pass_;
  std::size_t total_ = 0;
  std::mt19937_64 chance_;
};

}  // namespace linnet::api
