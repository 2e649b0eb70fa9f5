#include "listing/chunk/trigrams.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "listing/chunk/sections.hpp"

namespace linnet::listing {
namespace {

using Word = RowSet::Word;

constexpr unsigned class_bits = 13;
constexpr std::size_t class_count = std::size_t{1} << class_bits;
constexpr std::size_t slots_in_bucket = 32;
constexpr std::size_t rows_in_block = 16;

/// Where the parts lie, in words. The buckets' rows come last, since their number varies.
struct FilterLayout {
  std::size_t rows;
  std::size_t frequent = 0;
  /// A small chunk is not worth all of the slots.
  unsigned slot_bits = std::clamp(static_cast<unsigned>(std::bit_width(rows - 1)) + 6, class_bits, 20U);

  [[nodiscard]] std::size_t slots() const { return std::size_t{1} << slot_bits; }
  [[nodiscard]] std::uint16_t class_of(std::uint32_t slot) const {
    return static_cast<std::uint16_t>(slot >> (slot_bits - class_bits));
  }
  [[nodiscard]] std::size_t block_words() const {
    return RowSet::words_for((rows + rows_in_block - 1) / rows_in_block);
  }
  [[nodiscard]] std::size_t blocks_of(std::size_t its_class) const {
    return RowSet::words_for(slots()) + its_class * block_words();
  }
  [[nodiscard]] std::size_t rows_of(std::size_t place) const {
    return blocks_of(class_count) + place * RowSet::words_for(rows);
  }
  /// These two are in bytes.
  [[nodiscard]] std::size_t start_of(std::size_t bucket) const {
    return rows_of(frequent) * sizeof(Word) + bucket * sizeof(std::uint32_t);
  }
  [[nodiscard]] std::size_t rare_row_at(std::size_t place) const {
    return start_of(slots() / slots_in_bucket + 1) + place * sizeof(Row);
  }
};

enum class Piece : std::uint8_t { trigram, longer };

template <class IsCommon, class Use>
void for_each_piece(std::string_view text, std::uint64_t seed, unsigned slot_bits, const IsCommon& is_common,
                    const Use& use) {
  std::uint64_t window = 0;
  const auto slot_of_last = [&](std::uint64_t length) {
    const std::uint64_t piece = (window & ((std::uint64_t{1} << 8 * length) - 1)) << 3 | length;
    return static_cast<std::uint32_t>(piece * (seed | 1) >> (64 - slot_bits));
  };
  // Of the bytes up to here, how many have only common trigrams.
  std::size_t run = 2;
  for (std::size_t i = 0; i < text.size(); ++i) {
    window = window << 8 | static_cast<std::uint8_t>(text[i]);
    if (i < 2) continue;
    const std::uint32_t slot = slot_of_last(3);
    use(slot, Piece::trigram);
    const bool follows_common = run > 2;
    run = is_common(slot) ? run + 1 : 2;
    if (i > 2 && (follows_common || run > 2)) use(slot_of_last(4), Piece::longer);
    if (run >= 5) use(slot_of_last(5), Piece::longer);
    if (run >= 7) use(slot_of_last(7), Piece::longer);
  }
}

void set_bit(std::span<Word> words, std::size_t bit) {
  words[bit / RowSet::word_bits] |= Word{1} << bit % RowSet::word_bits;
}

/// Reads the texts three times: for the trigrams' counts, for the longer pieces', and to fill the parts.
class FilterBuilder {
 public:
  FilterBuilder(std::span<const std::string_view> texts, std::uint64_t seed)
      : texts_(texts),
        seed_(seed),
        layout_{texts.size()},
        counts_(layout_.slots()),
        is_common_(layout_.slots()) {}

  TrigramFilter build() && {
    count_trigrams();
    for_every_piece([&](std::size_t /*row*/, std::uint32_t slot, Piece piece) {
      if (piece == Piece::longer) count(slot);
    });
    fill(most_for_rare());
    return std::move(filter_);
  }

 private:
  template <class Use>
  void for_every_piece(const Use& use) {
    const auto is_common = [&](std::uint32_t slot) { return is_common_.has(slot); };
    for (std::size_t row = 0; row < texts_.size(); ++row)
      for_each_piece(texts_[row], seed_, layout_.slot_bits, is_common,
                     [&](std::uint32_t slot, Piece piece) { use(row, slot, piece); });
  }

