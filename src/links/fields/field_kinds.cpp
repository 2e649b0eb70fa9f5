#include "links/fields/field_kinds.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"
#include "links/fields/link_details.hpp"
#include "links/fields/settings_json.hpp"
#include "links/model/rules.hpp"

namespace linnet::kinds {
namespace {

Result<> check_length(std::string_view subject, std::string_view text, std::size_t most) {
  // No character takes less than a byte.
  if (text.size() <= most) return Done{};
  if (const std::size_t length = code_points(text).size(); length > most)
    return invalid("{} has {} characters, and the most is {}.", subject, length, most);
  return Done{};
}

void write_choice(JsonWriter& out, const Rule& rule) {
  const auto write_list = [&](std::string_view name, std::string_view list) {
    if (list.empty()) return;
    out.name(name).begin_array();
    for (const std::string_view item : split(list, ',')) out.string(item);
    out.end_array();
  };
  out.begin_object().name("if").begin_object();
  write_list("countries", rule.countries);
  write_list("devices", rule.devices);
  write_list("systems", rule.systems);
  write_list("languages", rule.languages);
  if (rule.from != Instant::min()) out.name("from").time(rule.from);
  if (rule.until != Instant::max()) out.name("until").time(rule.until);
  out.end_object().name("long_url").string(rule.target).end_object();
}

void write_choice(JsonWriter& out, const Variant& variant) {
  out.begin_object()
      .name("long_url")
      .string(variant.target)
      .name("weight")
      .count(variant.weight)
      .end_object();
}

Result<> check_choice(const Rule& rule) { return check_conditions(rule); }
Result<> check_choice(const Variant& /*variant*/) { return Done{}; }

}  // namespace

Result<> Line::check(const std::string& text, const FieldRules& /*rules*/) const {
  TRY(check_length(subject, text, most_characters));
  if (has_control_character(text))
    return invalid("{} has a control character, such as a line break or a tab. Remove it.", subject);
  return Done{};
}

std::optional<TargetUrl> Url::read(Fields& json, std::string_view name) {
  std::optional<std::string> text = json.text(name);
  return text ? std::optional(TargetUrl::trusted(std::move(*text))) : std::nullopt;
}

Result<> Url::check(TargetUrl& url, const FieldRules& rules) {
  TRY_ASSIGN(url, TargetUrl::check(url.text(), rules.targets, rules.own_bases));
  return Done{};
}

Result<> Tags::check(std::vector<std::string>& tags, const FieldRules& rules) {
  constexpr Line one_tag{.subject = "A tag", .most_characters = 64};
  constexpr std::size_t most = 32;
  for (const std::string& spelling : std::exchange(tags, {})) {
    std::string tag = normalise_tag(spelling);
    if (tag.empty()) return invalid("A tag is empty. Remove it from \"tags\".");
    TRY(one_tag.check(tag, rules));
    if (std::ranges::count(tags, tag_key(tag), tag_key) == 0) tags.push_back(std::move(tag));
    if (tags.size() > most) return invalid("A link can have at most {} tags.", most);
  }
  return Done{};
}

Result<> OptionalUrl::check(std::string& url, const FieldRules& rules) {
  if (url.empty()) return Done{};
  const Result<TargetUrl> checked = TargetUrl::check(url, rules.targets, rules.own_bases);
  if (!checked) return make_error(checked.error().code, "In \"expired_url\": {}", checked.error().message);
  url = checked->text();
  return Done{};
}

Result<> Aliases::check(std::vector<std::string>& aliases, const FieldRules& /*rules*/) {
  constexpr std::size_t most = 20;
  for (const std::string& spelling : std::exchange(aliases, {})) {
    if (spelling.empty())
      return make_error(ErrorCode::invalid_alias, "An alias is empty. Remove it from \"aliases\".");
    TRY_ASSIGN(const Code alias, Code::from_alias(spelling));
    if (std::ranges::count(aliases, alias.text()) == 0) aliases.push_back(alias.text());
    if (aliases.size() > most) return invalid("A link can have at most {} more aliases.", most);
  }
  return Done{};
}

Result<> Metadata::check(const std::string& object, const FieldRules& /*rules*/) {
  constexpr std::size_t most_bytes = 8192;
  if (object.size() <= most_bytes) return Done{};
  return make_error(ErrorCode::too_large, "The metadata takes {} bytes, and the most is {}.", object.size(),
                    most_bytes);
}

std::optional<RedirectType> RedirectStatus::read(Fields& json, std::string_view name) {
  return json.parsed(name, "the number 301, 302, 307 or 308",
                     [](const Json& value) { return to_redirect_type(value.integer().value_or(0)); });
}

std::optional<std::string> Password::read(Fields& json, std::string_view name) {
  // An empty one, from a script's unset variable, would leave the link open.
  return json.parsed(name, "a string that is not empty, or null for none", [](const Json& value) {
    return value.string() != nullptr && !value.string()->empty() ? std::optional(*value.string())
                                                                 : std::nullopt;
  });
}

template <class Choice>
std::optional<std::vector<Choice>> Choices<Choice>::read(Fields& json, std::string_view name) {
  if constexpr (std::is_same_v<Choice, Rule>) {
    return json.list(name, read_rule);
  } else {
    return json.list(name, read_variant);
  }
}

template <class Choice>
void Choices<Choice>::write(JsonWriter& out, const std::vector<Choice>& choices) {
  out.begin_array();
  for (const Choice& choice : choices) write_choice(out, choice);
  out.end_array();
}

template <class Choice>
Result<> Choices<Choice>::check(std::vector<Choice>& choices, const FieldRules& rules) {
  constexpr std::string_view name = std::is_same_v<Choice, Rule> ? "rules" : "split";
  constexpr std::size_t most = 100;
  if (choices.size() > most) return invalid("\"{}\" can have at most {} entries.", name, most);
  for (std::size_t i = 0; i < choices.size(); ++i) {
    const auto target = TargetUrl::check(choices[i].target, rules.targets, rules.own_bases);
    const Result<> checked = target ? check_choice(choices[i]) : target.error();
    if (!checked)
      return make_error(checked.error().code, "Entry {} of \"{}\": {}", i + 1, name, checked.error().message);
    choices[i].target = target->text();
  }
  return Done{};
}

template struct Choices<Rule>;
template struct Choices<Variant>;

}  // namespace linnet::kinds
