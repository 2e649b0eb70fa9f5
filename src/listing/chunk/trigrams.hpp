// Rules out most of a chunk's rows for a word, by its **trigrams**: each run of three of its bytes. The rest
// are checked against their texts, so the filter need not be exact, and is far smaller than a list of rows
// for each trigram would be.
//
// A trigram is hashed to one of 8,192 **classes**, by a seed that differs from chunk to chunk, so no two
// collide everywhere. The filter has three parts, each for what the one before cannot tell:
// - 2^20 bits say which trigrams the chunk has at all. A rare word is ruled out here.
// - For each class, a bit for each **block** of 16 rows.
// - For up to 256 classes that nearly every block has and many rows lack, a bit for each row. Without these,
// two common
//   words that never meet in a link would rule out nothing.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "listing/chunk/row_set.hpp"

namespace linnet::listing {

struct TrigramFilter {
  /// The classes that have a bit for each row, in rising order.
  std::vector<std::uint16_t> frequent;
  std::string bits;
};

/// `texts` has one for each row.
TrigramFilter make_trigram_filter(std::span<const std::string_view> texts, std::uint64_t seed);

/// Reads a TrigramFilter whose bits lie elsewhere.
struct TrigramReader {
  std::size_t rows = 0;
  std::uint64_t seed = 0;
  std::span<const std::uint16_t> frequent;
  /// Fills some words with the bits from an offset on.
  std::function<void(std::size_t, std::span<RowSet::Word>)> read;

  /// Every row whose text has the word, and some others.
  [[nodiscard]] RowSet may_have(std::string_view word) const;
};

}  // namespace linnet::listing
