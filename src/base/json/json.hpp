#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/result.hpp"

namespace linnet {

struct JsonMember;

/// A parsed JSON value. Numbers keep their digits, so that users' data comes back unrounded. Any threads may
/// read one value at once.
class Json {
 public:
  struct Number {
    std::string digits;
  };
  using Array = std::vector<Json>;
  using Object = std::vector<JsonMember>;
  using Value = std::variant<std::monostate, bool, Number, std::string, Array, Object>;

  static constexpr std::size_t max_depth = 32;

  /// Refuses invalid UTF-8, a name that an object has twice, and nesting past `depth`.
  static Result<Json> parse(std::string_view text, std::size_t depth = max_depth);

  Json() = default;
  explicit Json(Value value);

  [[nodiscard]] const Value& value() const { return value_; }
  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::monostate>(value_); }

  /// The typed accessors return null, or nothing, if the value is of another type.
  [[nodiscard]] const bool* boolean() const { return std::get_if<bool>(&value_); }
  [[nodiscard]] const std::string* string() const { return std::get_if<std::string>(&value_); }
  [[nodiscard]] const Array* array() const { return std::get_if<Array>(&value_); }
  [[nodiscard]] const Object* object() const { return std::get_if<Object>(&value_); }
  [[nodiscard]] std::optional<std::int64_t> integer() const;

  /// An array's items, and none for anything else.
  [[nodiscard]] std::span<const Json> items() const {
    return array() != nullptr ? *array() : std::span<const Json>();
  }
  /// An object's member, or JSON's null if there is none.
  const Json& operator[](std::string_view name) const;
  /// Takes a member out of an object. JSON's null if there is none.
  Json extract(std::string_view name);

  /// The value as JSON text, without white space.
  [[nodiscard]] std::string text() const;
  /// JSON text that is equal for documents which differ only in white space, escapes or the order of members.
  [[nodiscard]] std::string canonical_text() const;

 private:
  Value value_;
};

struct JsonMember {
  std::string name;
  Json value;
};

inline Json::Json(Value value) : value_(std::move(value)) {}

}  // namespace linnet
