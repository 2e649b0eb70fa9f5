#include "clicks/agent_rules.hpp"

#include <yaml-cpp/yaml.h>

#include <array>
#include <map>

#include "base/ip_address.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "clicks/bots.hpp"
#include "embedded/crawler_user_agents_json.hpp"
#include "embedded/regexes_yaml.hpp"
#include "links/rules.hpp"

namespace linnet {
namespace {

constexpr std::string_view unnamed = "Other";

/// The crawler list has these apps for the previews that they fetch. People browse inside them too, and the
/// user agent then starts as a browser's does.
constexpr auto apps = std::to_array<std::string_view>(
    {R"(AP3A\.240617\.008)", R"(Code\/1\.)", "Fluid", "Goodreads", "Hatena", "MetaIAB Facebook",
     R"(Notion\/)", "Sogou", R"(Trae\/)", R"(Tumblr\/)", "Viber", "WhatsApp"});

/// One top-level key's part of the YAML, so that the rules that are not used are not parsed.
std::string yaml_section(std::string_view yaml, std::string_view key) {
  std::string section;
  bool is_inside = false;
  for (const std::string_view line : split(yaml, '\n')) {
    if (!line.empty() && is_letter(line.front())) {
      is_inside = cut(line, ':').before == key;
    } else if (is_inside) {
      section.append(line) += '\n';
    }
  }
  return section;
}

bool has_tag(const Json& crawler, std::string_view tag) {
  const Json::Array* const tags = crawler["tags"].array();
  return tags != nullptr &&
         std::ranges::any_of(*tags, [&](const Json& one) { return one.string() && *one.string() == tag; });
}

/// Some rules take an app's name from the user agent, whatever it says.
bool could_name_a_person(std::string_view name) {
  return std::ranges::any_of(split(name, ' '), [](std::string_view word) {
    return contains(cut(word, '@').after, '.') || IpAddress::parse(word);
  });
}

}  // namespace

std::string AgentRules::Names::name_for(std::string_view user_agent) const {
  const auto match = patterns.first_match(user_agent);
  if (!match) return "";
  std::string name = names[*match];
  if (const std::size_t at = name.find("$1"); at != std::string::npos)
    name.replace(at, 2, patterns.first_group(*match, user_agent));
  return name;
}

AgentRules::Names AgentRules::load_families(std::string_view section, const std::string& name_field) {
  std::vector<std::string> patterns;
  std::vector<std::string> names;
  for (const auto& rule : YAML::Load(yaml_section(embedded::regexes_yaml, section))) {
    patterns.push_back(rule["regex"].as<std::string>());
    names.push_back(rule[name_field].as<std::string>("$1"));
  }
  return {PatternSet(patterns), std::move(names)};
}

AgentRules::Names AgentRules::load_bots() {
  std::map<std::string, std::vector<std::string>, std::greater<>> by_kind;
  const Json crawlers = Json::parse(embedded::crawler_user_agents_json).value();
  for (const Json& crawler : *crawlers.array()) {
    // curl and the like: an app or a script that follows a link does so for somebody.
    if (has_tag(crawler, "http-library")) continue;
    const std::string& pattern = *crawler["pattern"].string();
    by_kind[has_tag(crawler, "social-preview") ? "preview" : "bot"].push_back(
        std::ranges::find(apps, pattern) == apps.end() ? pattern : '^' + pattern);
  }

  // Most are one word, and RE2 takes kilobytes for each expression.
  constexpr std::size_t in_expression = 24;
  std::vector<std::string> patterns;
  std::vector<std::string> kinds;
  for (const auto& [kind, list] : by_kind) {
    for (std::size_t i = 0; i < list.size(); ++i) {
      if (i % in_expression == 0) {
        patterns.push_back(list[i]);
        kinds.push_back(kind);
      } else {
        patterns.back() += '|' + list[i];
      }
    }
  }
  return {PatternSet(patterns), std::move(kinds)};
}

AgentRules AgentRules::load() {
  return {load_families("user_agent_parsers", "family_replacement"),
          load_families("os_parsers", "os_replacement"), load_bots()};
}

bool AgentRules::is_bot(std::string_view user_agent) const {
  return calls_itself_a_bot(user_agent) || bots_.patterns.first_match(user_agent);
}

Agent AgentRules::read(std::string_view user_agent) const {
  Agent agent{browsers_.name_for(user_agent), systems_.name_for(user_agent)};
  if (agent.browser.empty() || could_name_a_person(agent.browser)) agent.browser = unnamed;
  if (agent.system.empty() || could_name_a_person(agent.system)) agent.system = unnamed;
  const std::string kind = bots_.name_for(user_agent);
  agent.is_bot = !kind.empty() || calls_itself_a_bot(user_agent);
  if (agent.is_bot) {
    agent.device = kind == "preview" ? "preview" : "bot";
  } else {
    agent.device = device_of(user_agent);
  }
  return agent;
}

}  // namespace linnet
