#pragma once

// A block of clicks as the SQL stores keep it: a PackedColumn for each field. Nothing is compressed, so a
// filter costs about a nanosecond a row, and only the rows that pass it are looked at further.
// docs/reference/storage.md has the format.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "clicks/columns/dictionary.hpp"
#include "clicks/columns/packed_column.hpp"
#include "clicks/stats/stats.hpp"

namespace linnet {

/// A view of an encoded block, whose bytes must outlive it. Any thread may read it.
struct ClickColumns {
  static constexpr std::size_t most_rows = 1024;

  /// `clicks` are 1 to `most_rows` of those that the dictionary was made from.
  static std::string encode(std::span<const Click> clicks, const DictionaryWriter& dictionary);
  /// Tells a block of columns from an encoded ClickBatch.
  static bool is_block(std::string_view bytes);
  /// Nothing if the bytes are damaged.
  static std::optional<ClickColumns> open(std::string_view bytes);

  [[nodiscard]] LinkRef link(std::size_t row) const {
    return {LinkId{links[row]}, static_cast<WorkspaceId>(workspaces[row]),
            static_cast<DomainId>(domains[row])};
  }
  [[nodiscard]] Instant at(std::size_t row) const { return Instant(Milliseconds(times[row])); }
  [[nodiscard]] Visitor visitor(std::size_t row) const { return static_cast<Visitor>(visitors[row]); }
  /// The row without its traits.
  template <class Text>
  [[nodiscard]] BasicClick<Text> bare_click(std::size_t row) const {
    return {link(row), at(row), weights[row], visitor(row), bots[row] != 0, {}, static_cast<Gaps>(gaps[row])};
  }
  /// Empty if the index is not in the dictionary.
  [[nodiscard]] std::string_view value(Trait trait, std::size_t row, const Dictionary& dictionary) const {
    const std::uint64_t index = traits[trait][row];
    return index < dictionary.values(trait).size() ? dictionary.values(trait)[index] : std::string_view();
  }

  std::size_t size = 0;
  PackedColumn links, workspaces, domains, times, weights, visitors, bots, gaps;
  /// Indexes into the segment's Dictionary.
  ByTrait<PackedColumn> traits;
};

/// Some of a block's rows, in order. For one thread.
class RowList {
 public:
  /// The rows that are in the scope and the period.
  RowList(const ClickColumns& block, const Scope& scope, const Period& period);

  /// Drops the rows for which `is_wanted` is false.
  template <class Test>
  void keep(Test is_wanted) {
    std::size_t kept = 0;
    for (const std::uint16_t row : *this) {
      rows_[kept] = row;
      kept += is_wanted(row) ? 1 : 0;
    }
    size_ = kept;
  }

  [[nodiscard]] const std::uint16_t* begin() const { return rows_.data(); }
  [[nodiscard]] const std::uint16_t* end() const { return rows_.data() + size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

 private:
  void keep_equal(const PackedColumn& column, std::uint64_t wanted);

  std::array<std::uint16_t, ClickColumns::most_rows> rows_;
  std::size_t size_;
};

}  // namespace linnet
