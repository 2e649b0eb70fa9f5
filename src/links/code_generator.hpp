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

  Future<Result<std::vector<LinkId>>> take_ids(std::size_t count);

  /// Fails once every code of the format's length is used.
  [[nodiscard]] Result<Code> code_for(LinkId id, Instant now) const;

 private:
  /// Takes what is at hand. If that is too few, the result settles when a lease has ended.
  std::optional<Future<Result<>>> fill(std::vector<LinkId>& ids, std::size_t count);
  Future<Done> lease();

  LinkStore& store_;
  CodeFormat format_;
  CounterCodes counter_codes_;
  std::uint64_t lease_size_;

  std::mutex mutex_;
  IdBlock block_;
  std::vector<Promise<Result<>>> waiting_;
};

}  // namespace linnet
