// The kinds of value that a link's fields have. A kind reads its values from JSON, checks them and writes
// them.
#pragma once

#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "links/fields/field_table.hpp"

namespace linnet {

namespace kinds {

/// What a kind does unless it says otherwise: it takes any value of its type, and leads nowhere.
struct Kind {
  static constexpr bool is_text = false;
  static Result<> check(auto& /*value*/, const FieldRules& /*rules*/) { return Done{}; }
  static void add_destinations(const auto& /*value*/, std::vector<std::string>& /*all*/) {}
};

/// One line of text. Empty is shown as null.
struct Line {
  static constexpr bool is_text = true;
  /// Starts the message of a refusal.
  std::string_view subject;
  std::size_t most_characters = 0;

  static std::optional<std::string> read(Fields& json, std::string_view name) { return json.text(name); }
  static void write(JsonWriter& out, const std::string& text) { out.string_or_null(text); }
  Result<> check(const std::string& text, const FieldRules& rules) const;
  static void add_destinations(const std::string& /*text*/, std::vector<std::string>& /*all*/) {}
};

/// Text that may have line breaks and tabs.
struct Lines {
  static constexpr bool is_text = true;
  /// The subject and the limit.
  Line line;

  static constexpr auto read = Line::read;
  static constexpr auto write = Line::write;
  static constexpr auto add_destinations = Line::add_destinations;
  Result<> check(std::string& stored, const FieldRules& rules) const {
    if (trim(stored).empty()) stored.clear();
    std::string text = stored;
    std::ranges::replace_if(text, [](char c) { return is_one_of(c, "\n\r\t"); }, ' ');
    if (has_control_character(text))
      return invalid("{} has a control character other than a line break or a tab. Remove it.", line.subject);
    return line.check(text, rules);
  }
};

/// A destination.
struct Url : Kind {
  static constexpr bool is_text = true;
  static std::optional<TargetUrl> read(Fields& json, std::string_view name);
  static void write(JsonWriter& out, const TargetUrl& url) { out.string(url.text()); }
  static Result<> check(TargetUrl& url, const FieldRules& rules);
  static void add_destinations(const TargetUrl& url, std::vector<std::string>& all) {
    all.push_back(url.text());
  }
  static void change_destinations(TargetUrl& url, const Retarget& retarget) {
    url = TargetUrl::trusted(retarget(url.text()));
  }
};

/// A destination that a link may do without. Empty is shown as null.
struct OptionalUrl {
  static constexpr bool is_text = true;
  static constexpr auto read = Line::read;
  static constexpr auto write = Line::write;
  static Result<> check(std::string& url, const FieldRules& rules);
  static void add_destinations(const std::string& url, std::vector<std::string>& all) {
    if (!url.empty()) all.push_back(url);
  }
  static void change_destinations(std::string& url, const Retarget& retarget) { url = retarget(url); }
};

struct Flag : Kind {
  static std::optional<bool> read(Fields& json, std::string_view name) { return json.boolean(name); }
  static void write(JsonWriter& out, bool value) { out.boolean(value); }
};

/// The first and the last Instant stand for no time, and are shown as null.
struct Time : Kind {
  static constexpr bool is_text = true;
  static std::optional<Instant> read(Fields& json, std::string_view name) { return json.time(name); }
  static void write(JsonWriter& out, Instant time) { out.time(time); }
};

/// A number from 1 up. Zero stands for none, and is shown as null.
struct Count {
  static constexpr bool is_text = false;
  std::int64_t most = 0;

  std::optional<std::uint64_t> read(Fields& json, std::string_view name) const {
    return json.number(name, 1, most);
  }
  static void write(JsonWriter& out, std::uint64_t count) { out.count_or_null(count); }
  static Result<> check(std::uint64_t /*count*/, const FieldRules& /*rules*/) { return Done{}; }
  static void add_destinations(std::uint64_t /*count*/, std::vector<std::string>& /*all*/) {}
};

struct Tags : Kind {
  static std::optional<std::vector<std::string>> read(Fields& json, std::string_view name) {
    return json.texts(name);
  }
  static void write(JsonWriter& out, const std::vector<std::string>& tags) { out.strings(tags); }
  static Result<> check(std::vector<std::string>& tags, const FieldRules& rules);
};

/// Only their number and their spelling are checked here. Whether a caller can have them is for LinkNames to
/// say.
struct Aliases : Kind {
  static constexpr auto read = Tags::read;
  static constexpr auto write = Tags::write;
  static Result<> check(std::vector<std::string>& aliases, const FieldRules& rules);
};

/// A JSON object, which is kept as its text.
struct Metadata : Kind {
  static std::optional<std::string> read(Fields& json, std::string_view name) {
    return json.object_text(name);
  }
  static void write(JsonWriter& out, const std::string& object) { out.raw_or_null(object); }
  static Result<> check(const std::string& object, const FieldRules& rules);
};

struct RedirectStatus : Kind {
  static std::optional<RedirectType> read(Fields& json, std::string_view name);
  static void write(JsonWriter& out, RedirectType type) { out.number(static_cast<std::int64_t>(type)); }
};

/// It is read as it was typed. The use cases put its hash in its place before a link gets it.
struct Password : Kind {
  static constexpr bool is_text = true;
  static std::optional<std::string> read(Fields& json, std::string_view name);
  static void write(JsonWriter& out, const std::string& hash) { out.string_or_null(hash); }
};

/// A list of rules or of variants, each of which has a destination.
template <class Choice>
struct Choices : Kind {
  static std::optional<std::vector<Choice>> read(Fields& json, std::string_view name);
  static void write(JsonWriter& out, const std::vector<Choice>& choices);
  static Result<> check(std::vector<Choice>& choices, const FieldRules& rules);
  static void add_destinations(const std::vector<Choice>& choices, std::vector<std::string>& all) {
    for (const Choice& choice : choices) all.push_back(choice.target);
  }
  static void change_destinations(std::vector<Choice>& choices, const Retarget& retarget) {
    for (Choice& choice : choices) choice.target = retarget(choice.target);
  }
};
using Rules = Choices<Rule>;
using Split = Choices<Variant>;

}  // namespace kinds

template <>
struct proto::Codec<TargetUrl> {
  static std::string encode(const TargetUrl& url) { return url.text(); }
  static void decode(std::string_view bytes, TargetUrl& url) { url = TargetUrl::trusted(std::string(bytes)); }
};

template <>
struct proto::Codec<Rule>
    : Message<Member<1, &Rule::target>, Member<2, &Rule::countries>, Member<3, &Rule::devices>,
              Member<4, &Rule::systems>, Member<5, &Rule::languages>, Member<6, &Rule::from>,
              Member<7, &Rule::until>> {};

template <>
struct proto::Codec<Variant> : Message<Member<1, &Variant::target>, Member<2, &Variant::weight>> {};

}  // namespace linnet
