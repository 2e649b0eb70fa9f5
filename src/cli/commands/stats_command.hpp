#pragma once

#include <string>

#include "cli/api_client.hpp"
#include "cli/output/terminal.hpp"
#include "clicks/click.hpp"

namespace linnet::cli {

/// Those that are empty are not sent.
struct StatsFlags {
  /// A link's code or short URL. Without one, the figures are the workspace's.
  std::string code;
  std::string tag;
  std::string from;
  std::string to;
  std::string interval;
  std::string zone;
  ByTrait<std::vector<std::string>> filters;
  bool compares = false;
  /// The table to print as CSV: a breakdown's name, "series", "links" or "clicks".
  std::string csv;
};

/// `linnet stats`.
Exit print_stats(const ApiClient& client, const StatsFlags& flags, const std::string& domain, bool json);

}  // namespace linnet::cli
