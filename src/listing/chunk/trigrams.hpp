#pragma once

// Rules out most of a chunk's rows for a word. The rest are checked against their texts, so the filter need
// not be exact, and is far smaller than an exact index would be.
//
// It goes by a text's **pieces**. Those are its **trigrams**, each run of three bytes; its runs of four
// that have a common trigram; and its runs of five and of seven in which every trigram is common. Without the
// longer ones, a word that is nowhere, but whose trigrams are everywhere, would rule out nothing.
//
// A piece is hashed to one of up to 2^20 **slots**, by a seed that differs from chunk to chunk, so no two
// collide everywhere. The filter has four parts:
// - A bit for each slot says whether it is **rare**. As many of the least used ones are as there is room for,
// but never that of a common trigram.
// - For each **bucket** of 32 slots, the rows that have one of its rare pieces.
// - For each of 8,192 **classes** of slots, a bit for each **block** of 16 rows that has one of its other
// trigrams.
// - For up to 256 classes that nearly every block has and many rows lack, a bit for each row. Without these,
// two common words that never meet in a link would rule out nothing.

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "listing/chunk/row_set.hpp"

namespace linnet::listing {

struct TrigramFilter {
  /// The slots of the common trigrams, in rising order.
  std::vector<std::uint32_t> common;
  /// The classes that have a bit for each row, in rising order.
  std::vector<std::uint16_t> frequent;
  std::string bytes;
};

/// `texts` has one for each row.
TrigramFilter make_trigram_filter(std::span<const std::string_view> texts, std::uint64_t seed);

/// Reads a TrigramFilter whose bytes lie elsewhere.
struct TrigramReader {
  std::size_t rows = 0;
  std::uint64_t seed = 0;
  std::span<const std::uint32_t> common;
  std::span<const std::uint16_t> frequent;
  /// Fills some room with the bytes from an offset on.
  std::function<void(std::size_t, std::span<std::byte>)> read;

  /// Every row whose text has the word, and some others.
  [[nodiscard]] RowSet may_have(std::string_view word) const;
};

}  // namespace linnet::listing
