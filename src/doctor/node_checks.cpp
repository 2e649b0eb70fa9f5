#include "doctor/node_checks.hpp"

#include <fmt/ranges.h>

#include "accounts/model/record_json.hpp"

namespace linnet {
namespace {

/// The names of the nodes that have each value.
using Camps = std::map<std::string, std::vector<std::string>>;

std::string describe(const Camps& camps) {
  std::vector<std::string> parts;
  for (const auto& [value, names] : camps) {
    std::string shown = value.empty() ? "none" : value;
    if (value.starts_with(NodeReport::secret_mark)) shown = parts.empty() ? "one value" : "another";
    parts.push_back(
        fmt::format("{} {} {}", fmt::join(names, " and "), names.size() == 1 ? "has" : "have", shown));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace

NodeReport NodeReport::from_text(std::string_view text) {
  const Json object = Json::parse(text).value_or(Json());
  const FieldReader field{object};
  NodeReport report{field.text("name"), field.text("version")};
  if (const Json::Object* const settings = object["settings"].object()) {
    for (const JsonMember& one : *settings)
      report.settings[one.name] = FieldReader{object["settings"]}.text(one.name);
  }
  return report;
}

std::string NodeReport::text() const {
  JsonWriter out;
  out.begin_object()
      .name("name")
      .string(name)
      .name("version")
      .string(version)
      .name("settings")
      .begin_object();
  for (const auto& [key, value] : settings) out.name(key).string(value);
  return out.end_object().end_object().take();
}

Findings check_nodes(const std::vector<NodeReport>& nodes) {
  std::map<std::string, Camps> settings;
  Camps versions;
  for (const NodeReport& node : nodes) {
    versions[node.version].push_back(node.name);
    for (const auto& [key, value] : node.settings) settings[key][value].push_back(node.name);
  }
  Findings findings;
  for (const auto& [key, camps] : settings) {
    if (camps.size() > 1)
      findings.push_back(
          finding(Finding::State::fault,
                  "The nodes disagree on {}: {}. Give them all the same, and restart those that change.", key,
                  describe(camps)));
  }
  if (findings.empty())
    findings.push_back(finding(
        Finding::State::ok, "The nodes agree on the settings that must match. Running: {}.", nodes.size()));
  if (versions.size() > 1)
    findings.push_back(finding(Finding::State::warning,
                               "The nodes run different versions: {}. Finish the upgrade.",
                               describe(versions)));
  return findings;
}

}  // namespace linnet
