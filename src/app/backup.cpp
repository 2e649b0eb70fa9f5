#include "app/backup.hpp"

#include <cstdlib>

#include "app/backup_file.hpp"
#include "app/data_directory.hpp"
#include "backends/sqlite/snapshots.hpp"

namespace linnet {
namespace {

namespace fs = std::filesystem;

/// The databases are copied in this order. Clicks go from the first to the second, so none is missed between
/// them.
constexpr auto names = std::array{outbox_file, clicks_file, links_file, admin_key_file};
constexpr std::array schemas{sqlite::outbox_schema, sqlite::clicks_schema, sqlite::links_schema};

/// A new folder that only its owner can open.
fs::path make_folder(const fs::path& start) {
  std::string name = start.string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw fs::filesystem_error("", start.parent_path(), {errno, std::generic_category()});
  return name;
}

/// It goes with all that is in it.
struct WorkFolder {
  explicit WorkFolder(const fs::path& start) : path(make_folder(start)) {}
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  ~WorkFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  fs::path path;
};

Result<> check_snapshots(const fs::path& folder) {
  for (std::size_t i = 0; i < schemas.size(); ++i) {
    if (!fs::exists(folder / names.at(i))) continue;
    if (Result<> sound = sqlite::check_snapshot(folder / names.at(i), schemas.at(i)()); !sound) return sound;
  }
  return Done{};
}

std::vector<fs::path> data_in(const fs::path& directory) {
  std::vector<fs::path> files;
  for (const std::string_view name : {outbox_file, clicks_file, links_file, admin_key_file, moved_file}) {
    for (const std::string_view suffix : {"", "-wal", "-shm"}) {
      if (fs::path file = directory / fmt::format("{}{}", name, suffix); fs::exists(file))
        files.push_back(std::move(file));
    }
  }
  return files;
}

Error in_files(const fs::filesystem_error& failure) {
  return unavailable("Cannot use {}: {}.", failure.path1().string(), failure.code().message());
}

}  // namespace

Result<> back_up(const BackupOrder& order, const ShowProgress& progress) try {
  const fs::path data = fs::absolute(order.data_directory);
  const fs::path file = fs::absolute(order.file);
  if (!fs::exists(data / links_file))
    return invalid("{} has no links.db. Name the server's data directory with --data.", data.string());
  if (fs::exists(data / moved_file))
    return invalid("The links in {} were moved to PostgreSQL. Back that up with its own tools.",
                   data.string());
  if (fs::exists(file)) {
    if (!fs::is_regular_file(file) ||
        std::ranges::any_of(data_in(data), [&](const fs::path& one) { return fs::equivalent(one, file); }))
      return invalid("{} cannot be a backup. Name a new file.", order.file);
    if (!order.replaces) return invalid("{} exists. Name another file, or give --replace.", order.file);
  }

  const Instant now = SystemClock().now();
  const WorkFolder work(file.string() + ".part-");
  for (const std::string_view name : names) {
    if (!fs::exists(data / name)) continue;
    if (!name.ends_with(".db")) {
      fs::copy_file(data / name, work.path / name);
    } else if (Result<> taken = sqlite::take_snapshot(data / name, work.path / name); !taken) {
      return taken;
    }
  }
  Result<> done = check_snapshots(work.path);
  if (done) done = pack_backup(work.path, names, now, work.path / "backup", progress);
  if (!done) return done;
  fs::rename(work.path / "backup", file);
  return sync_to_disk(file.parent_path());
} catch (const fs::filesystem_error& failure) {
  return in_files(failure);
}

Result<Restored> restore(const BackupOrder& order, const ShowProgress& progress) try {
  const Result<Descriptor> lock = lock_data_directory(order.data_directory);
  if (!lock) return lock.error();
  const fs::path data = fs::absolute(order.data_directory);
  if (!data_in(data).empty() && !order.replaces)
    return invalid(
        "{} has data already. Restore into another directory, or give --replace to set that data aside.",
        data.string());

  const WorkFolder work(data / "restoring-");
  const Result<Instant> made_at = unpack_backup(order.file, names, work.path, progress);
  if (!made_at) return made_at.error();
  if (const Result<> sound = check_snapshots(work.path); !sound) return sound.error();
  const auto links =
      sqlite::start_epoch(work.path / links_file, SystemClock().now() - *made_at, data / links_file);
  if (!links) return links.error();

  Restored restored{*made_at, *links};
  if (const std::vector<fs::path> old = data_in(data); !old.empty()) {
    restored.replaced = make_folder(data / "replaced-");
    for (const fs::path& file : old) fs::rename(file, restored.replaced / file.filename());
  }
  for (const fs::path& file : data_in(work.path)) fs::rename(file, data / file.filename());
  if (const Result<> synced = sync_to_disk(data); !synced) return synced.error();
  return restored;
} catch (const fs::filesystem_error& failure) {
  return in_files(failure);
}

}  // namespace linnet
