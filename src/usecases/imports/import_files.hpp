#pragma once

#include <atomic>
#include <mutex>

#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "usecases/imports/import_job.hpp"
#include "usecases/imports/import_order.hpp"

namespace linnet {

/// Runs this node's imports on a thread that gives way to redirects, and remembers the last of them. Any
/// thread may call.
class ImportFiles {
 public:
  /// Files wait in `folder`.
  ImportFiles(const ImportParts& parts, std::string folder) : parts_(parts), folder_(std::move(folder)) {}
  ~ImportFiles() {
    stop();
    gate_.close();
  }

  /// One of the few places that a workspace has for imports, from before its file arrives.
  struct Reservation {
    transfer::Spool file;
    std::shared_ptr<void> claim;
  };
  Result<Reservation> reserve(const ImportOrder& order);
  /// Refuses a file of this many bytes if it is more than the caller may send. `start` does so too, and this
  /// lets a file be refused while it arrives.
  static Result<> check_size(const CallContext& call, std::uint64_t bytes);

  struct Started {
    std::string id;
    Future<ImportReport> report;
  };
  Result<Started> start(ImportOrder order, Reservation reservation);

  /// As it stands now. It is not found if this node has none such for the workspace. A key that is limited to
  /// a domain sees only its own.
  [[nodiscard]] Result<ImportReport> find(const CallContext& call, const std::string& id) const;

  /// Each import fails at its next step.
  void stop() { is_stopping_ = true; }

 private:
  struct Entry {
    std::string id;
    Caller caller;
    ImportReport report;
  };

  Future<ImportReport> run(ImportOrder order, Reservation reservation, std::shared_ptr<Entry> entry,
                           Executor* thread);

  ImportParts parts_;
  std::string folder_;
  std::atomic<bool> is_stopping_ = false;
  Gate gate_;
  mutable std::mutex mutex_;
  std::map<WorkspaceId, std::weak_ptr<void>> claims_;
  /// Oldest first.
  std::vector<std::shared_ptr<Entry>> entries_;
  /// From the first import on.
  std::optional<ThreadPool> thread_;
};

}  // namespace linnet
