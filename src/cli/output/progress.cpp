#include "cli/output/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

namespace linnet::cli {

void Progress::show(std::string_view step, std::uint64_t done, std::uint64_t total) {
  constexpr std::uint64_t width = 30;
  const bool is_terminal = isatty(STDERR_FILENO) != 0;
  const auto now = std::chrono::steady_clock::now();
  if (total == 0 || (step == step_ && (done == shown_ || (done < total && now < quiet_until_)))) return;
  if (step != step_) finish();
  step_ = step;
  shown_ = done;
  quiet_until_ = now + std::chrono::milliseconds(is_terminal ? 100 : 5000);
  is_line_open_ = is_terminal;
  if (is_terminal) {
    std::cerr << fmt::format("\r{:<28} [{:<{}}] {} of {}", step,
                             std::string(std::min(done, total) * width / total, '#'), width, done, total);
  } else {
    std::cerr << fmt::format("{}: {} of {}\n", step, done, total);
  }
}

void Progress::finish() {
  if (std::exchange(is_line_open_, false)) std::cerr << '\n';
}

}  // namespace linnet::cli
