#pragma once

// These APIs give lists of any length in one answer.

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "api/native/api_call.hpp"

namespace linnet::api {

/// Takes up to `max_items` ids off the front, and gives their links in order, but for those that are deleted.
/// The span must outlive the answer.
Future<Result<TalliedPage>> take_links(const UseCases& use, const CallContext& call,
                                       std::span<const LinkId>& ids);

/// Keeps the first so many, in some order, of all that it is given.
template <class Item>
class Selection {
 public:
  using Order = std::function<bool(const Item&, const Item&)>;

  Selection(std::size_t count, Order comes_first) : count_(count), comes_first_(std::move(comes_first)) {}

  void add(Item item) {
    ++seen_;
    items_.push_back(std::move(item));
    if (items_.size() > (2 * count_) + max_items) trim();
  }

  [[nodiscard]] std::size_t seen() const { return seen_; }

  /// In order.
  const std::vector<Item>& items() {
    trim();
    return items_;
  }

 private:
  void trim() {
    std::ranges::sort(items_, comes_first_);
    while (items_.size() > count_) items_.pop_back();
  }

  std::size_t count_;
  Order comes_first_;
  std::size_t seen_ = 0;
  std::vector<Item> items_;
};

}  // namespace linnet::api
