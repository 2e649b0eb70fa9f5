#pragma once

#include <string>

#include "base/file.hpp"
#include "base/log.hpp"

namespace linnet {

std::string admin_key_path(const std::string& data_directory);

/// Creates the folder if need be. No other process gets it while the result lives.
Result<Descriptor> lock_data_directory(const std::string& path);

/// The folder of a server's files, which no other server can use while this lives.
class DataDirectory {
 public:
  /// Creates the folder if need be. Refuses it, untouched, if any of its data is from a newer version.
  static Result<DataDirectory> claim(const std::string& path, const Log& log);

  [[nodiscard]] std::string links_path() const { return path_ + "/links.db"; }
  [[nodiscard]] std::string clicks_path() const { return path_ + "/clicks.db"; }
  [[nodiscard]] std::string outbox_path() const { return path_ + "/outbox.db"; }

  [[nodiscard]] std::string bookmark_path() const { return path_ + "/feed.position"; }
  /// Where `linnet move` notes that links.db is out of date.
  [[nodiscard]] std::string moved_path() const { return path_ + "/moved"; }

  /// Refuses to serve links that have moved, whose codes would be given out twice, or to leave links behind
  /// that have not.
  [[nodiscard]] Result<> check_store_choice(bool is_embedded) const;

 private:
  DataDirectory(std::string path, Descriptor lock) : path_(std::move(path)), lock_(std::move(lock)) {}

  std::string path_;
  Descriptor lock_;
};

}  // namespace linnet
