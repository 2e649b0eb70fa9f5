#include "app/data/daily_backups.hpp"

#include <absl/time/time.h>

#include "app/data/backup.hpp"
#include "app/data/backup_file.hpp"

namespace linnet {
namespace {

constexpr const char* name_end = "%E4Y%m%dT%H%M%SZ.backup";

/// Thrown to cut a backup short.
struct Interrupted : std::exception {};

}  // namespace

DailyBackups::DailyBackups(DailyBackupOptions options, std::string data_directory, std::string_view store_id,
                           const Clock& clock, const Log& log, Metrics& metrics)
    : options_(std::move(options)),
      data_directory_(std::move(data_directory)),
      name_start_(fmt::format("linnet-{}-", store_id)),
      clock_(clock),
      log_(log),
      time_(metrics.gauge("linnet_backup_time_seconds",
                          "When the newest verified daily backup was made, in Unix time.")),
      failures_(metrics.counter("linnet_backup_failures_total", "Daily backups that failed.")) {
  measure();
  if (const std::string other = state().predecessor; !other.empty())
    log_.warning("{} is of another store. If this server has lost its data, stop it and restore that file.",
                 other);
  thread_.emplace("backups", std::chrono::minutes(1), [this] {
    step();
    return ready<Result<bool>>(false);
  });
}

BackupState DailyBackups::state() const {
  const Instant now = clock_.now();
  const Files own = list(now);
  BackupState state{options_.folder, own.empty() ? Instant::min() : own.rbegin()->first};
  if (const Files others = list(now, Whose::others); !others.empty()) {
    const auto& [time, file] = *others.rbegin();
    if (time > now - std::chrono::days(30) && (own.empty() || time <= own.begin()->first))
      state.predecessor = file;
  }
  const std::scoped_lock lock(mutex_);
  state.error = error_;
  return state;
}

DailyBackups::Files DailyBackups::list(Instant now, Whose whose) const {
  Files files;
  std::error_code failure;
  for (std::filesystem::directory_iterator next(options_.folder, failure), end; !failure && next != end;
       next.increment(failure)) {
    const std::string name = next->path().filename();
    if (!name.starts_with("linnet-") || name.size() < name_start_.size() ||
        name.starts_with(name_start_) != (whose == Whose::own))
      continue;
    absl::Time named;
    if (!absl::ParseTime(name_end, name.substr(name_start_.size()), &named, nullptr)) continue;
    if (const Instant time{Milliseconds(absl::ToUnixMillis(named))}; time < now + std::chrono::hours(1))
      files[time] = next->path();
  }
  return files;
}

void DailyBackups::measure() {
  const Instant newest = state().newest;
  time_.set(newest == Instant::min() ? 0 : newest.time_since_epoch() / Seconds(1));
}

void DailyBackups::step() try {
  const Instant now = clock_.now();
  measure();
  if (state().newest > now - std::chrono::days(1) || std::chrono::steady_clock::now() < retry_at_) return;
  const Result<> made = make(now);
  if (made) {
    rotate(now);
  } else {
    failures_.add();
    retry_at_ = std::chrono::steady_clock::now() + std::chrono::hours(1);
    log_.error("The daily backup failed, and is tried again in an hour. {}", made.error().message);
  }
  measure();
  const std::scoped_lock lock(mutex_);
  error_ = made ? "" : made.error().message;
} catch (const Interrupted&) {
  log_.info("The daily backup is left for the next start.");
}

Result<> DailyBackups::make(Instant now) try {
  const std::filesystem::path folder = std::filesystem::absolute(options_.folder);
  const std::filesystem::path draft = folder / ('.' + name_start_ + "unverified");
  const std::filesystem::path work = folder / ('.' + name_start_ + "verifying");
  std::filesystem::create_directories(folder);
  std::filesystem::remove(draft);
  std::filesystem::remove_all(work);

  // The folder often shares the data's disk, which a backup must not fill.
  constexpr std::uint64_t megabyte = 1'000'000;
  TRY_ASSIGN(const DiskRoom room, room_in(folder));
  if (const std::uint64_t needed = 2 * bytes_of_data(data_directory_) + least_free_bytes; room.free < needed)
    return unavailable(
        "{} has {} MB free, and a backup needs {}. Make room, or lower backup.keep and delete the oldest.",
        folder.string(), room.free / megabyte, needed / megabyte);

  const ShowProgress between_parts = [this](std::string_view /*step*/, std::uint64_t /*done*/,
                                            std::uint64_t /*total*/) {
    if (is_stopping_) throw Interrupted();
    give_way();
  };
  TRY(back_up({.file = draft, .data_directory = data_directory_, .is_by_server = true}, between_parts));
  if (Result<> sound = verify_backup(draft, work, between_parts); !sound) {
    std::filesystem::remove(draft);
    return sound;
  }
  const std::filesystem::path file =
      folder / absl::FormatTime(name_start_ + name_end, absl::FromUnixMillis(now.time_since_epoch().count()),
                                absl::UTCTimeZone());
  std::filesystem::rename(draft, file);
  TRY(sync_to_disk(folder));
  log_.info("Wrote and verified the backup {}.", file.string());
  return Done{};
} catch (const std::filesystem::filesystem_error& failure) {
  return unavailable("Cannot use {}: {}. Check backup.dir.", failure.path1().string(),
                     failure.code().message());
}

void DailyBackups::rotate(Instant now) const {
  for (Files files = list(now); files.size() > options_.keep; files.erase(files.begin())) {
    std::error_code failure;
    std::filesystem::remove(files.begin()->second, failure);
    if (failure)
      log_.warning("Cannot delete the old backup {}: {}.", files.begin()->second.string(), failure.message());
  }
}

}  // namespace linnet
