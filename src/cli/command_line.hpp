#pragma once

#include <string>
#include <vector>

#include "app/settings/settings.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

/// Runs the command that `arguments` give, the first of which is the program's name.
Exit run(const std::vector<std::string>& arguments, const Environment& environment);

}  // namespace linnet::cli
