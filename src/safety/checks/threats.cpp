#include "safety/checks/threats.hpp"

#include <algorithm>

#include "base/crypto/crypto.hpp"

namespace linnet {

std::uint64_t fingerprint_of(const Link& link) {
  std::string all;
  for (const std::string& destination : link.destinations()) all += destination + ' ';
  // A cryptographic hash comes first, so that nobody can choose destinations that match an earlier
  // fingerprint.
  return quick_hash(digest(all));
}

ThreatChecker::ThreatChecker(ThreatSource source, const Log& log, Metrics& metrics)
    : source_(std::move(source)), breaker_("scanner", "The threat service", log, metrics) {}

Future<Result<std::vector<ThreatFinding>>> ThreatChecker::check(std::vector<std::vector<std::string>> links,
                                                                Milliseconds patience) {
  const SteadyTime deadline = std::chrono::steady_clock::now() + patience;
  return run_on(threads_, [this, deadline, links = std::move(links)]() -> Result<std::vector<ThreatFinding>> {
    std::vector<std::string> urls;
    for (const auto& destinations : links)
      std::ranges::copy_if(destinations, std::back_inserter(urls),
                           [](const std::string& url) { return url.starts_with("http"); });
    std::ranges::sort(urls);
    urls.erase(std::ranges::unique(urls).begin(), urls.end());
    TRY_ASSIGN(auto found, ask(urls, deadline));

    std::vector<ThreatFinding> worst(links.size());
    for (std::size_t i = 0; i < links.size(); ++i) {
      for (const std::string& destination : links[i]) {
        const auto url = std::ranges::lower_bound(urls, destination);
        if (url == urls.end() || *url != destination || worst[i].verdict == ScanResult::unsafe) continue;
        if (const ThreatFinding& one = found.at(url - urls.begin()); one.verdict != ScanResult::clean)
          worst[i] = one;
      }
    }
    return worst;
  });
}

Result<std::vector<ThreatFinding>> ThreatChecker::ask(std::span<const std::string> urls,
                                                      SteadyTime deadline) {
  std::unique_lock lock(mutex_);
  if (const SteadyTime now = std::chrono::steady_clock::now(); now < resting_until_ || now >= deadline)
    return breaker_.refusal();
  lock.unlock();
  auto found = source_(urls, deadline);
  lock.lock();
  if (found) {
    rest_ = {};
    if (breaker_.is_open()) breaker_.close();
  } else if (found.error().code != ErrorCode::too_large) {
    rest_ = std::clamp(rest_ * 2, Seconds(1), Seconds(600));
    resting_until_ = std::chrono::steady_clock::now() + rest_;
    breaker_.trip(found.error().message);
  }
  return found;
}

}  // namespace linnet
