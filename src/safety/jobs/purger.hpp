#pragma once

#include <deque>
#include <span>

#include "accounts/accounts.hpp"
#include "base/async/breaker.hpp"
#include "links/targets/web_url.hpp"
#include "safety/jobs/audit_follower.hpp"

namespace linnet {

struct PurgedLink {
  /// The one in its short URL, and any other that serves it.
  std::vector<std::string> hosts;
  std::string path;
  std::string tag;
};

/// One of a CDN's zones or services, or one cache. Its functions block.
struct CdnCache {
  /// Its place in the audit log is kept under this.
  std::string id;
  /// Has it forget them all. `rate_limited` stands for every cache, since a CDN counts by account.
  std::function<Result<>(std::span<const PurgedLink>)> purge;
  /// The domain that its hosts are under. Null for a cache that may have any.
  std::function<Result<std::string>()> ask_for_zone;
};

/// Has a CDN's caches forget each link that changes, and tries until they do. Each cache goes through the
/// changes at its own pace. For one call at a time, on a thread that may block.
class Purger {
 public:
  Purger(const std::vector<CdnCache>& caches, WebUrl base, const Accounts& accounts, ModerationStore& store,
         LinkReader& links, const Clock& clock, const Log& log, Metrics& metrics);

  /// Call before any link can change, so that none is passed over.
  Future<Result<>> start();
  /// True if there may be more to do.
  Future<Result<bool>> step();

 private:
  /// A pause that grows with each failure in a row.
  struct Backoff {
    Seconds span{0};
    SteadyTime until;

    [[nodiscard]] bool is_over() const { return std::chrono::steady_clock::now() >= until; }
    void lengthen(Seconds longest, Seconds at_least = {});
  };

  struct Queue {
    CdnCache cache;
    AuditFollower changes;
    /// Empty while it is not known.
    std::string zone;
    Backoff purging;
    Backoff asking;
  };

  Result<> purge(Queue& queue, const std::vector<Link>& links);
  void learn_zones();
  [[nodiscard]] PurgedLink describe(const Link& link, const Directory& directory) const;
  [[nodiscard]] bool is_in_a_zone(std::string_view host) const;
  void note_outcome(Queue& queue, const Result<>& outcome);

  WebUrl base_;
  const Accounts& accounts_;
  ModerationStore& store_;
  const Clock& clock_;
  Breaker breaker_;
  Meter& purged_;
  std::deque<Queue> queues_;
  /// The queue whose turn it is.
  std::size_t turn_ = 0;
  /// For the account's limit.
  Backoff limited_;
};

}  // namespace linnet
