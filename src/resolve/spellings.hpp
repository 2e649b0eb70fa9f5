#pragma once

// The codes that a visitor's path might mean. Any thread may call.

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
  /// What follows an & that somebody put in the place of a ?. It is not decoded.
  std::string_view query;
};

/// The keys to try for a path: the exact code, and then the code without the trailing slash or punctuation
/// that chat and mail stick to a link. `path` must be decoded, and lack its first slash.
std::vector<LinkKey> keys_for_path(DomainId domain, std::string_view path, LetterCase letter_case);

/// Every way to read a path, best first: those of `keys_for_path`; the code before a final +, which asks for
/// a preview; the code before a query that starts with &; and each prefix that ends at a slash, longest
/// first. `path` must not be decoded.
std::vector<Spelling> spellings_of(DomainId domain, std::string_view path, LetterCase letter_case);

}  // namespace linnet
