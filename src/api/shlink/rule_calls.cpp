#include "api/responses.hpp"
#include "api/shlink/calls.hpp"
#include "base/text/unicode.hpp"

namespace linnet::api::shlink {
namespace {

constexpr auto systems =
    std::to_array<std::string_view>({"Android", "iOS", "Windows", "macOS", "Linux", "ChromeOS"});

Result<> add_condition(Rule& rule, const std::string& type, std::string value) {
  const Rule before = rule;
  const auto set = [&]<class T>(T Rule::* field, std::type_identity_t<T> to) -> Result<> {
    if (before.*field != Rule().*field)
      return invalid("A rule has two conditions of the kind {}.", quote(type));
    rule.*field = std::move(to);
    return Done{};
  };
  if (value.empty() || contains(value, ','))
    return invalid("A condition of the kind {} needs one value.", quote(type));
  if (type == "geolocation-country-code") return set(&Rule::countries, value);
  if (type == "language") {
    std::ranges::replace(value, '_', '-');
    return set(&Rule::languages, value);
  }
  if (type == "device") {
    const auto* const system = std::ranges::find_if(
        systems, [&](std::string_view name) { return equals_ignoring_case(name, value); });
    if (system != systems.end()) return set(&Rule::systems, std::string(*system));
    return set(&Rule::devices, value == "mobile" ? "mobile,tablet" : value);
  }
  if (type != "before-date" && type != "after-date")
    return invalid(
        "This server has no rules of the kind {}. It has device, language, geolocation-country-code, "
        "before-date and after-date.",
        quote(type));
  const std::optional<Instant> time = parse_date(value);
  if (!time) return invalid("{} is not a date.", quote(value));
  return set(type == "before-date" ? &Rule::until : &Rule::from, *time);
}

Result<Rule> read_shlink_rule(const Json& object) {
  Fields fields(object);
  Rule rule{.target = fields.text("longUrl").value_or("")};
  if (object["conditions"].array() == nullptr) return invalid("\"conditions\" must be a list.");
  for (const Json& item : *object["conditions"].array()) {
    Fields condition(item);
    TRY(add_condition(rule, condition.text("type").value_or(""), condition.text("matchValue").value_or("")));
  }
  return rule;
}

using Conditions = std::vector<std::pair<std::string_view, std::string>>;

/// Shlink's conditions have one value each, so a rule with lists becomes one for each combination.
std::vector<Conditions> spread(const Rule& rule) {
  constexpr std::size_t most = 1000;
  std::vector<Conditions> all(1);
  const auto multiply = [&](std::string_view type, std::string_view list) {
    if (list.empty()) return;
    for (const Conditions& earlier : std::exchange(all, {})) {
      for (const std::string_view value : split(list, ',')) {
        if (all.size() < most) all.emplace_back(earlier).emplace_back(type, value);
      }
    }
  };
  multiply("device", to_lower(rule.systems));
  multiply("device", rule.devices == "mobile,tablet" ? "mobile" : rule.devices);
  multiply("language", rule.languages);
  multiply("geolocation-country-code", rule.countries);
  multiply("after-date", format_date(rule.from));
  multiply("before-date", format_date(rule.until));
  return all;
}

http::Response rules_response(const Result<Link>& link, Exchange& exchange) {
  if (!link) return exchange.link_refusal(link.error());
  JsonWriter out;
  out.begin_object().name("defaultLongUrl").string(link->target.text()).name("redirectRules").begin_array();
  for (std::size_t priority = 0; const Rule& rule : link->options.rules) {
    for (const Conditions& conditions : spread(rule)) {
      out.begin_object()
          .name("longUrl")
          .string(rule.target)
          .name("priority")
          .count(++priority)
          .name("conditions")
          .begin_array();
      for (const auto& [type, value] : conditions)
        out.begin_object()
            .name("type")
            .string(type)
            .name("matchKey")
            .null()
            .name("matchValue")
            .string(value)
            .end_object();
      out.end_array().end_object();
    }
  }
  return json_response(200, out.end_array().end_object().take());
}

}  // namespace

Answer get_rules(Exchange& exchange) {
  const Result<Link> link = co_await exchange.link();
  co_return rules_response(link, exchange);
}

Answer set_rules(Exchange& exchange) {
  Fields fields(exchange.body.json());
  LinkEdit edit;
  edit.details.set(&LinkOptions::rules,
                   fields.list("redirectRules", read_shlink_rule).value_or(std::vector<Rule>()));
  if (!fields.outcome())
    co_return Problem::invalid_data({"redirectRules"}, fields.outcome().error().message).response();
  const Result<Link> link =
      co_await exchange.use.edit_links.edit(exchange.call, exchange.link_name(), std::move(edit));
  co_return rules_response(link, exchange);
}

}  // namespace linnet::api::shlink
