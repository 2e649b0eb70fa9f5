#include "app/settings/settings_file.hpp"

#include <toml++/toml.h>

#include "base/system/file.hpp"
#include "base/text/text.hpp"

namespace linnet {
namespace {

std::optional<std::string> scalar_text(const toml::node& node) {
  if (const auto* const text = node.as_string()) return text->get();
  if (const auto* const number = node.as_integer()) return std::to_string(number->get());
  if (const auto* const truth = node.as_boolean()) return truth->get() ? "true" : "false";
  return std::nullopt;
}

/// A shard may be a list of its URL and its replicas'. Elsewhere those have spaces between them.
std::optional<std::string> shard_text(const toml::node& node) {
  const toml::array* const urls = node.as_array();
  if (urls == nullptr) return scalar_text(node);
  std::string text;
  for (const toml::node& url : *urls) {
    if (!url.is_string()) return std::nullopt;
    text.append(url.value_or(std::string())).append(1, ' ');
  }
  return text;
}

Result<GivenSetting> read_value(const toml::node& node, const std::string& key, const std::string& path) {
  GivenSetting given{key, {}, node.is_array(), fmt::format("{}, line {}", path, node.source().begin.line)};
  std::vector<const toml::node*> items;
  if (const toml::array* const array = node.as_array()) {
    for (const toml::node& item : *array) items.push_back(&item);
  } else {
    items.push_back(&node);
  }
  for (const toml::node* const item : items) {
    auto text = key == "store.shard_urls" ? shard_text(*item) : scalar_text(*item);
    if (!text)
      return invalid("{} ({}): A value must be a string, a whole number, true or false.", key, given.source);
    given.items.push_back(std::move(*text));
  }
  return given;
}

Result<std::vector<GivenSetting>> flatten(const toml::table& table, const std::string& prefix,
                                          const std::string& path) {
  std::vector<GivenSetting> values;
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    if (const toml::table* const section = node.as_table()) {
      TRY_ASSIGN(const auto inner, flatten(*section, key + '.', path));
      values.insert(values.end(), inner.begin(), inner.end());
    } else {
      TRY_ASSIGN(auto value, read_value(node, key, path));
      values.push_back(std::move(value));
    }
  }
  return values;
}

}  // namespace

Result<std::vector<GivenSetting>> read_settings_file(const std::string& path) try {
  TRY_ASSIGN(const auto text, read_text_file(path));
  // toml++ limits the depth of values, but not that of dotted keys, which it frees by recursion.
  constexpr std::ptrdiff_t most_dots = 5000;
  for (std::size_t number = 1; const std::string_view line : split(text, '\n')) {
    if (std::ranges::count(line, '.') > most_dots)
      return invalid("{}, line {}, has over {} dots. Split a long list over lines.", path, number, most_dots);
    ++number;
  }
  return flatten(toml::parse(text), "", path);
} catch (const toml::parse_error& error) {
  return invalid("{}, line {}, is not valid TOML: {}.", path, error.source().begin.line, error.description());
}

}  // namespace linnet
