#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "accounts/accounts.hpp"
#include "base/async/periodic.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/click_batch.hpp"
#include "clicks/stats/stats.hpp"
#include "links/links_by_id.hpp"

namespace linnet {

/// Finds the links with the most clicks in a fixed amount of memory. Each link hashes to one place. Clicks
/// add votes for the link that holds the place, and other links' clicks take votes away, until one of them
/// takes over. A count starts at that takeover, so it is never too high. For one thread at a time.
class HeavyHitters {
 public:
  void add(LinkId link, std::uint64_t clicks);
  /// Returns up to `most` links, the most clicked first, and resets the counts.
  std::vector<Share<LinkId>> take(std::size_t most);

 private:
  struct Place {
    LinkId link{};
    std::uint64_t clicks = 0;
    std::uint64_t votes = 0;
  };

  static constexpr unsigned place_bits = 11;
  std::vector<Place> places_{std::size_t{1} << place_bits};
};

/// Keeps a metric of the ten links that this node has redirected most in the last five minutes. Any thread
/// may call.
class TopLinks {
 public:
  TopLinks(LinkReader& links, const Accounts& accounts, std::string default_host, Metrics& metrics);

  void observe(const ClickBatch& batch);

 private:
  std::vector<Share<LinkId>> end_period();
  Future<Result<bool>> publish();
  void show(const std::map<std::string, std::int64_t>& series);

  LinkReader& links_;
  const Accounts& accounts_;
  std::string default_host_;
  Metrics& metrics_;
  std::mutex mutex_;
  HeavyHitters hitters_;
  std::deque<std::vector<Share<LinkId>>> periods_;
  /// The metric labels of the links shown last, which spare most look-ups in the link store.
  std::map<LinkId, std::string> labels_;
  Periodic publisher_;
};

}  // namespace linnet
