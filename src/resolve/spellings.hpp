#pragma once

#include <string_view>
#include <vector>

#include "links/codes/code.hpp"

namespace linnet {

/// One way to read a visitor's path.
struct Spelling {
  LinkKey key;
  bool is_preview = false;
  /// The end of the path, from its slash, which only a link that forwards paths can take. It is not decoded.
  std::string_view rest;
};

/// The exact code, and then the code without the slash or punctuation that chat and mail stick to a link.
/// `path` is decoded, and lacks its first slash.
std::vector<LinkKey> keys_for_path(DomainId domain, std::string_view path, LetterCase letter_case);

/// Best first: `keys_for_path`; the code before a +; and the codes that the path goes on from, longest first.
/// `path` is not decoded.
std::vector<Spelling> spellings_of(DomainId domain, std::string_view path, LetterCase letter_case);

}  // namespace linnet
