#pragma once

#include <atomic>

#include "backends/postgres/stores.hpp"
#include "base/async/periodic.hpp"
#include "clicks/capture/live_feed.hpp"

namespace linnet::postgres {

/// What a cluster's nodes settle among themselves, through the database. Any thread may call.
class Coordination {
 public:
  /// A node that `may_lead` has made its first bid by the time that this returns.
  Coordination(const StoreOptions& options, bool may_lead, const Log& log, Metrics& metrics);
  /// Hands the lead on, and takes back this node's report.
  ~Coordination();

  /// True on one node at most. That one runs the periodic jobs.
  [[nodiscard]] bool is_leader() const { return std::chrono::steady_clock::now() < leads_until_.load(); }

  /// Blocks. The digest of the cluster's admin key: the first that any node proposed, or empty if none has.
  Result<std::string> agree_on_admin_key(const std::string& proposal);

  struct Reports {
    std::vector<std::string> texts;
    Instant database_time;
  };
  /// Stores what this node says of itself, and gives what every node has said in the last 20 s. A node keeps
  /// its `id` across restarts, so that its new report takes the place of the old.
  Future<Result<Reports>> exchange_reports(std::uint64_t id, std::string report);

  /// Lets the other nodes' live streams see an encoded batch of clicks. Nothing waits for it.
  void relay(std::string batch);
  /// Tells `feed` of the other nodes' latest clicks. One call may run at a time.
  Future<Result<bool>> pass_on_clicks(LiveFeed& feed);

 private:
  Future<Result<bool>> bid();

  std::uint64_t node_ = random_number();
  std::atomic<std::uint64_t> reported_as_ = 0;
  Meter& is_leader_;
  std::atomic<std::chrono::steady_clock::time_point> leads_until_;
  std::atomic<int> unsent_batches_ = 0;
  /// The batches that were there at the last look. Absent while nobody listens.
  std::optional<std::vector<std::int64_t>> seen_batches_;
  /// When nobody listened yet. However late the first look comes, later batches are news.
  SteadyTime unheard_until_ = std::chrono::steady_clock::now();
  std::unique_ptr<sql::Database> database_;
  std::optional<Periodic> bidder_;
};

}  // namespace linnet::postgres
