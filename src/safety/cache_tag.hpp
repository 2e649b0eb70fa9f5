#pragma once

#include <fmt/format.h>

#include <array>
#include <string_view>

#include "base/crypto/crypto.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// What a cached redirect is tagged with, so that one purge covers every query and spelling that it was asked
/// for by.
inline std::array<char, 23> cache_tag(DomainId domain, std::string_view encoded_code) {
  std::array<char, 23> tag{};
  fmt::format_to(tag.data(), "linnet-{:016x}", quick_hash(encoded_code, static_cast<std::uint64_t>(domain)));
  return tag;
}

}  // namespace linnet
