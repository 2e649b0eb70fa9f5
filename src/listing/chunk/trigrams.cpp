#include "listing/chunk/trigrams.hpp"

#include <algorithm>

#include "listing/chunk/sections.hpp"

namespace linnet::listing {
namespace {

constexpr unsigned presence_bits = 20;
constexpr unsigned class_bits = 13;
constexpr std::size_t class_count = std::size_t{1} << class_bits;
constexpr std::size_t rows_in_block = 16;
constexpr std::size_t most_frequent = 256;

/// Where the parts lie, in words.
struct FilterLayout {
  std::size_t rows;

  /// A small chunk is not worth all of the first part.
  [[nodiscard]] std::size_t presence_words() const {
    return std::min(std::bit_ceil(rows), (std::size_t{1} << presence_bits) / RowSet::word_bits);
  }
  [[nodiscard]] std::size_t block_words() const {
    return RowSet::words_for((rows + rows_in_block - 1) / rows_in_block);
  }
  [[nodiscard]] std::size_t presence_of(std::uint32_t hash) const {
    return hash & (presence_words() * RowSet::word_bits - 1);
  }
  [[nodiscard]] std::size_t blocks_of(std::size_t its_class) const {
    return presence_words() + its_class * block_words();
  }
  [[nodiscard]] std::size_t rows_of(std::size_t frequent) const {
    return blocks_of(class_count) + frequent * RowSet::words_for(rows);
  }
};

std::uint16_t class_of(std::uint32_t hash) { return static_cast<std::uint16_t>(hash >> (32 - class_bits)); }

template <class Use>
void for_each_trigram(std::string_view text, std::uint64_t seed, const Use& use) {
  std::uint64_t window = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    window = (window << 8 | static_cast<std::uint8_t>(text[i])) & 0xff'ffff;
    if (i >= 2) use(static_cast<std::uint32_t>((window + 1) * (seed | 1) >> 32));
  }
}

void set_bit(std::span<RowSet::Word> words, std::size_t bit) {
  words[bit / RowSet::word_bits] |= RowSet::Word{1} << bit % RowSet::word_bits;
}

std::vector<std::uint16_t> most_telling(const std::vector<std::uint32_t>& rows_with, std::size_t rows) {
  std::vector<std::uint16_t> classes;
  for (std::size_t one = 0; one < class_count; ++one) {
    if (rows_with[one] > rows / 32 && rows_with[one] < rows - rows / 8)
      classes.push_back(static_cast<std::uint16_t>(one));
  }
  std::ranges::sort(classes, std::greater(), [&](std::uint16_t one) { return rows_with[one]; });
  classes.resize(std::min(classes.size(), most_frequent));
  std::ranges::sort(classes);
  return classes;
}

}  // namespace

TrigramFilter make_trigram_filter(std::span<const std::string_view> texts, std::uint64_t seed) {
  const FilterLayout layout{texts.size()};
  const std::size_t presence_mask = layout.presence_of(~std::uint32_t{0});
  std::vector<RowSet::Word> words(layout.rows_of(0));
  std::vector<std::uint32_t> rows_with(class_count);
  std::vector<std::uint32_t> last_row(class_count, ~std::uint32_t{0});
  // One word of each class at a time, which stays in the CPU's cache.
  constexpr std::size_t rows_in_word = rows_in_block * RowSet::word_bits;
  std::vector<RowSet::Word> blocks(class_count);
  for (std::uint32_t row = 0; row < texts.size(); ++row) {
    const RowSet::Word block = RowSet::Word{1} << row % rows_in_word / rows_in_block;
    for_each_trigram(texts[row], seed, [&](std::uint32_t hash) {
      const std::uint16_t its = class_of(hash);
      set_bit(words, hash & presence_mask);
      blocks[its] |= block;
      rows_with[its] += std::exchange(last_row[its], row) == row ? 0 : 1;
    });
    if ((row + 1) % rows_in_word != 0 && row + 1 != texts.size()) continue;
    for (std::size_t its = 0; its < class_count; ++its)
      words[layout.blocks_of(its) + row / rows_in_word] = std::exchange(blocks[its], 0);
  }

  TrigramFilter filter{most_telling(rows_with, texts.size())};
  words.resize(layout.rows_of(filter.frequent.size()));
  // The other classes' bits go to a place that is dropped afterwards.
  const std::size_t size = words.size();
  words.resize(size + RowSet::words_for(texts.size()));
  std::vector<std::uint32_t> starts(class_count, static_cast<std::uint32_t>(size));
  for (std::size_t i = 0; i < filter.frequent.size(); ++i)
    starts[filter.frequent[i]] = static_cast<std::uint32_t>(layout.rows_of(i));
  for (std::size_t row = 0; row < texts.size(); ++row)
    for_each_trigram(texts[row], seed, [&](std::uint32_t hash) {
      set_bit(std::span(words).subspan(starts[class_of(hash)]), row);
    });
  filter.bits = bytes_of(std::span<const RowSet::Word>(words).first(size));
  return filter;
}

RowSet TrigramReader::may_have(std::string_view word) const {
  // Any more would rule out little, and each costs two reads.
  constexpr std::size_t most_trigrams = 24;
  const FilterLayout layout{rows};
  std::vector<std::uint32_t> hashes;
  for_each_trigram(word, seed, [&](std::uint32_t hash) { hashes.push_back(hash); });
  std::ranges::sort(hashes);
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  hashes.resize(std::min(hashes.size(), most_trigrams));

  const auto read_words = [&](std::size_t start, std::span<RowSet::Word> words) {
    read(start * sizeof(RowSet::Word), words);
  };
  RowSet found = RowSet::all(rows);
  RowSet blocks = RowSet::all(layout.block_words() * RowSet::word_bits);
  RowSet of_blocks = blocks;
  RowSet of_rows = found;
  for (const std::uint32_t hash : hashes) {
    RowSet::Word presence = 0;
    read_words(layout.presence_of(hash) / RowSet::word_bits, {&presence, 1});
    if ((presence >> layout.presence_of(hash) % RowSet::word_bits & 1) == 0) return RowSet(rows);
    if (const auto its = std::ranges::lower_bound(frequent, class_of(hash));
        its != frequent.end() && *its == class_of(hash)) {
      read_words(layout.rows_of(its - frequent.begin()), of_rows.words());
      found.keep(of_rows);
    } else {
      read_words(layout.blocks_of(class_of(hash)), of_blocks.words());
      blocks.keep(of_blocks);
      if (blocks.empty()) return RowSet(rows);
    }
  }
  constexpr RowSet::Word whole_block = (RowSet::Word{1} << rows_in_block) - 1;
  for (std::size_t row = 0; row < rows; row += rows_in_block) {
    if (!blocks.has(row / rows_in_block))
      found.words()[row / RowSet::word_bits] &= ~(whole_block << row % RowSet::word_bits);
  }
  return found;
}

}  // namespace linnet::listing
