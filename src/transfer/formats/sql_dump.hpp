#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "transfer/spool.hpp"

namespace linnet::transfer {

/// Reads the rows that a MySQL dump inserts, as mysqldump and phpMyAdmin write it. No SQL is run. For one
/// thread.
class SqlDump {
 public:
  /// Whether a text starts as a dump does.
  static bool is_one(std::string_view text);

  explicit SqlDump(Cursor text) : text_(std::move(text)) {}

  /// The next row's values, or nothing at the end of the dump. A NULL reads as an empty text.
  std::optional<Result<std::vector<std::string>>> next();

  /// The table and the columns of the row that `next` returned last. `columns` is empty if the dump names
  /// none.
  [[nodiscard]] const std::string& table() const { return table_; }
  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }
  [[nodiscard]] double progress() const { return text_.progress(); }

 private:
  struct Token {
    enum class Kind : std::uint8_t { end, sign, word, name, string };

    Kind kind = Kind::end;
    std::string text;

    [[nodiscard]] bool is(std::string_view word_or_sign) const;
  };

  void skip_comments();
  Token take_token();
  Token take_quoted();
  /// Takes tokens up to "(", ";" or VALUES, and returns that last token. The token before it becomes
  /// `table_`.
  Token take_table();
  std::vector<std::string> take_columns();
  void note_table();
  bool move_to_values();
  Result<std::vector<std::string>> take_row();

  Cursor text_;
  std::map<std::string, std::vector<std::string>> created_;
  std::size_t created_bytes_ = 0;
  std::string table_;
  std::vector<std::string> columns_;
  bool is_among_values_ = false;
};

}  // namespace linnet::transfer
