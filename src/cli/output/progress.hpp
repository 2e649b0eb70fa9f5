#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace linnet::cli {

/// Shows long work on standard error: a bar on a terminal, and elsewhere a line for each step and every few
/// seconds. For one thread.
class Progress {
 public:
  void show(std::string_view step, std::uint64_t done, std::uint64_t total);
  /// Ends the bar's line, so that later output starts on a new one.
  void finish();

 private:
  std::string step_;
  std::uint64_t shown_ = 0;
  std::chrono::steady_clock::time_point quiet_until_;
  bool is_line_open_ = false;
};

}  // namespace linnet::cli
