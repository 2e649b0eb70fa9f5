#pragma once

#include <map>

#include "base/async/future.hpp"
#include "base/crypto/crypto.hpp"
#include "base/system/clock.hpp"

namespace linnet {

class ClickStore;

/// The keys of the Visitor hashes, one for each UTC day. Nodes share them through the click store, so that a
/// restart does not make everybody a new visitor. No click waits for the store: until it answers, a local key
/// is used. For one executor's thread.
class VisitorKeys {
 public:
  /// How long after its day has ended a key is kept, for clicks that are still on their way.
  static constexpr std::chrono::minutes grace{1};

  explicit VisitorKeys(ClickStore& store) : store_(store) {}

  const SipKey& for_day(Day day) { return entry_for(day).key; }

  /// Forgets past days' keys, and agrees with the store on today's and tomorrow's. Fails if the store is
  /// down.
  Future<Result<>> renew(const Clock& clock);

 private:
  struct Entry {
    SipKey key = random_sip_key();
    bool is_agreed = false;
  };

  Entry& entry_for(Day day) { return entries_[day]; }

  ClickStore& store_;
  std::map<Day, Entry> entries_;
};

}  // namespace linnet