  void count(std::uint32_t slot) {
    if (counts_[slot] < UINT16_MAX) ++counts_[slot];
  }

  void count_trigrams() {
    constexpr std::size_t most_frequent = 256;
    const std::size_t rows = texts_.size();
    std::vector<std::uint32_t> rows_with(class_count);
    std::vector<std::size_t> last_row(class_count, rows);
    for_every_piece([&](std::size_t row, std::uint32_t slot, Piece /*piece*/) {
      count(slot);
      const std::uint16_t its = layout_.class_of(slot);
      rows_with[its] += std::exchange(last_row[its], row) == row ? 0 : 1;
    });
    for (std::uint32_t slot = 0; slot < counts_.size(); ++slot) {
      if (counts_[slot] <= std::max<std::size_t>(rows / 128, 8)) continue;
      is_common_.add(slot);
      filter_.common.push_back(slot);
    }

    std::vector<std::uint16_t>& classes = filter_.frequent;
    for (std::size_t one = 0; one < class_count; ++one) {
      if (rows_with[one] > rows / 32 && rows_with[one] < rows - rows / 8)
        classes.push_back(static_cast<std::uint16_t>(one));
    }
    std::ranges::sort(classes, std::greater(), [&](std::uint16_t one) { return rows_with[one]; });
    classes.resize(std::min(classes.size(), most_frequent));
    std::ranges::sort(classes);
    layout_.frequent = classes.size();
  }

  /// The greatest count that a rare slot can have.
  [[nodiscard]] std::size_t most_for_rare() const {
    constexpr std::size_t room_for_each_row = 22;
    std::array<std::size_t, 64> uses{};
    for (const std::uint16_t count : counts_) {
      if (count < uses.size()) uses[count] += count;
    }
    std::partial_sum(uses.begin(), uses.end(), uses.begin());
    return std::ranges::upper_bound(uses, room_for_each_row * texts_.size()) - uses.begin() - 1;
  }

  void fill(std::size_t most_for_rare) {
    std::vector<Word> words(layout_.rows_of(layout_.frequent));
    std::vector<std::uint32_t> starts(layout_.slots() / slots_in_bucket + 1);
    RowSet is_rare(layout_.slots());
    for (std::size_t slot = 0; slot < counts_.size(); ++slot) {
      if (counts_[slot] > most_for_rare || is_common_.has(slot)) continue;
      is_rare.add(slot);
      starts[slot / slots_in_bucket + 1] += counts_[slot];
    }
    std::ranges::copy(is_rare.words(), words.begin());
    std::partial_sum(starts.begin(), starts.end(), starts.begin());

    std::vector<Row> rare_rows(starts.back());
    std::vector<std::uint32_t> ends = starts;
    // Zero for a class that has no bit for each row.
    std::vector<std::size_t> rows_of_class(class_count);
    for (std::size_t i = 0; i < filter_.frequent.size(); ++i)
      rows_of_class[filter_.frequent[i]] = layout_.rows_of(i);
    for_every_piece([&](std::size_t row, std::uint32_t slot, Piece piece) {
      if (is_rare.has(slot)) {
        rare_rows[ends[slot / slots_in_bucket]++] = static_cast<Row>(row);
      } else if (const std::uint16_t its = layout_.class_of(slot); piece == Piece::trigram) {
        const bool is_frequent = rows_of_class[its] != 0;
        set_bit(std::span(words).subspan(is_frequent ? rows_of_class[its] : layout_.blocks_of(its)),
                is_frequent ? row : row / rows_in_block);
      }
    });
    filter_.bytes.append(bytes_of<Word>(words))
        .append(bytes_of<std::uint32_t>(starts))
        .append(bytes_of<Row>(rare_rows));
  }

