#include "base/json/json_writer.hpp"

#include <array>
#include <utility>

#include "base/text/time_text.hpp"

#include <fmt/core.h>

#include "base/text/text.hpp"

namespace linnet {
namespace {

/// How much of the text's start needs no escape.
std::size_t count_plain(std::string_view text) {
  std::size_t at = 0;
  for (; at + ByteBlock::size <= text.size(); at += ByteBlock::size) {
    const auto bytes = ByteBlock::load(&text[at]);
    if (ByteBlock::first_set((bytes < 0x20) | (bytes == 0x7f) | (bytes == '"') | (bytes == '\\')) <
        ByteBlock::size)
      break;
  }
  static constexpr auto is_plain = [] {
    std::array<bool, 256> table{};
    for (int c = 0x20; c < 256; ++c) table.at(c) = c != 0x7f && c != '"' && c != '\\';
    return table;
  }();
  while (at < text.size() && is_plain[static_cast<unsigned char>(text[at])]) ++at;
  return at;
}

}  // namespace

inline char* JsonWriter::extend(std::size_t count) {
  if (written_ + count > text_.size()) text_.resize(written_ + count + usual_size);
  return &text_[std::exchange(written_, written_ + count)];
}

inline void JsonWriter::put(char byte) { *extend(1) = byte; }

inline void JsonWriter::put(std::string_view bytes) { bytes.copy(extend(bytes.size()), bytes.size()); }

std::string JsonWriter::take() {
  text_.resize(std::exchange(written_, 0));
  return std::move(text_);
}

JsonWriter& JsonWriter::name(std::string_view text) {
  string(text);
  put(':');
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  open('"');
  while (true) {
    const std::size_t plain = count_plain(text);
    put(text.substr(0, plain));
    if (plain == text.size()) return close('"');
    switch (text[plain]) {
      case '"': put(R"(\")"); break;
      case '\\': put(R"(\\)"); break;
      case '\n': put(R"(\n)"); break;
      case '\t': put(R"(\t)"); break;
      default: put(fmt::format("\\u{:04x}", static_cast<int>(text[plain])));
    }
    text.remove_prefix(plain + 1);
  }
}

JsonWriter& JsonWriter::time(Instant value) {
  return value == Instant::min() || value == Instant::max() ? null() : string(format_rfc3339(value));
}

JsonWriter& JsonWriter::strings(const std::vector<std::string>& texts) {
  begin_array();
  for (const std::string& text : texts) string(text);
  return end_array();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (after_value_) put(',');
  put(json);
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  if (after_value_) put(',');
  put(bracket);
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  put(bracket);
  after_value_ = true;
  return *this;
}

}  // namespace linnet
