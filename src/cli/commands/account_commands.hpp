#pragma once

// The commands for keys, users, domains and the like. Each is one call to the API.

#include <map>
#include <string>
#include <vector>

#include "cli/api_client.hpp"
#include "cli/output/json_tables.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

struct Argument {
  enum class Kind : std::uint8_t { text, verbatim, in_path, parameter, secret, time, list, truth, number };

  /// A flag if it starts with dashes, and otherwise required, in its place.
  std::string name;
  /// The body's field or the query's parameter. An empty text is sent as null, unless it is `verbatim`.
  std::string field;
  std::string help;
  Kind kind = Kind::text;
};

struct AccountCommand {
  std::string group;
  /// Empty if the group is the command.
  std::string name;
  std::string summary;
  std::string method;
  /// Under /api/v1/. {} stands for the argument that is `in_path`.
  std::string path;
  std::vector<Argument> arguments;
  /// For a list, its columns. For anything else, the one field to print, or none for them all.
  std::vector<std::string> shown;
  /// For an answer that needs a layout of its own.
  std::string (*lay_out)(const Json&) = field_table;
};

const std::vector<AccountCommand>& account_commands();

/// By each argument's field.
using GivenArguments = std::map<std::string, std::string>;

Exit run_account_command(const AccountCommand& command, const GivenArguments& given,
                         const ClientFlags& flags);

}  // namespace linnet::cli
