#pragma once

// The clients of Google's two threat services. Each is a ThreatSource, which blocks, and which any thread may
// call.

#include "safety/checks/threats.hpp"
#include "safety/safety_options.hpp"

namespace linnet::google {

/// Safe Browsing v5 without a local list. Google sees only four bytes of each hash.
ThreatSource safe_browsing(const ScanOptions& options);

/// Web Risk's Lookup API. Google sees the URLs, one to a request.
ThreatSource web_risk(const ScanOptions& options);

/// The combinations of a stored target's host and path that Safe Browsing's lists may hold.
std::vector<std::string> expressions_of(std::string_view url);

}  // namespace linnet::google
