#include "clicks/enrich/city_files.hpp"

#include <sys/stat.h>

#include <filesystem>

#include "base/system/mapped_read.hpp"
#include "base/text/text.hpp"
#include "clicks/enrich/mmdb.hpp"

namespace linnet {

CityFiles::Version CityFiles::Version::of(const std::string& path) {
  constexpr std::int64_t nanoseconds = 1'000'000'000;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {path};
  return {path, status.st_ino, status.st_size, status.st_ctim.tv_sec * nanoseconds + status.st_ctim.tv_nsec};
}

CityFiles::CityFiles(std::string path, bool is_expected, const Log& log)
    : path_(std::move(path)), is_expected_(is_expected), log_(log), seen_(list()) {
  open(seen_);
}

void CityFiles::look_again() {
  const std::vector<Version> files = list();
  if (std::exchange(seen_, files) == files && files != opened_) open(files);
}

std::shared_ptr<const CityFiles::Databases> CityFiles::current() const {
  const std::scoped_lock lock(mutex_);
  return current_;
}

std::vector<CityFiles::Version> CityFiles::list() const {
  std::vector<Version> files{Version::of(path_)};
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(path_, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (entry->path().extension() == ".mmdb") files.push_back(Version::of(entry->path()));
  }
  std::erase_if(files, [](const Version& file) { return file.inode == 0; });
  // Of two files that differ in their dates, the later is asked first.
  std::ranges::sort(files, std::greater(), &Version::path);
  return files;
}

void CityFiles::open(const std::vector<Version>& files) {
  Databases databases;
  for (const Version& version : files) {
    const MappedRead guard;
    std::shared_ptr<const MMDB_s> file = mmdb::open(version.path);
    if (!file) {
      log_.warning(
          "{} cannot be read, or is not a whole, unpacked database in MaxMind's format (.mmdb). It gives no "
          "cities.",
          version.path);
      continue;
    }
    if (const std::string type = to_lower(file->metadata.database_type);
        !contains(type, "city") && (contains(type, "country") || contains(type, "asn")))
      continue;
    log_.info("Visitors' regions and cities come from {}.", version.path);
    databases.push_back({version, std::move(file)});
  }
  if (databases.empty() && is_expected_)
    log_.warning("clicks.city_database is {}, where there is no database of cities. They will be unknown.",
                 path_);
  opened_ = files;
  auto shared = std::make_shared<const Databases>(std::move(databases));
  const std::scoped_lock lock(mutex_);
  current_.swap(shared);
}

}  // namespace linnet
