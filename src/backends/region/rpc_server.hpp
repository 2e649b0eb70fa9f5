#pragma once

#include "clicks/store/click_store.hpp"
#include "links/store/link_store.hpp"

namespace linnet::region {

/// Carries out another region's calls, all at once, and gives the reply's body.
Future<Result<std::string>> answer_calls(LinkStore& links, ClickStore& clicks, std::string body);

}  // namespace linnet::region
