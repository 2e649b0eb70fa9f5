#include "app/data/backup.hpp"

#include <fcntl.h>

#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cstdlib>

#include "app/data/backup_file.hpp"
#include "app/data/data_directory.hpp"
#include "backends/sqlite/salvage/link_repair.hpp"
#include "backends/sqlite/snapshots.hpp"

namespace linnet {
namespace {

namespace fs = std::filesystem;

/// The files are copied in this order. Clicks move from the outbox to the click store, so copying the outbox
/// first misses none that move meanwhile.
constexpr auto names = std::array{outbox_file, clicks_file, links_file, admin_key_file};
constexpr std::array schemas{sqlite::outbox_schema, sqlite::clicks_schema, sqlite::links_schema};

/// A new folder that only its owner can open.
fs::path make_folder(const fs::path& start) {
  std::string name = start.string() + "XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw fs::filesystem_error("", start.parent_path(), {errno, std::generic_category()});
  return name;
}

/// A temporary folder, removed with its contents on destruction. A folder of that name that a killed process
/// left is removed first.
struct WorkFolder {
  explicit WorkFolder(fs::path name) : path(std::move(name)) {
    fs::remove_all(path);
    fs::create_directory(path);
    fs::permissions(path, fs::perms::owner_all);
  }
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
    TRY_ASSIGN(const auto damage, sqlite::find_damage(folder / names.at(i), schemas.at(i)()));
    if (const std::optional<std::string>& cause = damage)
      return invalid("{} is damaged: {}.", names.at(i), *cause);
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

/// After a restore by root, the server must be able to open what is in its directory.
Result<> hand_to_owner(const fs::path& directory) {
  struct stat status{};
  if (geteuid() != 0 || stat(directory.c_str(), &status) != 0) return Done{};
  std::vector<fs::path> files = data_in(directory);
  files.push_back(directory / lock_file);
  for (const fs::path& file : files) {
    if (lchown(file.c_str(), status.st_uid, status.st_gid) != 0)
      return unavailable("Cannot give {} to the directory's owner: {}.", file.string(), last_system_error());
  }
  return Done{};
}

Error in_files(const fs::filesystem_error& failure) {
  return unavailable("Cannot use {}: {}.", failure.path1().string(), failure.code().message());
}

/// Makes the copies of a backup's databases, and keeps the list of what their damage has cost.
class Copier {
 public:
  explicit Copier(const BackupOrder& order) : order_(order), file_(fs::absolute(order.file)) {}

  /// Returns a snapshot of a database, salvaged if it is damaged, as an unnamed temporary file.
  Result<Descriptor> copy(const fs::path& original, const sqlite::Schema& schema) {
    if (order_.is_by_server) return copy_if_sound(original, schema);
    TRY_ASSIGN(Descriptor snapshot, sqlite::take_snapshot(original, file_.parent_path()));
    TRY_ASSIGN(const auto damage, sqlite::find_damage(original, schema));
    if (!damage) return snapshot;

    const std::string name = original.filename();
    damaged_.push_back(name);
    const std::size_t before = losses_.size();
    const sqlite::NoteLoss note = [&](const std::string& line) {
      losses_ += fmt::format("{}: {}\n", name, line);
    };
    auto saved =
        sqlite::salvage(snapshot, schema, file_.parent_path(),
                        name == links_file ? sqlite::link_repair(order_.codes, note) : nullptr, note);
    if (!saved)
      return unavailable("{} is damaged, and could not be salvaged: {}.", name, saved.error().message);
    if (losses_.size() == before)
      note("No row was lost. Only an index or the list of free pages was damaged.");
    return saved;
  }

  [[nodiscard]] bool has_met_damage() const { return !damaged_.empty(); }

  /// Writes the salvaged backup and the list of losses, and returns the error that says where they are.
  Error finish_salvage(BackupWriter& writer) const {
    const std::string salvaged = order_.file + ".salvaged";
    const std::string list = order_.file + ".lost";
    Result<> done = write_secret_file(list, losses_);
    if (done) done = writer.finish(fs::absolute(salvaged));
    TRY(done);
    return invalid(
        "{} is damaged, so {} was not written. All that could be read is in {}, which \"linnet restore\" "
        "takes. What "
        "was lost is listed in {}.",
        fmt::join(damaged_, " and "), order_.file, salvaged, list);
  }

 private:
  [[nodiscard]] Result<Descriptor> copy_if_sound(const fs::path& original,
                                                 const sqlite::Schema& schema) const {
    TRY_ASSIGN(const auto damage, sqlite::find_damage(original, schema));
    if (!damage) return sqlite::take_snapshot(original, file_.parent_path(), sqlite::OnDamage::fail);
    return invalid("{} is damaged. Run \"linnet backup FILE\", which saves all that can be read.",
                   original.string());
  }

  const BackupOrder& order_;
  fs::path file_;
  std::vector<std::string> damaged_;
  std::string losses_;
};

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

  TRY_ASSIGN(BackupWriter writer, BackupWriter::open(file, SystemClock().now()));
  Copier copier(order);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const fs::path original = data / names.at(i);
    if (!fs::exists(original)) continue;
    TRY_ASSIGN(const Descriptor content, i < schemas.size()
                                             ? copier.copy(original, schemas.at(i)())
                                             : Descriptor(open(original.c_str(), O_RDONLY | O_CLOEXEC)));
    if (!content) return unavailable("Cannot read {}: {}.", original.string(), last_system_error());
    TRY(writer.add(names.at(i), content, progress));
  }
  return copier.has_met_damage() ? copier.finish_salvage(writer) : writer.finish(file);
} catch (const fs::filesystem_error& failure) {
  return in_files(failure);
}

Result<> verify_backup(const std::string& file, const std::string& work_folder,
                       const ShowProgress& progress) try {
  const WorkFolder work(work_folder);
  TRY(unpack_backup(file, names, work.path, progress));
  return check_snapshots(work.path);
} catch (const fs::filesystem_error& failure) {
  return in_files(failure);
}

std::uint64_t bytes_of_data(const std::string& data_directory) {
  std::uint64_t bytes = 0;
  for (const fs::path& file : data_in(data_directory)) {
    std::error_code failure;
    if (const std::uintmax_t size = fs::file_size(file, failure); !failure) bytes += size;
  }
  return bytes;
}

Result<Restored> restore(const BackupOrder& order, const ShowProgress& progress) try {
  const Result<Descriptor> lock = lock_data_directory(order.data_directory);
  TRY(lock);
  const fs::path data = fs::absolute(order.data_directory);
  if (!data_in(data).empty() && !order.replaces)
    return invalid(
        "{} has data already. Restore into another directory, or give --replace to set that data aside.",
        data.string());

  const WorkFolder work(data / "restoring");
  TRY_ASSIGN(const Instant made_at, unpack_backup(order.file, names, work.path, progress));
  TRY(check_snapshots(work.path));
  TRY_ASSIGN(const auto links,
             sqlite::start_epoch(work.path / links_file, SystemClock().now() - made_at, data / links_file));

  Restored restored{made_at, links};
  if (const std::vector<fs::path> old = data_in(data); !old.empty()) {
    restored.replaced = make_folder(data / "replaced-");
    for (const fs::path& file : old) fs::rename(file, restored.replaced / file.filename());
  }
  for (const fs::path& file : data_in(work.path)) fs::rename(file, data / file.filename());
  TRY(hand_to_owner(data));
  TRY(sync_to_disk(data));
  return restored;
} catch (const fs::filesystem_error& failure) {
  return in_files(failure);
}

}  // namespace linnet
