#pragma once

#include <sqlite3.h>

#include <map>
#include <mutex>
#include <random>

#include "support/scratch.hpp"

namespace linnet::test {

/// While it lives, SQLite's files are on a disk that fails at a chosen step, and on which a power cut takes
/// what was not synced. Only one may live at a time, and it must outlive every connection. Any thread may
/// call.
///
/// A write whose sync failed never reaches the disk, though it can still be read, as on Linux. Creating and
/// deleting a file last at once.
class FickleDisk {
 public:
  enum class Fault : std::uint8_t {
    /// That step and all later ones fail, and nothing that is unsynced survives.
    power_cut,
    /// The same, but any of the unsynced sectors may survive.
    tearing_cut,
    /// That step alone fails.
    hiccup,
  };

  FickleDisk(Fault fault, std::uint64_t step);
  ~FickleDisk();

  /// Whether the chosen step has come.
  [[nodiscard]] bool has_failed() const;

  /// Every step fails from now on.
  void cut_power();
  /// Leaves each file as the cut left it, and fails no more. No connection may be open.
  void restore_power();

 private:
  struct Calls;

  /// With no bytes, the file ends at `at`.
  struct Change {
    std::size_t at;
    std::string bytes;

    void apply_to(std::string& image) const;
  };

  struct Platter {
    std::string synced;
    std::vector<Change> unsynced;
  };

  /// Counts one step of I/O, and says whether it goes well. The mutex must be held.
  bool step();

  Fault fault_;
  std::uint64_t failing_step_;
  sqlite3_vfs& real_;
  sqlite3_vfs shim_;
  mutable std::mutex mutex_;
  std::uint64_t steps_ = 0;
  bool has_power_ = true;
  std::map<std::string, Platter> platters_;
};

}  // namespace linnet::test
