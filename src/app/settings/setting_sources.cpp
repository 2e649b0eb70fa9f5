#include "app/settings/setting_sources.hpp"

#include <algorithm>

#include "base/system/file.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

std::string variable_of(std::string_view key) {
  std::string name = "LINNET_";
  for (const char c : key) name += is_letter(c) ? static_cast<char>(c - 'a' + 'A') : '_';
  return name;
}

/// An empty variable counts as unset, as it does in most Compose files and shell scripts, except that it
/// empties a list.
Result<std::optional<GivenSetting>> from_environment(const SettingDefinition& setting,
                                                     const Environment& environment) {
  const std::string name = variable_of(setting.key);
  const auto plain = environment.find(name);
  const auto file = environment.find(name + "_FILE");
  const bool has_plain = plain != environment.end() && (!plain->second.empty() || is_list(setting.kind));
  const bool has_file = file != environment.end() && !file->second.empty();
  if (has_plain && has_file) return invalid("{0} and {0}_FILE are both set. Keep one.", name);
  if (has_plain) return GivenSetting{std::string(setting.key), {plain->second}, false, name};
  if (!has_file) return std::nullopt;

  const auto text = read_text_file(file->second);
  if (!text) return invalid("{}: {}", file->first, text.error().message);
  if (trim(*text).empty()) return invalid("{}: {} is empty.", file->first, file->second);
  return GivenSetting{std::string(setting.key), {*text}, false, file->first};
}

std::vector<std::string> unknown_variables(const Environment& environment,
                                           const std::vector<SettingDefinition>& table) {
  std::vector<std::string> names{"LINNET_API_KEY", "LINNET_API_KEY_FILE", "LINNET_CONFIG", "LINNET_SERVER"};
  for (const SettingDefinition& setting : table) {
    names.push_back(variable_of(setting.key));
    names.push_back(variable_of(setting.key) + "_FILE");
  }
  std::vector<std::string> warnings;
  for (const auto& [name, value] : environment) {
    if (!name.starts_with("LINNET_") || std::ranges::find(names, name) != names.end()) continue;
    warnings.push_back(fmt::format("The variable {} is no setting, and is ignored.{}", printable(name),
                                   suggest_nearest(name, {names.begin(), names.end()})));
  }
  return warnings;
}

}  // namespace

Result<GivenSettings> gather_settings(const SettingSources& sources,
                                      const std::vector<SettingDefinition>& table) {
  GivenSettings given{.warnings = unknown_variables(sources.environment, table)};

  const auto named = sources.environment.find("LINNET_CONFIG");
  const std::string& path =
      sources.file.empty() && named != sources.environment.end() ? named->second : sources.file;
  if (!path.empty()) {
    TRY_ASSIGN(auto values, read_settings_file(path));
    given.values = std::move(values);
  }

  for (const SettingDefinition& setting : table) {
    TRY_ASSIGN(auto read, from_environment(setting, sources.environment));
    if (std::optional<GivenSetting>& value = read) given.values.push_back(std::move(*value));
  }

  for (const std::string& assignment : sources.assignments) {
    if (!contains(assignment, '='))
      return invalid("--set takes KEY=VALUE, and {} has no =.", quote(assignment));
    const auto [key, value] = cut(assignment, '=');
    given.values.push_back({std::string(trim(key)), {std::string(value)}, false, "the command line"});
  }
  return given;
}

}  // namespace linnet
