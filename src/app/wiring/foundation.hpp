#pragma once

#include "accounts/accounts.hpp"
#include "api/base_url.hpp"
#include "app/wiring/backends.hpp"
#include "base/crypto/passwords.hpp"

namespace linnet {

/// What every feature's bundle is built on. All of it outlives the bundles, except that `settings` is only
/// for their constructors.
struct Foundation {
  const Settings& settings;
  NodeKind kind;
  const Clock& clock;
  const Log& log;
  Metrics& metrics;
  Backends& backends;
  Accounts& accounts;
  const api::BaseUrl& base_url;
  Passwords& passwords;

  [[nodiscard]] LinkStore& links() const { return *backends.stores.links; }
  [[nodiscard]] ModerationStore& moderation() const { return *backends.stores.moderation; }
};

}  // namespace linnet
