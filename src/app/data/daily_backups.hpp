#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <mutex>

#include "app/data/daily_backup_options.hpp"
#include "base/async/periodic.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "doctor/machine_checks.hpp"

namespace linnet {

/// Backs up the embedded store once a day, on a thread of its own. A file gets a backup's name only once it
/// has been verified, so the names alone say what there is. Any thread that may block may call `state`.
class DailyBackups {
 public:
  /// `store_id` goes into the names. Only files with it are rotated, so that a server which has lost its
  /// data, or which shares the folder, deletes nobody's backups.
  DailyBackups(DailyBackupOptions options, std::string data_directory, std::string_view store_id,
               const Clock& clock, const Log& log, Metrics& metrics);
  ~DailyBackups() { is_stopping_ = true; }

  [[nodiscard]] BackupState state() const;

 private:
  using Files = std::map<Instant, std::filesystem::path>;

  enum class Whose : std::uint8_t { own, others };

  void step();
  /// Those whose time is not far ahead, as a clock that was wrong would leave them.
  [[nodiscard]] Files list(Instant now, Whose whose = Whose::own) const;
  Result<> make(Instant now);
  void rotate(Instant now) const;
  void measure();

  DailyBackupOptions options_;
  std::string data_directory_;
  std::string name_start_;
  const Clock& clock_;
  const Log& log_;
  Meter& time_;
  Meter& failures_;
  SteadyTime retry_at_;
  mutable std::mutex mutex_;
  /// Why the last attempt failed.
  std::string error_;
  std::atomic<bool> is_stopping_ = false;
  std::optional<Periodic> thread_;
};

}  // namespace linnet
