#pragma once

#include <mutex>
#include <vector>

#include "base/async/future.hpp"
#include "base/async/single_flight.hpp"
#include "base/system/clock.hpp"
#include "links/codes/counter_codes.hpp"
#include "links/model/creation.hpp"

namespace linnet {

class LinkWriter;

/// Hands out link ids from blocks that it leases, and gives an id its code. Any thread may call.
class CodeGenerator {
 public:
  explicit CodeGenerator(LinkWriter& store);

  Future<Result<std::vector<LinkId>>> take_ids(std::size_t count, Instant now);

  [[nodiscard]] Code code_for(LinkId id, Instant now) const;

 private:
  /// Takes ids from the block at hand. False if that leaves fewer than `count`.
  bool fill(std::vector<LinkId>& ids, std::size_t count);
  Future<Result<>> lease_if_empty();
  void watch_clock(Instant now);

  LinkWriter& store_;
  CodeFormat format_;
  CounterCodes counter_codes_;

  std::mutex mutex_;
  IdBlock block_;
  /// Of the time of day over the steady time, when ids were last taken.
  std::optional<Milliseconds> lead_;
  bool must_step_ = false;
  SingleFlight<> leasing_{[this] { return lease_if_empty(); }};
};

}  // namespace linnet
