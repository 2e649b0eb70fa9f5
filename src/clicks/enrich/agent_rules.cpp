#include "clicks/enrich/agent_rules.hpp"

#include <yaml-cpp/yaml.h>

#include <array>
#include <map>

#include "base/system/ip_address.hpp"
#include "base/text/text.hpp"
#include "embedded/agent_patterns_txt.hpp"
#include "embedded/regexes_yaml.hpp"
#include "links/model/rules.hpp"

namespace linnet {
namespace {

constexpr std::string_view unnamed = "Other";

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

/// Whether a name holds an email or IP address, which must not be stored. Some rules copy an app's name from
/// the user agent, whatever it says.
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

AgentRules::Signs AgentRules::load_signs() {
  // In the order of AgentKind.
  constexpr auto names = std::to_array<std::string_view>({"person", "probe", "preview", "bot"});
  std::vector<std::string> ignored;
  std::vector<std::string> scanners;
  std::vector<std::string> monitors;
  std::vector<std::string> patterns;
  std::vector<AgentKind> kinds;
  for (const std::string_view line : split(trim(embedded::agent_patterns_txt), '\n')) {
    const auto [name, pattern] = cut(line, '\t');
    if (name == "ignore") {
      ignored.emplace_back(pattern);
    } else if (name == "scanner" || name == "monitor") {
      (name == "scanner" ? scanners : monitors).emplace_back(pattern);
    } else {
      patterns.emplace_back(pattern);
      kinds.push_back(static_cast<AgentKind>(std::ranges::find(names, name) - names.begin()));
    }
  }
  return {PatternSet(ignored), PatternSet(patterns), std::move(kinds), PatternSet(scanners),
          PatternSet(monitors)};
}

AgentRules AgentRules::load() {
  return {load_families("user_agent_parsers", "family_replacement"),
          load_families("os_parsers", "os_replacement"), load_signs()};
}

AgentKind AgentRules::kind_of(std::string_view user_agent) const {
  const auto match = signs_.patterns.first_match(signs_.ignored.blank_out(user_agent));
  return match ? signs_.kinds[*match] : AgentKind::person;
}

std::string_view AgentRules::bot_kind_of(std::string_view user_agent) const {
  const AgentKind kind = kind_of(user_agent);
  if (kind != AgentKind::bot) return kind == AgentKind::preview ? "preview" : "";
  if (signs_.scanners.first_match(user_agent)) return "scanner";
  return signs_.monitors.first_match(user_agent) ? "monitor" : "crawler";
}

Agent AgentRules::read(std::string_view user_agent) const {
  Agent agent{browsers_.name_for(user_agent), systems_.name_for(user_agent)};
  if (agent.browser.empty() || could_name_a_person(agent.browser)) agent.browser = unnamed;
  if (agent.system.empty() || could_name_a_person(agent.system)) agent.system = unnamed;
  agent.bot_kind = bot_kind_of(user_agent);
  agent.is_bot = !agent.bot_kind.empty();
  if (agent.is_bot) {
    agent.device = agent.bot_kind == "preview" ? "preview" : "bot";
  } else {
    agent.device = device_of(user_agent);
  }
  return agent;
}

}  // namespace linnet
