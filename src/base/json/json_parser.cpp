// Json::parse. This is the only file that includes Boost.JSON, whose own document type rounds numbers.

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <limits>

#include "base/json/json.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

using Text = boost::json::string_view;
using Status = boost::system::error_code;

/// A value takes twenty times the memory of its shortest text, so a limit on bytes is not enough.
constexpr std::size_t max_values = 1'000'000;

/// Builds a Json from the parser's events. Finished values wait on a stack until their container ends.
class Builder {
 public:
  static constexpr std::size_t max_object_size = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t max_array_size = max_object_size;
  static constexpr std::size_t max_key_size = max_object_size;
  static constexpr std::size_t max_string_size = max_object_size;

  [[nodiscard]] bool has_too_many() const { return count_ > max_values; }
  Json take() { return std::move(values_.back()); }
  [[nodiscard]] const std::optional<std::string>& repeated_name() const { return repeated_name_; }

  static bool on_document_begin(Status&) { return true; }
  static bool on_document_end(Status&) { return true; }
  static bool on_object_begin(Status&) { return true; }
  static bool on_array_begin(Status&) { return true; }
  static bool on_comment_part(Text, Status&) { return true; }
  static bool on_comment(Text, Status&) { return true; }

  bool on_key_part(Text part, std::size_t, Status&) { return gather(part); }
  bool on_string_part(Text part, std::size_t, Status&) { return gather(part); }
  bool on_number_part(Text part, Status&) { return gather(part); }

  bool on_key(Text last, std::size_t, Status&) {
    names_.push_back(gathered(last));
    return true;
  }
  bool on_string(Text last, std::size_t, Status&) { return push(gathered(last)); }
  bool on_int64(std::int64_t, Text last, Status&) { return push(Json::Number{gathered(last)}); }
  bool on_uint64(std::uint64_t, Text last, Status&) { return push(Json::Number{gathered(last)}); }
  bool on_double(double, Text last, Status&) { return push(Json::Number{gathered(last)}); }
  bool on_bool(bool value, Status&) { return push(value); }
  bool on_null(Status&) { return push(std::monostate()); }

  bool on_array_end(std::size_t size, Status&) {
    const auto first = values_.end() - static_cast<std::ptrdiff_t>(size);
    Json::Array items(std::make_move_iterator(first), std::make_move_iterator(values_.end()));
    values_.erase(first, values_.end());
    return push(std::move(items));
  }

  bool on_object_end(std::size_t size, Status&) {
    Json::Object members(size);
    for (std::size_t left = size; left > 0; --left) {
      members[left - 1] = {std::move(names_.back()), std::move(values_.back())};
      names_.pop_back();
      values_.pop_back();
    }
    if (size > 1) note_repeated_name(members);
    return push(std::move(members));
  }

 private:
  bool gather(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  std::string gathered(Text last) {
    gather(last);
    return std::exchange(parts_, {});
  }

  template <class T>
  bool push(T value) {
    values_.emplace_back(Json::Value(std::in_place_type<T>, std::move(value)));
    return ++count_ <= max_values;
  }

  void note_repeated_name(const Json::Object& members) {
    std::vector<std::string_view> names;
    names.reserve(members.size());
    for (const JsonMember& member : members) names.emplace_back(member.name);
    std::ranges::sort(names);
    if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) repeated_name_ = *twice;
  }

  std::size_t count_ = 0;
  std::string parts_;
  std::vector<std::string> names_;
  std::vector<Json> values_;
  std::optional<std::string> repeated_name_;
};

}  // namespace

Result<Json> Json::parse(std::string_view text, std::size_t depth) {
  // Windows tools put a byte order mark before UTF-8, and RFC 8259 lets a reader ignore it.
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  boost::json::parse_options options;
  options.max_depth = depth;
  boost::json::basic_parser<Builder> parser(options);
  Status status;
  const std::size_t used = parser.write_some(false, text.data(), text.size(), status);
  if (parser.handler().has_too_many())
    return make_error(ErrorCode::too_large, "The JSON has over {} values. Split the call.", max_values);
  if (status == boost::json::error::too_deep) return invalid("The JSON is nested more than {} deep.", depth);
  if (status && (!is_utf8(text) || text.find('\0') != std::string_view::npos)) {
    return invalid("The JSON is not UTF-8 text. Send it as UTF-8.");
  }
  if (status) return invalid("The JSON is not valid at byte {}: {}.", used + 1, status.message());
  if (used != text.size())
    return invalid("The JSON is not valid: more follows its end, at byte {}.", used + 1);
  if (const auto& name = parser.handler().repeated_name()) {
    return invalid("The JSON has the field {} twice in one object.", quote(*name));
  }
  return parser.handler().take();
}

}  // namespace linnet
