#pragma once

// The data directory: the names of a server's files, and the lock that keeps a second server out.

#include <string>

#include "base/observe/log.hpp"
#include "base/system/file.hpp"

namespace linnet {

inline constexpr std::string_view links_file = "links.db";
inline constexpr std::string_view clicks_file = "clicks.db";
inline constexpr std::string_view outbox_file = "outbox.db";
inline constexpr std::string_view admin_key_file = "admin.key";
inline constexpr std::string_view lock_file = "lock";
/// Has the URL at which commands on this machine reach the running server.
inline constexpr std::string_view address_file = "address";
/// The file by which `linnet move` notes that the links went to PostgreSQL, so that links.db is out of date.
inline constexpr std::string_view moved_file = "moved";

inline std::string path_in(const std::string& folder, std::string_view file) {
  return folder + '/' + std::string(file);
}

std::string admin_key_path(const std::string& data_directory);

/// Locks the data directory, and creates it if need be. No other process gets the lock while the descriptor
/// lives.
Result<Descriptor> lock_data_directory(const std::string& path);

/// A locked data directory, which no other server can use while this object lives. Any thread may read its
/// paths.
class DataDirectory {
 public:
  /// Locks the directory, and creates it if need be. Fails if any of its data is from a newer version of
  /// Linnet.
  static Result<DataDirectory> claim(const std::string& path, const Log& log);

  DataDirectory(DataDirectory&&) = default;
  ~DataDirectory();

  /// Writes the `address_file`, which goes with this object. A server starts even if its disk is full, so
  /// this may do nothing.
  void note_address(const std::string& url) const;

  [[nodiscard]] std::string links_path() const { return path_in(path_, links_file); }
  [[nodiscard]] std::string clicks_path() const { return path_in(path_, clicks_file); }
  [[nodiscard]] std::string outbox_path() const { return path_in(path_, outbox_file); }

  [[nodiscard]] std::string bookmark_path() const { return path_ + "/feed.position"; }
  [[nodiscard]] std::string moved_path() const { return path_in(path_, moved_file); }

  /// Checks the choice of store against the directory. It refuses the embedded store if its links have moved,
  /// since codes would be given out twice, and PostgreSQL if they have not, since they would stop working.
  [[nodiscard]] Result<> check_store_choice(bool is_embedded) const;

 private:
  DataDirectory(std::string path, Descriptor lock) : path_(std::move(path)), lock_(std::move(lock)) {}

  std::string path_;
  Descriptor lock_;
};

}  // namespace linnet
