#pragma once

#include <mutex>
#include <optional>

#include "base/crypto/crypto.hpp"
#include "clicks/capture/visit.hpp"

namespace linnet {

/// Notices when visitors with different browsers all have one address, as they do behind a proxy that hides
/// theirs. One thread notes visits, and any may ask.
class SoleAddress {
 public:
  void note(const Visit& visit) {
    if (visit.address != address_) {
      if (browsers_ == enough_browsers) publish(std::nullopt);
      address_ = visit.address;
      browsers_ = 0;
      return;
    }
    if (browsers_ == enough_browsers) return;
    const std::uint64_t agent = quick_hash(visit.user_agent);
    if (std::exchange(agent_, agent) != agent && ++browsers_ == enough_browsers) publish(address_);
  }

  [[nodiscard]] std::optional<IpAddress> get() const {
    const std::scoped_lock lock(mutex_);
    return sole_;
  }

 private:
  /// Beside the first.
  static constexpr int enough_browsers = 9;

  void publish(std::optional<IpAddress> address) {
    const std::scoped_lock lock(mutex_);
    sole_ = address;
  }

  IpAddress address_;
  std::uint64_t agent_ = 0;
  /// How often the user agent has changed since the address did.
  int browsers_ = 0;
  mutable std::mutex mutex_;
  std::optional<IpAddress> sole_;
};

}  // namespace linnet
