#pragma once

// Where a link with options sends one visitor.

#include <string>
#include <string_view>

#include "base/system/ip_address.hpp"
#include "base/text/text.hpp"
#include "clicks/enrich/countries.hpp"
#include "resolve/destination.hpp"

namespace linnet {

/// What rules and splits go by.
struct VisitorTraits {
  const IpAddress& address;
  std::string_view user_agent;
  std::string_view accept_language;
};

struct Choice {
  std::string_view target;
  bool is_variant = false;
};

/// The first rule that is met; or else the split's variant for this address and user agent; or else the
/// link's own target. It allocates nothing.
Choice choose_target(const DestinationView& destination, const OptionsView& options,
                     const VisitorTraits& visitor, Instant now, Countries& countries);

constexpr bool can_be_forwarded(char c) { return is_visible(c) && c != '#'; }

/// A target with more path, which starts with a slash, and more query spliced in as they were sent. Either
/// may be empty. The parameter that QR codes carry is left out. One of the five utm_ parameters takes the
/// place of the target's own.
std::string forward(std::string_view target, std::string_view path, std::string_view query);

}  // namespace linnet
