#pragma once

#include <mutex>
#include <vector>

#include "base/clock.hpp"
#include "base/future.hpp"
#include "links/counter_codes.hpp"
#include "links/link_store.hpp"

namespace linnet {

/// Hands out link ids from blocks that it leases, and gives an id its code. Any thread may call.
class CodeGenerator {
 public:
  explicit CodeGenerator(LinkStore& store);

  Future<Result<std::vector<LinkId>>> take_ids(std::size_t count, Instant now);

  [[nodiscard]] Code code_for(LinkId id, Instant now) const;

 private:
  /// Takes what is at hand. If that is too few, the result settles when a lease has ended.
  std::optional<Future<Result<>>> fill(std::vector<LinkId>& ids, std::size_t count);
  Future<Done> lease(std::uint64_t skipped);
  void watch_clock(Instant now);

  LinkStore& store_;
  CodeFormat format_;
  CounterCodes counter_codes_;

  std::mutex mutex_;
  IdBlock block_;
  /// Of the time of day over the steady time, when ids were last taken.
  std::optional<Milliseconds> lead_;
  bool must_step_ = false;
  std::vector<Promise<Result<>>> waiting_;
};

}  // namespace linnet
