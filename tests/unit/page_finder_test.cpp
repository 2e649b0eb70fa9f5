#include "api/foreign/page_finder.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace linnet::test {
namespace {

using api::PageFinder;
using api::SortKey;

std::vector<LinkId> page_by_sorting(std::vector<SortKey> keys, const PageFinder::Page& page) {
  std::ranges::sort(keys);
  if (page.is_descending) std::ranges::reverse(keys);
  std::vector<LinkId> ids;
  for (std::size_t i = page.first; i < std::min(page.first + page.size, keys.size()); ++i)
    ids.push_back(keys[i].id);
  return ids;
}

TEST(PageFinder, FindsThePageThatASortWouldAtAnyDepth) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 150; ++round) {
    std::vector<SortKey> keys(random() % 3000);
    const std::uint64_t values = 1 + random() % 500;
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = {static_cast<std::int64_t>(random() % values), std::to_string(random() % 3), LinkId{i + 1}};
    const PageFinder::Page page{random() % (keys.size() + 20), 1 + random() % 30, round % 2 == 0};

    PageFinder finder(page, 20);
    std::optional<std::vector<LinkId>> found;
    for (int pass = 0; pass < 20 && !found; ++pass) {
      for (const SortKey& key : keys) finder.add(key);
      found = finder.end_pass();
    }
    ASSERT_EQ(found, page_by_sorting(keys, page)) << round;
    ASSERT_EQ(finder.total(), keys.size()) << round;
  }
}

}  // namespace
}  // namespace linnet::test
