#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <functional>

#include "accounts/accounts.hpp"
#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "clicks/click_batch.hpp"
#include "links/model/audit.hpp"
#include "webhooks/delivery.hpp"

namespace linnet {

class DeliveryQueue;

class AuditLog;

/// Clicks that wait to become deliveries.
struct ClickPile {
  std::vector<DecodedClick> clicks;
  /// Those that there was no room for.
  std::uint64_t skipped = 0;
};

/// What the dispatcher leaves to those who know JSON and HTTP.
struct WebhookParts {
  using Bodies = Future<Result<std::vector<std::string>>>;

  /// One body for each entry.
  std::function<Bodies(std::vector<AuditEntry>)> describe_changes;
  std::function<Bodies(ClickPile)> describe_clicks;
  /// Blocks, and fails unless the receiver takes it.
  std::function<Result<>(const std::string& url, std::vector<std::string> fields, const std::string& body)>
      post;
  /// Every node queues its own clicks, and the rest is the leader's.
  std::function<bool()> is_leader;
};

/// Turns changes and clicks into deliveries, and sends each webhook's in order. Changes are read from the
/// audit log, so none is lost and no edit waits. Its state belongs to a thread of its own.
class Dispatcher {
 public:
  Dispatcher(const Accounts& accounts, AuditLog& audit, DeliveryQueue& queue, WebhookParts parts,
             const Clock& clock, const Log& log, Metrics& metrics);
  /// Waits for the attempts in flight, and queues the clicks that it holds.
  ~Dispatcher();

  /// Any thread may call.
  void observe(const ClickBatch& batch);

 private:
  void tick();
  Future<Done> serve_all(std::vector<Webhook> webhooks);
  Future<Done> serve(const Webhook& webhook);
  Future<Result<>> queue_changes(const Webhook& webhook, std::uint64_t mark);
  /// The body for a delivery that an erasure has emptied. Empty if a salvage has lost its entry.
  Future<Result<std::string>> describe_again(const Webhook& webhook, std::uint64_t audit_id);
  Future<Result<>> queue_clicks(RecordId webhook);
  /// True if the next may be sent at once.
  Future<Result<bool>> attempt(const Webhook& webhook, Delivery delivery);

  const Accounts& accounts_;
  AuditLog& audit_;
  DeliveryQueue& queue_;
  WebhookParts parts_;
  const Clock& clock_;
  const Log& log_;
  LogThrottle warnings_;
  Meter& delivered_;
  Meter& failed_;
  Meter& abandoned_;
  std::mutex piles_mutex_;
  absl::flat_hash_map<RecordId, ClickPile> piles_;
  /// A workspace's webhooks take turns, so that its slow ones hold up one sender at most.
  absl::flat_hash_set<WorkspaceId> being_served_;
  std::atomic<bool> is_stopping_ = false;
  Gate gate_;
  ThreadPool senders_;
  ThreadPool thread_;
};

}  // namespace linnet
