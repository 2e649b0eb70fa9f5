#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "backends/sql/connection.hpp"
#include "base/system/file.hpp"

namespace linnet::sqlite {

/// Reads the rows of a database straight from its pages, by https://www.sqlite.org/fileformat.html. SQLite's
/// own queries stop at a damaged page, and can never reach the sound pages below one.
class PageReader {
 public:
  struct Row {
    /// Absent in an index, and in a table WITHOUT ROWID.
    std::optional<std::int64_t> rowid;
    std::span<const sql::Value> values;
  };
  /// The row ends with the call.
  using UseRow = std::function<void(const Row&)>;

  /// The file has no write-ahead log, and must outlive the reader.
  explicit PageReader(const Descriptor& file);

  /// Without one, the next two say nothing.
  [[nodiscard]] bool has_header() const { return !header_.empty(); }
  [[nodiscard]] std::int32_t application_id() const;
  [[nodiscard]] std::size_t user_version() const;

  /// Gives each row of a table or an index that can be reached from its root, and says whether that was all.
  bool read_tree(std::uint32_t root, const UseRow& use) { return read_below(root, use, 0); }
  /// Gives the rows of the pages that no `read_tree` has reached.
  void read_orphans(const UseRow& use);

 private:
  struct Cell;
  struct Node;

  bool read_below(std::uint32_t number, const UseRow& use, int depth);
  /// Empty if there is no such page.
  [[nodiscard]] std::string read_page(std::uint32_t number) const;
  /// Nothing unless it is a sound page of a tree.
  [[nodiscard]] std::optional<Node> read_node(std::uint32_t number) const;
  [[nodiscard]] std::size_t local_size(std::uint64_t payload_size, bool is_table) const;
  bool use_rows(Node& node, const UseRow& use);
  bool read_overflow(Cell& cell);

  const Descriptor& file_;
  std::string header_;
  std::size_t page_size_ = 0;
  std::size_t usable_size_ = 0;
  /// By page number, from 1.
  std::vector<bool> is_reached_;
};

}  // namespace linnet::sqlite
