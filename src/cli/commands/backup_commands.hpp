#pragma once

#include "app/settings/settings.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

/// `linnet backup` and `linnet restore`.
Exit back_up_data(const SettingSources& sources, const std::string& file, bool replaces);
Exit restore_data(const SettingSources& sources, const std::string& file, bool replaces);

}  // namespace linnet::cli
