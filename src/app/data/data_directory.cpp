#include "app/data/data_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "backends/sqlite/schema.hpp"

namespace linnet {

std::string admin_key_path(const std::string& data_directory) {
  return path_in(data_directory, admin_key_file);
}

Result<Descriptor> lock_data_directory(const std::string& path) {
  std::error_code failure;
  std::filesystem::create_directories(path, failure);
  if (failure) return unavailable("Cannot create the data directory {}: {}.", path, failure.message());

  // The kernel drops this lock when the process ends, however it ends.
  Descriptor lock(open(path_in(path, lock_file).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock || flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK)
      return unavailable("Cannot use the data directory {}: {}.", path, last_system_error());
    return make_error(
        ErrorCode::conflict,
        "The data directory {} is in use by another server. Stop that one, or choose another directory with "
        "--data.",
        path);
  }
  return lock;
}

Result<DataDirectory> DataDirectory::claim(const std::string& path, const Log& log) {
  TRY_ASSIGN(Descriptor lock, lock_data_directory(path));
  // Absolute, because SQLite reads a name that starts with "file:" as a URI.
  DataDirectory directory(std::filesystem::absolute(path), std::move(lock));
  TRY(sqlite::check_file(directory.links_path(), sqlite::links_schema()));
  const std::array click_files{std::pair(directory.clicks_path(), sqlite::clicks_schema()),
                               std::pair(directory.outbox_path(), sqlite::outbox_schema())};
  for (const auto& [file, schema] : click_files) {
    // A damaged file of clicks is set aside and does not stop the start, since redirects matter more than
    // their counts.
    if (const auto aside = sqlite::set_aside_if_damaged(file))
      log.error("{} is damaged. It was moved to {}, and its clicks no longer count.", file, *aside);
    TRY(sqlite::check_file(file, schema));
  }
  return directory;
}

DataDirectory::~DataDirectory() {
  if (lock_) std::ignore = std::remove(path_in(path_, address_file).c_str());
}

void DataDirectory::note_address(const std::string& url) const {
  // It need not outlast a power cut, and so is not worth a wait for the disk.
  const Descriptor file(
      open(path_in(path_, address_file).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  std::ignore = file && write_all(file, url + '\n');
}

Result<> DataDirectory::check_store_choice(bool is_embedded) const {
  const bool has_moved = file_exists(moved_path());
  if (is_embedded && has_moved) {
    return invalid(
        "The links in {} were moved to PostgreSQL. Set store.url, or delete {} to go back to them as they "
        "were then.",
        path_, moved_path());
  }
  if (!is_embedded && !has_moved && file_exists(links_path())) {
    return invalid(
        "{} has links of its own, which would stop working with store.url set. Take them along with \"linnet "
        "move\", or "
        "choose another directory with --data.",
        path_);
  }
  return Done{};
}

}  // namespace linnet
