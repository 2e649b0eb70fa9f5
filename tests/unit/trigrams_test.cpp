#include "listing/chunk/trigrams.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "base/text/text.hpp"

namespace linnet::test {
namespace {

/// Texts with common words, words that few have, and random letters.
class Trigrams : public testing::TestWithParam<std::size_t> {
 protected:
  void SetUp() override {
    while (texts.size() < GetParam()) {
      std::string& text = texts.emplace_back(chance() % 2 == 0 ? "example/source=social&campaign=summer/"
                                                               : "source=mail&campaign=winter/");
      text += "word" + std::to_string(chance() % 200);
      for (int i = 0; i < 12; ++i) text += static_cast<char>('a' + chance() % 26);
    }
    const std::vector<std::string_view> views(texts.begin(), texts.end());
    filter = listing::make_trigram_filter(views, seed);
  }

  [[nodiscard]] listing::RowSet may_have(std::string_view word) const {
    const auto read = [&](std::size_t offset, std::span<std::byte> room) {
      ASSERT_LE(offset + room.size(), filter.bytes.size());
      std::memcpy(room.data(), &filter.bytes[offset], room.size());
    };
    return listing::TrigramReader{texts.size(), seed, filter.common, filter.frequent, read}.may_have(word);
  }

  std::mt19937_64 chance{3};
  std::uint64_t seed = chance();
  std::vector<std::string> texts;
  listing::TrigramFilter filter;
};

TEST_P(Trigrams, RulesOutNoRowThatHasTheWord) {
  for (int i = 0; i < 300; ++i) {
    const std::string& text = texts[chance() % texts.size()];
    const std::string word = text.substr(chance() % text.size(), 1 + chance() % 12);
    const listing::RowSet rows = may_have(word);
    for (std::size_t row = 0; row < texts.size(); ++row)
      ASSERT_TRUE(rows.has(row) || !contains(texts[row], word)) << word;
  }
}

TEST_P(Trigrams, RulesOutNoRowForAnyTrigramOrForItsWholeText) {
  for (std::size_t row = 0; row < std::min<std::size_t>(texts.size(), 70); ++row) {
    const std::string& text = texts[row];
    ASSERT_TRUE(may_have(text).has(row)) << text;
    for (std::size_t at = 0; at + 3 <= text.size(); ++at)
      ASSERT_TRUE(may_have(text.substr(at, 3)).has(row)) << text.substr(at, 3);
  }
}

TEST_P(Trigrams, RulesOutNearlyAllForAWordThatIsNowhere) {
  for (const std::string_view word : {"z!7", "elephant!", "source=summer", "campl", "xsource"})
    EXPECT_LE(may_have(word).count(), 16 + texts.size() / 100) << word;
}

INSTANTIATE_TEST_SUITE_P(Rows, Trigrams, testing::Values(1, 24, 70, 500, 3000));

}  // namespace
}  // namespace linnet::test
