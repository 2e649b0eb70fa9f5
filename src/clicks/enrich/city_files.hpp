#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/observe/log.hpp"

struct MMDB_s;

namespace linnet {

/// Keeps the databases of cities mapped that are in one file or folder, and follows changes to them. Any
/// thread may call.
class CityFiles {
 public:
  /// What tells one content of a file from another.
  struct Version {
    static Version of(const std::string& path);

    std::string path;
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t changed_at = 0;

    bool operator==(const Version&) const = default;
  };

  struct Database {
    Version version;
    /// Read it only under a MappedRead.
    std::shared_ptr<const MMDB_s> file;
  };
  using Databases = std::vector<Database>;

  /// A folder's databases are its .mmdb files, but for those of countries or networks alone. With
  /// `is_expected`, the log warns if there are none. It opens them at once.
  CityFiles(std::string path, bool is_expected, const Log& log);

  /// Opens the files that have changed, and have been at rest since the last call.
  void look_again();

  /// Never null.
  [[nodiscard]] std::shared_ptr<const Databases> current() const;

 private:
  [[nodiscard]] std::vector<Version> list() const;
  void open(const std::vector<Version>& files);

  std::string path_;
  bool is_expected_;
  const Log& log_;
  /// These two belong to `look_again`, of which one runs at a time.
  std::vector<Version> seen_;
  std::vector<Version> opened_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Databases> current_;
};

}  // namespace linnet
