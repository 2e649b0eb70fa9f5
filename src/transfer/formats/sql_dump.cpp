#include "transfer/formats/sql_dump.hpp"

#include "base/text/text.hpp"

namespace linnet::transfer {
namespace {

char unescaped(char c) {
  constexpr std::string_view letters = "0bnrtZ";
  constexpr std::string_view meanings{"\0\b\n\r\t\x1A", 6};
  const std::size_t place = letters.find(c);
  return place == std::string_view::npos ? c : meanings[place];
}

std::string from_hex(std::string_view digits) {
  std::string bytes;
  for (std::size_t i = 0; i + 1 < digits.size(); i += 2)
    bytes += static_cast<char>(parse_integer<unsigned>(digits.substr(i, 2), 16).value_or(0));
  return bytes;
}

}  // namespace

bool SqlDump::is_one(std::string_view text) {
  const std::string start = to_lower(text.substr(0, 16384));
  const auto has_line = [&](std::string_view words) {
    return start.starts_with(words) || contains(start, fmt::format("\n{}", words));
  };
  const auto opens_with = [&](std::string_view words) { return start.starts_with(words); };
  return std::ranges::any_of(std::to_array({"--", "/*", "#", "set ", "use ", "drop ", "lock ", "start ",
                                            "create ", "insert ", "replace "}),
                             opens_with) &&
         std::ranges::any_of(
             std::to_array({"create table", "insert into", "insert ignore into", "replace into"}), has_line);
}

bool SqlDump::Token::is(std::string_view word_or_sign) const {
  return (kind == Kind::sign || kind == Kind::word) && equals_ignoring_case(text, word_or_sign);
}

void SqlDump::skip_comments() {
  for (text_.skip_space();; text_.skip_space()) {
    if (text_.skip("--") || text_.skip("#")) {
      text_.take_line();
    } else if (text_.skip("/*")) {
      while (!text_.at_end() && !text_.skip("*/")) text_.take(1);
    } else {
      return;
    }
  }
}

/// Takes a quoted string or name. One that is longer than any row may be is cut short, and so fails the later
/// checks.
SqlDump::Token SqlDump::take_quoted() {
  const std::string_view quote = text_.take(1);
  Token token{quote == "`" ? Token::Kind::name : Token::Kind::string};
  while (!text_.at_end()) {
    char c = text_.take(1).front();
    if (c == quote.front() && !text_.skip(quote)) return token;
    if (c == '\\' && quote != "`" && !text_.at_end()) c = unescaped(text_.take(1).front());
    if (token.text.size() < longest_row) token.text += c;
  }
  return {};
}

SqlDump::Token SqlDump::take_token() {
  skip_comments();
  const std::string_view ahead = text_.rest().substr(0, longest_row);
  if (ahead.empty()) return {};
  if (is_one_of(ahead.front(), "'\"`")) return take_quoted();
  const auto size =
      std::ranges::find_if_not(ahead, [](char c) { return is_alphanumeric(c) || is_one_of(c, "_$-"); }) -
      ahead.begin();
  return {size == 0 ? Token::Kind::sign : Token::Kind::word,
          std::string(text_.take(std::max<std::size_t>(size, 1)))};
}

SqlDump::Token SqlDump::take_table() {
  Token token = take_token();
  for (; token.kind != Token::Kind::end && !token.is("(") && !token.is(";") && !token.is("VALUES");
       token = take_token())
    table_ = token.text;
  return token;
}

/// Reads a list of columns in brackets, taking the first token of each entry as its name. In a CREATE TABLE,
/// the keys come last, and so shift no column.
std::vector<std::string> SqlDump::take_columns() {
  constexpr std::size_t most = 1000;
  constexpr std::size_t longest_name = 256;
  std::vector<std::string> columns;
  bool is_first = true;
  for (int depth = 1; depth > 0;) {
    const Token token = take_token();
    if (token.kind == Token::Kind::end) break;
    if (is_first && columns.size() < most) columns.push_back(to_lower(token.text.substr(0, longest_name)));
    depth += (token.is("(") ? 1 : 0) - (token.is(")") ? 1 : 0);
    is_first = depth == 1 && token.is(",");
  }
  return columns;
}

void SqlDump::note_table() {
  constexpr std::size_t most_bytes = std::size_t{8} << 20;
  std::vector<std::string> columns = take_columns();
  created_bytes_ += sizeof(decltype(created_)::value_type) + table_.size();
  for (const std::string& column : columns) created_bytes_ += sizeof(std::string) + column.size();
  if (created_bytes_ <= most_bytes) created_[table_] = std::move(columns);
}

bool SqlDump::move_to_values() {
  for (Token token = take_token(); token.kind != Token::Kind::end; token = take_token()) {
    if (token.is("CREATE") && take_token().is("TABLE") && take_table().is("(")) note_table();
    if (!token.is("INSERT") && !token.is("REPLACE")) continue;
    token = take_table();
    columns_ = created_.contains(table_) ? created_.at(table_) : std::vector<std::string>();
    if (token.is("(")) {
      columns_ = take_columns();
      token = take_token();
    }
    if (token.is("VALUES")) return true;
  }
  return false;
}

Result<std::vector<std::string>> SqlDump::take_row() {
  constexpr std::size_t most = 1000;
  std::vector<std::string> values(1);
  constexpr std::size_t most_bytes = 16 * longest_row;
  std::size_t bytes = 0;
  bool is_hex = false;
  for (Token token = take_token(); !token.is(")"); token = take_token()) {
    bytes += token.text.size();
    if (token.kind == Token::Kind::end || values.size() > most || bytes > most_bytes)
      return invalid("The dump ends or is damaged inside this row, so links may be missing. Make it again.");
    if (token.is(",")) {
      values.emplace_back();
    } else if (token.kind == Token::Kind::word && token.text.starts_with("0x")) {
      values.back() = from_hex(token.text.substr(2));
    } else if (!token.is("NULL")) {
      // A value's last token wins, so a prefix such as _binary is overwritten by the string after it.
      values.back() = is_hex ? from_hex(token.text) : token.text;
    }
    is_hex = token.is("X");
  }
  return values;
}

std::optional<Result<std::vector<std::string>>> SqlDump::next() {
  while (!is_among_values_ || !take_token().is("(")) {
    is_among_values_ = move_to_values();
    if (!is_among_values_) return std::nullopt;
  }
  auto row = take_row();
  is_among_values_ = take_token().is(",");
  return row;
}

}  // namespace linnet::transfer
