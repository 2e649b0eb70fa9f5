#include <gtest/gtest.h>

#include <random>
#include <set>

#include "links/codes/counter_codes.hpp"
#include "links/codes/reserved_codes.hpp"
#include "links/codes/stems.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

constexpr SipKey some_key{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

TEST(Permutation, IsABijectionAtEverySmallSize) {
  for (const std::uint64_t size : {1, 2, 3, 62, 255, 256, 257, 3844, 4096, 36 * 36 * 36, 62 * 62 * 62}) {
    const Permutation permutation(some_key, size);
    std::vector<bool> seen(size);
    for (std::uint64_t number = 0; number < size; ++number) {
      const std::uint64_t image = permutation.forward(number);
      ASSERT_TRUE(image < size && !seen[image] && permutation.backward(image) == number)
          << number << " of " << size;
      seen[image] = true;
    }
  }
}

// Stored links are found through these values, so they can never change.
TEST(CounterCodes, KeepTheirValues) {
  EXPECT_EQ(siphash(some_key, 0x0706050403020100), 0x93f5f5799a932462);
  EXPECT_EQ(CounterCodes({{}, some_key}).code_of(LinkId{1}).text(), "pOhr513");
  EXPECT_EQ(CounterCodes({{.alphabet = Alphabet::base58}, some_key}).code_of(LinkId{2}).text(), "Nbx4pFx");
  EXPECT_EQ(
      CounterCodes({{.length = 10, .letter_case = LetterCase::ignored}, some_key}).code_of(LinkId{3}).text(),
      "imu4ol2iey");
}

TEST(CounterCodes, DecryptToTheirIdsInEveryFormat) {
  std::mt19937_64 random(1);
  for (const CodeFormat format :
       {CodeFormat{}, {.alphabet = Alphabet::base58}, {.length = 10}, {.letter_case = LetterCase::ignored}}) {
    const CounterCodes codes({format, some_key});
    for (int i = 0; i < 1000; ++i) {
      const LinkId id{random() % 70'000'000'000};
      const std::string code = codes.code_of(id).text();
      ASSERT_TRUE(code.size() == format.length && codes.id_of(code) == id) << code;
    }
  }
}

TEST(CounterCodes, GiveNoHintOfTheirNeighbours) {
  const CounterCodes codes({{}, some_key});
  std::set<std::string> starts;
  for (std::uint64_t id = 1; id <= 100; ++id) starts.insert(codes.code_of(LinkId{id}).text().substr(0, 4));
  EXPECT_EQ(starts.size(), 100);
  EXPECT_NE(codes.code_of(LinkId{1}), CounterCodes({{}, {}}).code_of(LinkId{1}));
}

TEST(CounterCodes, EachLapHasEveryCodeInAnOrderOfItsOwn) {
  const CounterCodes codes({{.length = 2}, some_key});
  std::set<std::string> second_lap;
  std::size_t in_the_same_place = 0;
  for (std::uint64_t id = 0; id < codes.count(); ++id) {
    const Code code = codes.code_of(LinkId{codes.count() + id});
    second_lap.insert(code.text());
    in_the_same_place += code == codes.code_of(LinkId{id}) ? 1 : 0;
  }
  EXPECT_EQ(second_lap.size(), 62 * 62);
  EXPECT_LT(in_the_same_place, 10);
}

TEST(CounterCodes, ARollbackStepPassesYearsOfLinksAndDiffersEachTime) {
  const CounterCodes codes({{}, some_key});
  std::set<std::uint64_t> steps;
  for (int i = 0; i < 20; ++i) steps.insert(codes.rollback_step());
  EXPECT_GT(steps.size(), 18);
  EXPECT_GT(*steps.begin(), 400'000'000);
  EXPECT_LT(*steps.rbegin(), codes.count() / 4000);
}

TEST(Stem, IsWhatAVisitCanFallBackTo) {
  for (const char* code : {"docs", "docs/login", "docs.", "docs+", "docs).", "docs。", "docs./a/b"})
    EXPECT_EQ(must(stem_of({default_domain, code})).code, "docs") << code;
  for (const char* code : {"docs-", "docs_", "docs2", "do.cs"})
    EXPECT_EQ(must(stem_of({default_domain, code})).code, code);
  EXPECT_FALSE(stem_of({DomainId{2}, "docs/login"}));
}

TEST(Alias, TakesLettersOfAnyScriptAndKeepsTheirCase) {
  for (const std::string alias : {"a", "Spring_sale-2", "docs/v2/intro", "Привет", "短縮", "हिन्दी", "café",
                                  "report.pdf", "a~b", "🙂"}) {
    EXPECT_EQ(must(Code::from_alias(alias)).text(), alias);
  }
  EXPECT_EQ(must(Code::from_alias("cafe\u0301")).text(), "café");
}

TEST(Alias, IsMeasuredInCharacters) {
  std::string alias;
  for (int i = 0; i < 64; ++i) alias += "語";
  EXPECT_TRUE(Code::from_alias(alias));
  EXPECT_FALSE(Code::from_alias(alias + "a"));
}

TEST(Alias, RefusesWhatALinkCannotCarryOrAReaderCannotSee) {
  for (const std::string alias : {"", "a b", "a.", ".a", "a..b", "a~", "a+", "a?b", "a%41", "/a", "a/",
                                  "a//b", "..", "a\n", "a\u200bb", "\u3164", "\u0301a", "\xff"}) {
    EXPECT_EQ(error_of(Code::from_alias(alias)).code, ErrorCode::invalid_alias) << alias;
  }
}

TEST(LinkKey, IsSharedByTheSpellingsOfACode) {
  EXPECT_EQ(must(LinkKey::parse(default_domain, "CAFE\u0301", LetterCase::ignored)).code, "café");
  EXPECT_EQ(must(LinkKey::parse(default_domain, "CAFE\u0301", LetterCase::matters)).code, "CAFÉ");
  EXPECT_FALSE(LinkKey::parse(default_domain, "\xc3", LetterCase::matters));
}

TEST(ReservedCodes, CoverRoutesWordsCountriesAndBrands) {
  for (const char* path : {"api", "api/v1", "app/", "shorten", "healthz", ".well-known/x"})
    EXPECT_TRUE(is_route(path)) << path;
  for (const char* path : {"apiary", "shorten/x", "x/api"}) EXPECT_FALSE(is_route(path)) << path;
  for (const char* word : {"Admin", "LOGIN", "de", "UK", "tesla/offer", "Coca-Cola", "HealthZ"})
    EXPECT_TRUE(is_reserved_word(word)) << word;
  for (const char* word : {"teslas", "xx", "with"}) EXPECT_FALSE(is_reserved_word(word)) << word;
}

}  // namespace
}  // namespace linnet::test
