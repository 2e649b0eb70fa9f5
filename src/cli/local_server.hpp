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

/// The one that a backup or a restore means. Where nobody named one, it is the system service's if that is
/// installed, even with its data lost. If `own` has a store too, `may_take_running` allows the one whose
/// server runs, and otherwise the caller must choose.
Result<std::string> store_directory(const std::string& own, const SettingSources& sources,
                                    bool may_take_running);

}  // namespace linnet::cli
