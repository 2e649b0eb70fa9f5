#pragma once

#include <functional>
#include <mutex>

#include "accounts/identity/key_set.hpp"
#include "base/async/future.hpp"
#include "base/async/thread_pool.hpp"
#include "base/json/json.hpp"
#include "base/observe/log.hpp"
#include "base/system/clock.hpp"

namespace linnet {

struct JwtOptions {
  /// Empty if JWTs are not taken.
  std::string jwks_url;
  std::string issuer;
  std::string audience;
};

/// Checks JWTs against an issuer's keys, which it keeps for ten minutes. Any thread may call.
class JwtVerifier {
 public:
  /// Gives the body at a URL. It may block.
  using Fetch = std::function<Result<std::string>(const std::string& url)>;

  JwtVerifier(JwtOptions options, Fetch fetch, const Clock& clock, const Log& log)
      : options_(std::move(options)), fetch_(std::move(fetch)), clock_(clock), log_(log) {}

  /// Whether a token is for this to check at all.
  [[nodiscard]] bool takes(std::string_view token) const;

  /// Answers with the token's claims, among which is a usable "sub".
  Future<Result<Json>> verify(std::string token);

 private:
  /// Null if there are none, or they are due to be fetched again.
  std::shared_ptr<const KeySet> fresh_keys();
  /// As the issuer had them after a time, or the older ones if it cannot be reached.
  Result<std::shared_ptr<const KeySet>> keys_since(SteadyTime asked);

  JwtOptions options_;
  Fetch fetch_;
  const Clock& clock_;
  const Log& log_;
  LogThrottle warnings_;
  std::mutex mutex_;
  std::shared_ptr<const KeySet> keys_;
  Instant fetched_at_;
  Seconds fresh_for_{};
  /// For the fetching thread.
  SteadyTime last_fetch_;
  ThreadPool thread_{"jwks", 1};
};

}  // namespace linnet
