#include "safety/limits/look_up_turns.hpp"

namespace linnet {

std::optional<Milliseconds> LookUpTurns::take(const IpAddress& address, SteadyTime now) {
  constexpr std::size_t most_addresses = 20'000;
  const std::scoped_lock lock(mutex_);
  if (next_turns_.size() >= most_addresses) next_turns_.clear();
  SteadyTime& next = next_turns_[std::string(address.customer())];
  const auto wait = std::chrono::ceil<Milliseconds>(std::max(next, now) - now);
  if (wait > longest_wait) return std::nullopt;
  next = now + wait + spacing;
  return wait;
}

void LookUpTurns::give_back(const IpAddress& address) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = next_turns_.find(std::string(address.customer())); found != next_turns_.end())
    found->second -= spacing;
}

}  // namespace linnet
