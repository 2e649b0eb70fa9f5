#pragma once

#include <string>

#include "base/observe/log.hpp"
#include "base/system/file.hpp"

namespace linnet {

inline constexpr std::string_view links_file = "links.db";
inline constexpr std::string_view clicks_file = "clicks.db";
inline constexpr std::string_view outbox_file = "outbox.db";
inline constexpr std::string_view admin_key_file = "admin.key";
/// Where `linnet move` notes that links.db is out of date.
inline constexpr std::string_view moved_file = "moved";

inline std::string path_in(const std::string& folder, std::string_view file) {
  return folder + '/' + std::string(file);
}

std::string admin_key_path(const std::string& data_directory);

/// Creates the folder if need be. No other process gets it while the result lives.
Result<Descriptor> lock_data_directory(const std::string& path);

/// The folder of a server's files, which no other server can use while this lives.
class DataDirectory {
 public:
  /// Creates the folder if need be. Refuses it, untouched, if any of its data is from a newer version.
  static Result<DataDirectory> claim(const std::string& path, const Log& log);

  [[nodiscard]] std::string links_path() const { return path_in(path_, links_file); }
  [[nodiscard]] std::string clicks_path() const { return path_in(path_, clicks_file); }
  [[nodiscard]] std::string outbox_path() const { return path_in(path_, outbox_file); }

  [[nodiscard]] std::string bookmark_path() const { return path_ + "/feed.position"; }
  [[nodiscard]] std::string moved_path() const { return path_in(path_, moved_file); }

  /// Refuses to serve links that have moved, whose codes would be given out twice, or to leave links behind
  /// that have not.
  [[nodiscard]] Result<> check_store_choice(bool is_embedded) const;

 private:
  DataDirectory(std::string path, Descriptor lock) : path_(std::move(path)), lock_(std::move(lock)) {}

  std::string path_;
  Descriptor lock_;
};

}  // namespace linnet
