// One workspace's index, on one node. It is a copy that can be made again at any time, and no write waits for
// it.
//
// It is built by one walk through the workspace's links, and then follows the workspace's audit log, which
// names every link that changes. A changed link is read again: its old row dies, and its new entry waits in
// memory, in the **tail**, until there are enough for a chunk. Each question first catches up with the log,
// so it sees every acknowledged write.
#pragma once

#include <atomic>
#include <map>

#include "base/async/gate.hpp"
#include "base/async/single_flight.hpp"
#include "base/async/thread_pool.hpp"
#include "base/async/turns.hpp"
#include "base/observe/metrics.hpp"
#include "base/system/clock.hpp"
#include "links/store/link_reader.hpp"
#include "listing/index_folder.hpp"
#include "listing/index_options.hpp"

namespace linnet::listing {

/// What all of a node's indexes share. It must outlive them.
struct IndexGround {
  IndexOptions options;
  LinkCatalog& catalog;
  LinkReader& reader;
  const Clock& clock;
  Meter& bytes;
  Meter& links_read;
  /// A chunk's entries are gathered in memory, so only this many indexes gather at once.
  Turns building{2, 1};
  std::atomic<bool> is_stopping = false;
  Gate gate;
  /// More than one workspace can keep busy, with its questions and its index.
  ThreadPool threads{"lists", 4};
};

/// Any thread may call.
class WorkspaceIndex {
 public:
  WorkspaceIndex(IndexGround& ground, WorkspaceId workspace);

  /// Whether a question would find it built.
  [[nodiscard]] bool is_ready_for(Extent extent) const { return built_ > static_cast<int>(extent); }

  /// Has every write that was answered before the call. It builds the index first if need be.
  Future<Result<Parts>> current_parts(Extent extent);

  /// Follows the store, so that questions find little left to do and an erasure reaches the files. It builds
  /// nothing, and deletes an index that has not been used for a week.
  Future<Result<>> keep_up();
  [[nodiscard]] bool was_used_lately() const;

 private:
  /// Nothing if there is no index.
  using Snapshot = std::optional<std::pair<Extent, Parts>>;

  Future<Result<Snapshot>> update();
  Future<Result<>> bring_up_to_date(std::optional<Extent> wanted);
  Future<Result<>> build(Extent extent);
  /// Applies one page of changes. True if there are more.
  Future<Result<bool>> follow();
  /// Puts the stored versions of these links in the place of their entries.
  Future<Result<>> read_again(std::vector<LinkId> ids);
  void drop_entries(const std::vector<LinkId>& ids);
  void add_to_tail(const Link& link);
  [[nodiscard]] bool is_tail_full() const;
  Result<> write_tail();
  /// Writes the tail, merges chunks that are small or mostly dead, and saves the manifest.
  Future<Result<>> save();
  /// Drops what is in memory. `discard` deletes the files too.
  void forget();
  void discard();
  Snapshot take_snapshot();

  IndexGround& ground_;
  WorkspaceId workspace_;
  /// These two are 0 for none, and otherwise one more than an Extent.
  std::atomic<int> wanted_ = 0;
  std::atomic<int> built_ = 0;
  std::atomic<Instant> used_at_;

  // The rest belongs to `update`, of which only one runs at a time.
  IndexFolder folder_;
  bool has_looked_in_folder_ = false;
  bool exists_ = false;
  StoredIndex stored_;
  std::map<LinkId, Entry> tail_;
  std::size_t tail_bytes_ = 0;
  /// Absent once the tail has changed.
  std::optional<Part> tail_part_;
  AuditMark saved_mark_;
  Instant noted_use_;
  std::int64_t counted_bytes_ = 0;
  SingleFlight<Snapshot> updating_{[this] { return update(); }};
};

}  // namespace linnet::listing