  std::span<const std::string_view> texts_;
  std::uint64_t seed_;
  FilterLayout layout_;
  std::vector<std::uint16_t> counts_;
  /// By slot.
  RowSet is_common_;
  TrigramFilter filter_;
};

/// The rows of a slot's bucket, in rising order. Nothing unless the slot is rare.
std::optional<std::vector<Row>> rare_rows_of(std::uint32_t slot, const TrigramReader& filter,
                                             const FilterLayout& layout) {
  Word rare = 0;
  filter.read(slot / RowSet::word_bits * sizeof rare, std::as_writable_bytes(std::span(&rare, 1)));
  if ((rare >> slot % RowSet::word_bits & 1) == 0) return std::nullopt;
  std::array<std::uint32_t, 2> range{};
  filter.read(layout.start_of(slot / slots_in_bucket), std::as_writable_bytes(std::span(range)));
  // These bytes have no checksum, so they must not decide how much memory is taken.
  std::vector<Row> rows(std::min<std::size_t>(range[1] - range[0], 64 * slots_in_bucket));
  if (!rows.empty()) filter.read(layout.rare_row_at(range[0]), std::as_writable_bytes(std::span(rows)));
  return rows;
}

RowSet rows_by_class(std::span<const std::uint32_t> trigrams, const TrigramReader& filter,
                     const FilterLayout& layout) {
  RowSet found = RowSet::all(filter.rows);
  RowSet blocks = RowSet::all(layout.block_words() * RowSet::word_bits);
  RowSet of_blocks = blocks;
  RowSet of_rows = found;
  for (const std::uint32_t slot : trigrams) {
    const auto its = std::ranges::equal_range(filter.frequent, layout.class_of(slot));
    if (its.empty()) {
      filter.read(layout.blocks_of(layout.class_of(slot)) * sizeof(Word),
                  std::as_writable_bytes(of_blocks.words()));
      blocks.keep(of_blocks);
    } else {
      filter.read(layout.rows_of(its.begin() - filter.frequent.begin()) * sizeof(Word),
                  std::as_writable_bytes(of_rows.words()));
      found.keep(of_rows);
    }
  }
  constexpr Word whole_block = (Word{1} << rows_in_block) - 1;
  for (std::size_t row = 0; row < filter.rows; row += rows_in_block) {
    if (!blocks.has(row / rows_in_block))
      found.words()[row / RowSet::word_bits] &= ~(whole_block << row % RowSet::word_bits);
  }
  return found;
}

/// Leaves each slot once, and no more than so many, since each costs a read.
void thin_out(std::vector<std::uint32_t>& slots, std::size_t most) {
  std::ranges::sort(slots);
  slots.erase(std::ranges::unique(slots).begin(), slots.end());
  slots.resize(std::min(slots.size(), most));
}

}  // namespace

TrigramFilter make_trigram_filter(std::span<const std::string_view> texts, std::uint64_t seed) {
  return FilterBuilder(texts, seed).build();
}

RowSet TrigramReader::may_have(std::string_view word) const {
  const FilterLayout layout{rows, frequent.size()};
  std::vector<std::uint32_t> pieces;
  std::vector<std::uint32_t> trigrams;
  const auto is_common = [&](std::uint32_t slot) { return std::ranges::binary_search(common, slot); };
  for_each_piece(word.substr(0, 1024), seed, layout.slot_bits, is_common,
                 [&](std::uint32_t slot, Piece piece) {
                   if (piece == Piece::trigram) trigrams.push_back(slot);
                   if (!is_common(slot)) pieces.push_back(slot);
                 });
  thin_out(pieces, 96);
  // The classes lack the rare trigrams, so they can be asked only for those that prove not to be rare.
  std::erase_if(trigrams, [&](std::uint32_t slot) {
    return !is_common(slot) && !std::ranges::binary_search(pieces, slot);
  });
  thin_out(trigrams, 24);

  std::optional<std::vector<Row>> few;
  for (const std::uint32_t slot : pieces) {
    std::optional<std::vector<Row>> its = rare_rows_of(slot, *this, layout);
    if (!its) continue;
    if (few) std::erase_if(*its, [&](Row row) { return !std::ranges::binary_search(*few, row); });
    few = std::move(its);
    if (few->size() <= 1) break;
  }
  if (!few) return rows_by_class(trigrams, *this, layout);
  RowSet found(rows);
  for (const Row row : *few) {
    if (row < rows) found.add(row);
  }
  return found;
}

}  // namespace linnet::listing
