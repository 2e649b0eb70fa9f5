#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/system/clock.hpp"

namespace linnet {

/// Writes JSON from left to right, and puts in the commas. Strings must be valid UTF-8. The caller must
/// balance the brackets. For one thread at a time.
class JsonWriter {
 public:
  JsonWriter& begin_object() { return open('{'); }
  JsonWriter& end_object() { return close('}'); }
  JsonWriter& begin_array() { return open('['); }
  JsonWriter& end_array() { return close(']'); }

  /// The name of the member whose value comes next.
  JsonWriter& name(std::string_view text);

  JsonWriter& string(std::string_view text);
  /// Writes null for an empty text.
  JsonWriter& string_or_null(std::string_view text) { return text.empty() ? null() : string(text); }
  /// Writes an RFC 3339 time, or null for Instant::min() and Instant::max(), which stand for no time.
  JsonWriter& time(Instant value);
  JsonWriter& strings(const std::vector<std::string>& texts);
  JsonWriter& number(std::int64_t value) { return raw(std::to_string(value)); }
  JsonWriter& count(std::uint64_t value) { return raw(std::to_string(value)); }
  /// Null if it is zero.
  JsonWriter& count_or_null(std::uint64_t value) { return value == 0 ? null() : count(value); }
  JsonWriter& boolean(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& null() { return raw("null"); }
  /// A value that is JSON already.
  JsonWriter& raw(std::string_view json);
  /// Null if it is empty.
  JsonWriter& raw_or_null(std::string_view json) { return json.empty() ? null() : raw(json); }

  std::string take();

 private:
  static constexpr std::size_t usual_size = 768;

  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);
  /// Gives the place for so many more bytes.
  char* extend(std::size_t count);
  void put(char byte);
  void put(std::string_view bytes);

  /// It is kept longer than what is written, since an append costs more than most of the pieces do.
  std::string text_;
  std::size_t written_ = 0;
  bool after_value_ = false;
};

}  // namespace linnet
