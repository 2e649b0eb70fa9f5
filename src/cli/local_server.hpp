// How commands find the server on this machine.
#pragma once

#include <string>

#include "app/settings/settings.hpp"

namespace linnet::cli {

/// Whether it is the one that a command takes when nothing but the home folder says where to look.
bool is_usual_data_directory(const std::string& path, const SettingSources& sources);

/// The data directory that a command means: `own`, which the settings have, unless nobody named that, it
/// lacks the file `sign`, and the system service's has it.
std::string data_directory_with(std::string_view sign, const std::string& own, const SettingSources& sources);

}  // namespace linnet::cli
