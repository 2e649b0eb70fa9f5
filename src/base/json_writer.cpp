#include "base/json_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace linnet {

JsonWriter& JsonWriter::name(std::string_view text) {
  string(text);
  text_ += ':';
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::string(std::string_view text) {
  open('"');
  while (true) {
    const auto* const special =
        std::ranges::find_if(text, [](char c) { return c == '"' || c == '\\' || is_control(c); });
    const std::size_t plain = special - text.begin();
    text_ += text.substr(0, plain);
    if (plain == text.size()) return close('"');
    switch (*special) {
      case '"': text_ += R"(\")"; break;
      case '\\': text_ += R"(\\)"; break;
      case '\n': text_ += R"(\n)"; break;
      case '\t': text_ += R"(\t)"; break;
      default: text_ += fmt::format("\\u{:04x}", static_cast<int>(*special));
    }
    text.remove_prefix(plain + 1);
  }
}

JsonWriter& JsonWriter::strings(const std::vector<std::string>& texts) {
  begin_array();
  for (const std::string& text : texts) string(text);
  return end_array();
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (after_value_) text_ += ',';
  text_ += json;
  after_value_ = true;
  return *this;
}

JsonWriter& JsonWriter::open(char bracket) {
  if (after_value_) text_ += ',';
  text_ += bracket;
  after_value_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  after_value_ = true;
  return *this;
}

}  // namespace linnet
