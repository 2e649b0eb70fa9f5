#pragma once

#include <string_view>

#include "app/settings/settings.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

/// The settings that --https HOST stands for, each as KEY=VALUE.
Result<std::vector<std::string>> https_assignments(std::string_view host);

/// Serves until it is told to stop. `program` is how this binary was called, for the command that it
/// suggests.
Exit serve(const SettingSources& sources, std::string_view program);

Exit print_config(const SettingSources& sources);

}  // namespace linnet::cli
