#pragma once

#include <span>

#include "accounts/accounts.hpp"
#include "base/breaker.hpp"
#include "base/crypto.hpp"
#include "links/web_url.hpp"
#include "safety/audit_follower.hpp"

namespace linnet {

/// What a cached redirect is tagged with, so that one purge covers every query and spelling that it was asked
/// for by.
inline std::array<char, 23> cache_tag(DomainId domain, std::string_view encoded_code) {
  std::array<char, 23> tag{};
  fmt::format_to(tag.data(), "linnet-{:016x}", quick_hash(encoded_code, static_cast<std::uint64_t>(domain)));
  return tag;
}

struct PurgedLink {
  std::string host;
  std::string path;
  std::string tag;
};

/// Blocks until a CDN has agreed to forget them all.
using Purge = std::function<Result<>(std::span<const PurgedLink>)>;

/// Has a CDN forget each link that changes, and tries until it does. For one call at a time, on a thread that
/// may block.
class Purger {
 public:
  Purger(Purge purge, WebUrl base, const Accounts& accounts, ModerationStore& store, LinkStore& links,
         const Clock& clock, const Log& log, Metrics& metrics);

  /// Call before any link can change, so that none is passed over.
  Future<Result<std::uint64_t>> start() { return changes_.start(); }
  /// True if there may be more to do.
  Future<Result<bool>> step();

 private:
  Result<> purge(const std::vector<Link>& links);

  Purge purge_;
  WebUrl base_;
  const Accounts& accounts_;
  const Clock& clock_;
  Breaker breaker_;
  Meter& purged_;
  AuditFollower changes_;
  Seconds rest_{0};
  std::chrono::steady_clock::time_point resting_until_;
};

}  // namespace linnet
