#pragma once

// Typed access to the fields of a request's JSON object, with error messages for the client.

#include <algorithm>

#include "base/json/json.hpp"
#include "base/text/time_text.hpp"

namespace linnet {

/// Refuses an object's first field that is not among `known`, and suggests the nearest.
Result<> require_known_fields(const Json& object, const std::vector<std::string_view>& known);

/// Reads an object's fields by their types. A field that is absent, null or of the wrong type reads as
/// nothing, and the first error is kept: check `outcome` after the last read. The object must outlive the
/// reader, which is for one thread.
class Fields {
 public:
  Fields(const Json& object, const std::vector<std::string_view>& known)
      : object_(object), outcome_(require_known_fields(object, known)) {}

  /// For an object that may have any fields.
  explicit Fields(const Json& object) : object_(object) {}

  [[nodiscard]] const Result<>& outcome() const { return outcome_; }

  [[nodiscard]] bool is_null(std::string_view name) const {
    const Json::Object* const members = object_.object();
    return members != nullptr && std::ranges::any_of(*members, [&](const JsonMember& member) {
             return member.name == name && member.value.is_null();
           });
  }

  std::optional<std::string> text(std::string_view name) {
    if (const std::string* const text = object_[name].string()) return *text;
    return nothing(name, "a string");
  }

  std::optional<bool> boolean(std::string_view name) {
    if (const bool* const value = object_[name].boolean()) return *value;
    return nothing(name, "true or false");
  }

  std::optional<std::vector<std::string>> texts(std::string_view name) {
    const Json::Array* const items = object_[name].array();
    if (items == nullptr || !std::ranges::all_of(*items, &Json::string))
      return nothing(name, "an array of strings");
    std::vector<std::string> texts;
    for (const Json& item : *items) texts.push_back(*item.string());
    return texts;
  }

  std::optional<std::string> object_text(std::string_view name) {
    if (object_[name].object() != nullptr) return object_[name].text();
    return nothing(name, "a JSON object");
  }

  std::optional<Instant> time(std::string_view name) {
    const std::string* const text = object_[name].string();
    if (const auto time = text != nullptr ? parse_rfc3339(*text) : std::nullopt) return time;
    return nothing(name, "an RFC 3339 time with its offset, such as \"2030-01-31T12:00:00Z\"");
  }

  std::optional<std::uint64_t> number(std::string_view name, std::int64_t least, std::int64_t most) {
    if (const auto value = object_[name].integer(); value >= least && value <= most) return value;
    return nothing(name, fmt::format("a whole number from {} to {}", least, most));
  }

  /// Reads a field with `parse`, which returns nothing for a bad value. `expected` describes a good value,
  /// for the error message.
  template <class Parse>
  auto parsed(std::string_view name, std::string_view expected, const Parse& parse)
      -> decltype(parse(Json())) {
    if (auto value = parse(object_[name])) return value;
    return nothing(name, expected);
  }

  /// Reads an array of objects, calling `read` for each.
  template <class Item>
  std::optional<std::vector<Item>> list(std::string_view name, Result<Item> (*read)(const Json&)) {
    if (object_[name].array() == nullptr) return nothing(name, "an array of objects");
    std::vector<Item> items;
    for (const Json& json : *object_[name].array()) {
      Result<Item> item = read(json);
      if (!item) {
        if (outcome_)
          outcome_ = invalid("Entry {} of \"{}\": {}", items.size() + 1, name, item.error().message);
        return std::nullopt;
      }
      items.push_back(std::move(*item));
    }
    return items;
  }

  /// For an edit: sets `value` to the field's text, empties it for a null, and leaves it if the field is
  /// absent.
  void update(std::string_view name, std::string& value) {
    value = text(name).value_or(is_null(name) ? "" : value);
  }

 private:
  std::nullopt_t nothing(std::string_view name, std::string_view expected) {
    if (outcome_ && !object_[name].is_null()) outcome_ = invalid("\"{}\" must be {}.", name, expected);
    return std::nullopt;
  }

  const Json& object_;
  Result<> outcome_;
};

}  // namespace linnet
