#pragma once

#include "app/settings/settings.hpp"
#include "cli/output/terminal.hpp"

namespace linnet::cli {

/// `linnet move`.
Exit move_data(const SettingSources& sources, const std::string& url);

/// `linnet reshard`.
Exit reshard_store(const SettingSources& sources);

}  // namespace linnet::cli
