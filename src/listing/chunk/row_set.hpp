#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace linnet::listing {

/// A link's place in its chunk.
using Row = std::uint16_t;

/// Some of a chunk's rows, as a bit for each.
class RowSet {
 public:
  using Word = std::uint64_t;
  static constexpr std::size_t word_bits = 64;
  static constexpr std::size_t words_for(std::size_t rows) { return (rows + word_bits - 1) / word_bits; }

  /// None of so many rows.
  explicit RowSet(std::size_t rows) : words_(words_for(rows)) {}
  static RowSet all(std::size_t rows) {
    RowSet set(rows);
    std::ranges::fill(set.words_, ~Word{0});
    if (rows % word_bits != 0) set.words_.back() = (Word{1} << rows % word_bits) - 1;
    return set;
  }

  [[nodiscard]] bool has(std::size_t row) const {
    return (words_[row / word_bits] >> row % word_bits & 1) != 0;
  }
  void add(std::size_t row) { words_[row / word_bits] |= Word{1} << row % word_bits; }
  void remove(std::size_t row) { words_[row / word_bits] &= ~(Word{1} << row % word_bits); }

  /// The other set must be of as many rows.
  void add(const RowSet& other) {
    std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or());
  }
  void keep(const RowSet& other) {
    std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
  }
  void remove(const RowSet& other) {
    std::ranges::transform(words_, other.words_, words_.begin(),
                           [](Word own, Word others) { return own & ~others; });
  }

  [[nodiscard]] bool empty() const {
    return std::ranges::all_of(words_, [](Word word) { return word == 0; });
  }
  [[nodiscard]] std::size_t count() const {
    return std::transform_reduce(words_.begin(), words_.end(), std::size_t{0}, std::plus(),
                                 std::popcount<Word>);
  }

  /// In rising order. `use` may remove the row that it is given.
  template <class Use>
  void for_each(const Use& use) const {
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (Word rest = words_[i]; rest != 0; rest &= rest - 1)
        use(static_cast<Row>(i * word_bits + std::countr_zero(rest)));
    }
  }

  [[nodiscard]] std::span<Word> words() { return words_; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }

 private:
  std::vector<Word> words_;
};

}  // namespace linnet::listing
