#pragma once

#include <atomic>
#include <mutex>
#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "clicks/store/click_store.hpp"
#include "transfer/import_order.hpp"

namespace linnet::transfer {

/// Runs this node's imports on a thread that gives way to redirects, and remembers the last of them. Any
/// thread may call.
class Imports {
 public:
  /// Files wait in `folder`. `takes_history` says whether the click store accepts clicks of long ago.
  Imports(LinkService& links, ClickStore& clicks, std::string folder, bool takes_history)
      : links_(links), clicks_(clicks), folder_(std::move(folder)), takes_history_(takes_history) {}
  ~Imports() {
    stop();
    gate_.close();
  }

  /// One of the few places that a workspace has for imports, from before its file arrives.
  struct Reservation {
    Spool file;
    std::shared_ptr<void> claim;
  };
  Result<Reservation> reserve(WorkspaceId workspace);

  struct Started {
    std::string id;
    Future<ImportReport> report;
  };
  Started start(ImportOrder order, Reservation reservation);

  /// As it stands now. Nothing if this node has none such for the workspace. A key that is limited to a
  /// domain sees only its own.
  [[nodiscard]] std::optional<ImportReport> find(const Caller& caller, const std::string& id) const;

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

  LinkService& links_;
  ClickStore& clicks_;
  std::string folder_;
  bool takes_history_;
  std::atomic<bool> is_stopping_ = false;
  Gate gate_;
  mutable std::mutex mutex_;
  std::map<WorkspaceId, std::weak_ptr<void>> claims_;
  /// Oldest first.
  std::vector<std::shared_ptr<Entry>> entries_;
  /// From the first import on.
  std::optional<ThreadPool> thread_;
};

}  // namespace linnet::transfer
