#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "clicks/click.hpp"
#include "clicks/stats/visitor_sketch.hpp"

namespace linnet {

/// Visitors whose clicks were merged into rows that cannot name them all.
struct SketchRow {
  LinkRef link;
  Instant at;
  VisitorSketch visitors;
};

/// Visits to a code that no link has. An empty code stands for those that are not listed.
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
  /// The visits that its clicks stand for, bots' included.
  [[nodiscard]] std::uint64_t weight() const;
  /// Keeps the labels.
  void clear_rows();

  [[nodiscard]] std::string encode() const;
  /// Adds the rows of an encoded batch, or none if it is damaged.
  Result<> append(std::string_view encoded);
};

/// Some of a batch's rows, with only the labels that they use.
std::string encode_rows(const Labels& labels, std::span<const Click> clicks,
                        std::span<const SketchRow> sketches, std::span<const Miss> misses = {});

}  // namespace linnet
