#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/text/unicode.hpp"

namespace linnet {

/// Part of a list. `next_cursor` is empty on the last page.
template <class Item>
struct Page {
  std::vector<Item> items;
  std::string next_cursor;
};

/// The first `limit` of some items that have ids. If there are more, the cursor is the last one's id.
template <class Item>
Page<Item> first_of(std::vector<Item> items, std::size_t limit) {
  if (items.size() <= limit) return {std::move(items), ""};
  items.resize(limit);
  std::string cursor = std::to_string(items.back().id);
  return {std::move(items), std::move(cursor)};
}

template <class Item>
std::vector<const Item*> addresses_of(const std::vector<Item>& items) {
  std::vector<const Item*> addresses;
  addresses.reserve(items.size());
  for (const Item& item : items) addresses.push_back(&item);
  return addresses;
}

inline Error bad_cursor(std::string_view cursor) {
  return invalid("The cursor {} is not one that a list gave. Pass \"next_cursor\" on unchanged.",
                 quote(cursor));
}

}  // namespace linnet
