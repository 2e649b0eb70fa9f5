#include "transfer/formats/csv_record.hpp"

#include <optional>

#include "base/text/text.hpp"

namespace linnet::transfer {
namespace {

class RecordParser {
 public:
  RecordParser(std::string_view text, char separator) : text_(text), separator_(separator) {}

  /// Takes the next cell, or returns nothing if its quotes make no sense.
  std::optional<std::string> take_cell() {
    const std::size_t start = at_;
    skip_spaces();
    if (at_ < text_.size() && text_[at_] == '"') {
      const auto [content, is_closed] = take_quoted();
      skip_spaces();
      if (is_closed && is_cell_over()) return content;
      // Text follows the closing quote, as when somebody typed `"Best" offers`. Such a cell is read
      // literally, unless its quoted part spans lines or cells.
      if (!is_closed || content.find_first_of("\r\n") != std::string::npos || contains(content, separator_))
        return std::nullopt;
    }
    while (!is_cell_over()) ++at_;
    return std::string(text_.substr(start, at_ - start));
  }

  bool skip_separator() {
    if (separator_ == 0 || at_ == text_.size() || text_[at_] != separator_) return false;
    ++at_;
    return true;
  }

  [[nodiscard]] std::size_t size() const { return at_; }

 private:
  [[nodiscard]] bool is_cell_over() const {
    return at_ == text_.size() || is_one_of(text_[at_], "\r\n") ||
           (separator_ != 0 && text_[at_] == separator_);
  }

  void skip_spaces() {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
  }

  std::pair<std::string, bool> take_quoted() {
    std::string content;
    while (true) {
      const std::size_t end = text_.find('"', ++at_);
      if (end == std::string_view::npos) return {"", false};
      content += text_.substr(at_, end - at_);
      at_ = end + 1;
      if (at_ == text_.size() || text_[at_] != '"') return {content, true};
      content += '"';
    }
  }

  std::string_view text_;
  char separator_;
  std::size_t at_ = 0;
};

}  // namespace

Result<std::vector<std::string>> take_record(Cursor& text, char separator) {
  constexpr std::size_t most_cells = 1000;
  RecordParser parser(text.rest().substr(0, longest_row), separator);
  std::vector<std::string> cells;
  bool is_too_wide = false;
  for (bool has_more = true; has_more; has_more = parser.skip_separator()) {
    std::optional<std::string> cell = parser.take_cell();
    if (!cell) {
      text.take_line();
      return invalid(
          "Cell {} starts with a quote that is not closed where the cell ends. Inside a cell, write a quote "
          "twice.",
          cells.size() + 1);
    }
    if (cells.size() < most_cells)
      cells.push_back(std::move(*cell));
    else if (!cell->empty())
      is_too_wide = true;
  }
  if (parser.size() == longest_row) {
    while (text.take_line().size() == longest_row) {
    }
    return make_error(ErrorCode::too_large, "The row is over {} bytes long.", longest_row);
  }
  text.take(parser.size());
  text.take_line();
  if (is_too_wide) return make_error(ErrorCode::too_large, "The row has over {} cells.", most_cells);
  return cells;
}

}  // namespace linnet::transfer
