#pragma once

#include "backends/region/rpc_client.hpp"
#include "links/store/link_reader.hpp"
#include "links/store/link_writer.hpp"

namespace linnet::region {

/// The writer of a node in another region. A transaction from there would hold up every other for a round
/// trip or more, so a home node makes the frequent writes for it.
class RemoteWriter final : public LinkWriter {
 public:
  /// `reader` must outlive the writer.
  RemoteWriter(LinkReader& reader, RpcOptions options, const Log& log, Metrics& metrics)
      : reader_(reader), home_(std::move(options), log, metrics) {}

  [[nodiscard]] const CodeScheme& code_scheme() const override { return reader_.code_scheme(); }
  Future<Result<IdBlock>> lease_ids(std::uint64_t count) override;
  Future<Result<Outcomes>> create(CreateBatch batch) override;
  Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) override;
  Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) override;

 private:
  LinkReader& reader_;
  RpcClient home_;
};

}  // namespace linnet::region
