#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace linnet::cli {

/// Shows long work on standard error: a bar on a terminal, and elsewhere a line for each step and every few
/// seconds.
class Progress {
 public:
  void show(std::string_view step, std::uint64_t done, std::uint64_t total);
  /// Leaves the line free for what is printed next.
  void finish();

 private:
  std::string step_;
  std::uint64_t shown_ = 0;
  std::chrono::steady_clock::time_point quiet_until_;
  bool is_line_open_ = false;
};

}  // namespace linnet::cli
