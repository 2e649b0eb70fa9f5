#pragma once

// These APIs count their lists and sort them by anything, which takes a look at every link.

#include <algorithm>

#include "api/foreign/page_finder.hpp"
#include "api/native/api_call.hpp"

namespace linnet::api {

/// The caller's links that a query finds, some at a time.
class Survey {
 public:
  Survey(const UseCases& use, const CallContext& call, LinkQuery query);

  [[nodiscard]] bool has_more() const { return has_more_; }
  Future<Result<std::vector<Tallied>>> next();

 private:
  const UseCases& use_;
  const CallContext& call_;
  LinkQuery query_;
  bool has_more_ = true;
};

/// Shows `see` each of them. `see` must outlive the answer.
Future<Result<>> survey(const UseCases& use, const CallContext& call, LinkQuery query,
                        const std::function<void(Tallied)>& see);

struct SortedPage {
  std::vector<LinkId> links;
  /// Of the links on all pages.
  std::size_t total = 0;
  std::uint64_t clicks = 0;
};

/// Nothing for a link that is on no page.
using SortKeyOf = std::function<std::optional<SortKey>(const Tallied&)>;

/// `key_of` must outlive the answer.
Future<Result<SortedPage>> find_page(const UseCases& use, const CallContext& call, LinkQuery query,
                                     PageFinder::Page page, const SortKeyOf& key_of);

/// Takes up to `max_items` ids off the front, and gives their links in order, but for those that are deleted.
/// The span must outlive the answer.
Future<Result<std::vector<Tallied>>> take_links(const UseCases& use, const CallContext& call,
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
