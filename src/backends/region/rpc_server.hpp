#pragma once

#include "clicks/store/click_store.hpp"
#include "links/store/link_writer.hpp"

namespace linnet::region {

/// Carries out another region's calls, all at once, and gives the reply's body.
Future<Result<std::string>> answer_calls(LinkWriter& links, ClickStore& clicks, std::string body);

}  // namespace linnet::region
