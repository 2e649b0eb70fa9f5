#pragma once

#include "backends/region/home_line.hpp"
#include "links/forwarding_store.hpp"

namespace linnet::region {

/// The link store as a node in another region uses it. A transaction from there would hold up every other for
/// a round trip or more, so the frequent writes are made for it by a home node.
class FarStore final : public ForwardingStore {
 public:
  /// `store` must outlive it.
  FarStore(LinkStore& store, LineOptions options, const Log& log, Metrics& metrics)
      : ForwardingStore(store), line_(std::move(options), log, metrics) {}

  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override;
  Future<Result<std::vector<std::optional<Created>>>> create(CreateBatch batch) override;
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override;
  Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) override;

 private:
  HomeLine line_;
};

}  // namespace linnet::region
