#include "base/json/json.hpp"

#include <algorithm>

#include "base/json/json_writer.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

void write(JsonWriter& out, const Json& json, bool sorted) {
  if (const Json::Object* const object = json.object()) {
    std::vector<const JsonMember*> members;
    for (const JsonMember& member : *object) members.push_back(&member);
    if (sorted) std::ranges::sort(members, {}, &JsonMember::name);
    out.begin_object();
    for (const JsonMember* const member : members) write(out.name(member->name), member->value, sorted);
    out.end_object();
  } else if (const Json::Array* const array = json.array()) {
    out.begin_array();
    for (const Json& item : *array) write(out, item, sorted);
    out.end_array();
  } else if (const auto* const number = std::get_if<Json::Number>(&json.value())) {
    out.raw(number->digits);
  } else if (const std::string* const string = json.string()) {
    out.string(*string);
  } else if (const bool* const boolean = json.boolean()) {
    out.boolean(*boolean);
  } else {
    out.null();
  }
}

std::string to_text(const Json& json, bool sorted) {
  JsonWriter out;
  write(out, json, sorted);
  return out.take();
}

}  // namespace

std::optional<std::int64_t> Json::integer() const {
  const auto* const number = std::get_if<Number>(&value_);
  if (number == nullptr) return std::nullopt;
  // Spreadsheets and some languages write every number with a fraction.
  const auto [whole, fraction] = cut(number->digits, '.');
  if (fraction.find_first_not_of('0') != std::string_view::npos) return std::nullopt;
  return parse_integer<std::int64_t>(whole);
}

const Json& Json::operator[](std::string_view name) const {
  static const Json absent;
  const Object* const members = object();
  if (members == nullptr) return absent;
  const auto found = std::ranges::find(*members, name, &JsonMember::name);
  return found == members->end() ? absent : found->value;
}

Json Json::extract(std::string_view name) {
  auto* const members = std::get_if<Object>(&value_);
  if (members == nullptr) return {};
  const auto found = std::ranges::find(*members, name, &JsonMember::name);
  if (found == members->end()) return {};
  Json extracted = std::move(found->value);
  members->erase(found);
  return extracted;
}

std::string Json::text() const { return to_text(*this, false); }

std::string Json::canonical_text() const { return to_text(*this, true); }

}  // namespace linnet
