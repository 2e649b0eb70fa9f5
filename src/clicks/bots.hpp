#pragma once

#include <string_view>

namespace linnet {

/// Whether a user agent names a crawler or a link preview.
bool is_bot(std::string_view user_agent);

}  // namespace linnet
