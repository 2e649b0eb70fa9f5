#include "cli/command_tree.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "embedded/manual_roff.hpp"

namespace linnet::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char c : text) {
    if (c == '-' || c == '\\') escaped += '\\';
    escaped += c == '\\' ? 'e' : c;
  }
  return escaped;
}

void describe(const CommandTree& command, const std::string& path, std::string& page) {
  if (command.commands.empty()) {
    page += fmt::format(".SS {}\n{}.\n", roff(path), roff(command.summary));
    for (const auto& [flags, value_name, help] : command.options) {
      page +=
          fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}.\n", roff(fmt::format("{}", fmt::join(flags, ", "))),
                      flags.empty() || value_name.empty() ? "" : " ", roff(value_name), roff(help));
    }
  }
  for (const CommandTree& inner : command.commands) describe(inner, path + ' ' + inner.name, page);
}

}  // namespace

std::string manual_of(const CommandTree& root) {
  std::string commands;
  describe(root, root.name, commands);
  commands.pop_back();
  return fmt::format(fmt::runtime(embedded::manual_roff), LINNET_VERSION, commands);
}

std::string completions_of(const CommandTree& root, const std::vector<std::string>& words) {
  if (words.empty()) return "";
  const CommandTree* command = &root;
  for (auto word = words.begin(); word + 1 != words.end(); ++word) {
    const auto inner = std::ranges::find(command->commands, *word, &CommandTree::name);
    if (inner != command->commands.end()) command = &*inner;
  }
  std::string lines;
  const auto offer = [&](const std::string& candidate) {
    if (candidate.starts_with(words.back())) lines += candidate + '\n';
  };
  for (const CommandTree& inner : command->commands) offer(inner.name);
  if (!words.back().starts_with('-')) return lines;
  offer("--help");
  for (const CommandTree::Option& option : command->options) std::ranges::for_each(option.flags, offer);
  return lines;
}

}  // namespace linnet::cli
