#pragma once

// These APIs count their lists and sort them by anything, which takes a look at every link.

#include <algorithm>
#include "api/foreign/foreign_routes.hpp"

namespace linnet::api {

struct Tallied {
  Link link;
  ClickTotals totals;

  [[nodiscard]] std::uint64_t visits() const { return totals.clicks + totals.bot_clicks; }
};

Future<Result<Tallied>> tally(Core core, Link link);

/// Shows `see` each of the caller's links that a query finds. `see` must outlive the answer.
Future<Result<>> survey(Core core, Caller caller, LinkQuery query, const std::function<void(Tallied)>& see);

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

/// The same in every dialect: a link on a domain, with an alias if the domain's policy allows one.
Future<Result<Created>> create_one(Core core, const ApiCall& call, const Domain& domain, LinkRequest request);

}  // namespace linnet::api
