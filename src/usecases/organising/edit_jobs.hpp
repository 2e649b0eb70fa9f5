#pragma once

#include <atomic>
#include <mutex>

#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "usecases/organising/edit_job.hpp"

namespace linnet {

/// Whether a caller waits for an edit's end, or asks after it later.
enum class Waiting : std::uint8_t { for_the_end, not_at_all };

struct StartedEdit {
  std::string id;
  Future<EditReport> report;
};

/// Runs this node's edits of many links on a thread that gives way to redirects, and remembers the last of
/// those that nobody waited for. Any thread may call.
class EditJobs {
 public:
  explicit EditJobs(const EditParts& parts) : parts_(parts) {}
  ~EditJobs() {
    stop();
    gate_.close();
  }

  Result<StartedEdit> start(EditOrder order, Waiting waiting);
  /// As it stands now. A key that is limited to a domain sees only its own.
  [[nodiscard]] Result<EditReport> find(const CallContext& call, const std::string& id) const;
  /// Each edit fails at its next step.
  void stop() { is_stopping_ = true; }

 private:
  struct Entry {
    std::string id;
    Caller caller;
    EditReport report;
  };

  Future<EditReport> run(EditOrder order, std::shared_ptr<Entry> entry, Executor* thread);

  EditParts parts_;
  Turns writing_{2, 1};
  std::atomic<bool> is_stopping_ = false;
  Gate gate_;
  mutable std::mutex mutex_;
  /// Oldest first.
  std::vector<std::shared_ptr<Entry>> entries_;
  /// From the first edit on.
  std::optional<ThreadPool> thread_;
};

}  // namespace linnet
