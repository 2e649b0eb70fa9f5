#pragma once

#include "backends/region/rpc_client.hpp"
#include "links/store/forwarding_store.hpp"

namespace linnet::region {

/// The link store as a node in another region uses it. A transaction from there would hold up every other for
/// a round trip or more, so the frequent writes are made for it by a home node.
class RemoteWriter final : public ForwardingStore {
 public:
  /// `store` must outlive it.
  RemoteWriter(LinkStore& store, RpcOptions options, const Log& log, Metrics& metrics)
      : ForwardingStore(store), line_(std::move(options), log, metrics) {}

  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override;
  Future<Result<std::vector<std::optional<Created>>>> create(CreateBatch batch) override;
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override;
  Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) override;

 private:
  RpcClient line_;
};

}  // namespace linnet::region
