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
/// own queries stop at a damaged page, and can never reach the sound pages below one. The reader is for one
/// thread, and its calls block.
class PageReader {
 public:
  struct Row {
    /// Absent in an index, and in a table WITHOUT ROWID.
    std::optional<std::int64_t> rowid;
    std::span<const sql::Value> values;
  };
  /// Receives a row, which is valid only during the call.
  using UseRow = std::function<void(const Row&)>;

  /// The file must have no write-ahead log, and must outlive the reader.
  explicit PageReader(const Descriptor& file);

  /// Whether the file's header is sound. If not, `application_id` and `user_version` return zero.
  [[nodiscard]] bool has_header() const { return !header_.empty(); }
  [[nodiscard]] std::int32_t application_id() const;
  [[nodiscard]] std::size_t user_version() const;

  /// Calls `use` with each row of a table or an index that can be reached from its root page. Returns false
  /// if damage hid any.
  bool read_tree(std::uint32_t root, const UseRow& use) { return read_below(root, use, 0); }
  /// Calls `use` with the rows of the pages that no `read_tree` has reached, so call it after reading the
  /// trees.
  void read_orphans(const UseRow& use);

 private:
  struct Cell;
  struct Node;

  bool read_below(std::uint32_t number, const UseRow& use, int depth);
  /// A page's bytes, or an empty string if there is no such page.
  [[nodiscard]] std::string read_page(std::uint32_t number) const;
  /// Parses a B-tree page. Returns nothing for a page of another kind, or a damaged one.
  [[nodiscard]] std::optional<Node> read_node(std::uint32_t number) const;
  [[nodiscard]] std::size_t local_size(std::uint64_t payload_size, bool is_table) const;
  bool use_rows(Node& node, const UseRow& use);
  bool read_overflow(Cell& cell);

  const Descriptor& file_;
  std::string header_;
  std::size_t page_size_ = 0;
  std::size_t usable_size_ = 0;
  /// Which pages have been read, by page number, which starts at 1.
  std::vector<bool> is_reached_;
};

}  // namespace linnet::sqlite
