#pragma once

#include <string_view>

namespace linnet {

/// Whether a user agent has one of the usual signs of a crawler or a link preview. It needs no rules, so it
/// serves where AgentRules would take too long. Any thread may call.
bool calls_itself_a_bot(std::string_view user_agent);

}  // namespace linnet
