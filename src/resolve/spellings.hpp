#pragma once

#include <string_view>
#include <vector>

#include "links/code.hpp"

namespace linnet {

/// The keys that a visitor's path may stand for, best first: the exact code, and then the code without the
/// slash or punctuation that chat and mail stick to a link. `path` is decoded, and lacks its first slash.
std::vector<LinkKey> keys_for_path(DomainId domain, std::string_view path, LetterCase letter_case);

}  // namespace linnet
