#pragma once

// Where a link with options sends one visitor.

#include <string>
#include <string_view>

#include "clicks/enrich/countries.hpp"
#include "http/request.hpp"
#include "resolve/destination.hpp"

namespace linnet::api {

struct Choice {
  std::string_view target;
  bool is_variant = false;
};

/// The first rule that is met; or else the split's variant for this address and user agent; or else the
/// link's own target. It allocates nothing.
Choice choose_target(const DestinationView& destination, const OptionsView& options,
                     const http::RequestHead& head, const IpAddress& address, Instant now,
                     Countries& countries);

constexpr bool can_be_forwarded(char c) { return is_visible(c) && c != '#'; }

/// A target with more path, which starts with a slash, and more query spliced in as they were sent. Either
/// may be empty. The parameter that QR codes carry is left out.
std::string forward(std::string_view target, std::string_view path, std::string_view query);

}  // namespace linnet::api
