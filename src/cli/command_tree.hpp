#pragma once

#include <string>
#include <vector>

namespace linnet::cli {

/// A command as its help describes it.
struct CommandTree {
  struct Option {
    /// Such as -q and --search. An argument with no flag has none.
    std::vector<std::string> flags;
    /// Empty for a flag that takes no value.
    std::string value_name;
    std::string help;
  };

  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::vector<CommandTree> commands;
};

/// The man page, in roff.
std::string manual_of(const CommandTree& root);

/// What the last of `words` could be, one to a line. Nothing where a shell should offer files.
std::string completions_of(const CommandTree& root, const std::vector<std::string>& words);

}  // namespace linnet::cli
