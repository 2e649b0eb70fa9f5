#pragma once

// A batch of clicks, and its encoding in the outbox and the click store. A batch is for one thread at a time.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "clicks/click.hpp"
#include "clicks/stats/visitor_sketch.hpp"

namespace linnet {

/// The visitors of clicks that were merged into weighted rows, since a row can name only one visitor.
struct SketchRow {
  LinkRef link;
  Instant at;
  VisitorSketch visitors;
  /// In a roll-up, those of the cell.
  ByTrait<Label> traits;
  Gaps gaps = 0;
};

/// A day's visits to a code that no link has. An empty `code` stands for all the codes that are not listed
/// singly.
struct Miss {
  DomainId domain{};
  Day day;
  std::string code;
  std::uint64_t visits = 0;

  bool operator==(const Miss&) const = default;
};

/// Clicks as they travel and as they are stored, raw or rolled up. docs/reference/storage.md has the format.
struct ClickBatch {
  Labels labels;
  std::vector<Click> clicks;
  std::vector<SketchRow> sketches;
  std::vector<Miss> misses;

  [[nodiscard]] bool empty() const { return clicks.empty() && sketches.empty() && misses.empty(); }
  /// How many visits the batch's clicks stand for, including those of bots.
  [[nodiscard]] std::uint64_t weight() const;
  /// Removes the clicks, sketches and misses, and keeps the labels.
  void clear_rows();

  [[nodiscard]] std::string encode() const;
  /// Adds the rows of an encoded batch, or none if it is damaged.
  Result<> append(std::string_view encoded);
};

/// The traits of which some row has a value.
template <class Row>
std::vector<Trait> traits_in(std::span<const Row> rows) {
  ByTrait<std::uint32_t> seen;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < all_traits.size(); ++i)
      seen.values[i] |= static_cast<std::uint32_t>(row.traits.values[i]);
  }
  std::vector<Trait> present;
  std::ranges::copy_if(all_traits, std::back_inserter(present),
                       [&](Trait trait) { return seen[trait] != 0; });
  return present;
}

/// Encodes some of a batch's rows as a batch of their own, with only the labels that they use.
std::string encode_rows(const Labels& labels, std::span<const Click> clicks,
                        std::span<const SketchRow> sketches, std::span<const Miss> misses = {});

}  // namespace linnet
