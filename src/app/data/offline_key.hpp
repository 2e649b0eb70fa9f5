#pragma once

#include <optional>
#include <string>

#include "accounts/keys.hpp"

namespace linnet {

/// Makes a key straight in a data directory. Nothing if that has no data, or a server has it.
std::optional<Result<Issued<ApiKey>>> issue_key_offline(const std::string& data_directory,
                                                        const KeyRequest& request,
                                                        const std::string& workspace);

}  // namespace linnet
