#pragma once

#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <thread>

#include "base/async/future.hpp"
#include "base/observe/bugs.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "base/result.hpp"
#include "base/system/clock.hpp"
#include "base/text/text.hpp"

namespace linnet::test {

class ManualClock final : public Clock {
 public:
  [[nodiscard]] Instant now() const override { return now_; }
  [[nodiscard]] Instant cautious_now() const override { return std::min(now(), believed_.load()); }
  void advance(Milliseconds span) { now_ = now() + span; }
  /// Whatever it advances from here on is taken for a jump.
  void doubt() { believed_ = now(); }

 private:
  std::atomic<Instant> now_{std::chrono::sys_days(std::chrono::year(2027) / 3 / 1)};
  std::atomic<Instant> believed_{Instant::max()};
};

/// What most tests need around them: a folder that goes with it, a clock, a silent log and metrics.
class Scratch {
 public:
  Scratch() : folder_(std::filesystem::temp_directory_path() / "linnet-test-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("mkdtemp failed");
  }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ + '/' + name; }

  [[nodiscard]] std::string file_with(const std::string& name, std::string_view bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  [[nodiscard]] std::int64_t metric(const std::string& series) const {
    const std::string text = metrics.render();
    const std::size_t start = text.find('\n' + series + ' ');
    return std::stoll(text.substr(start == std::string::npos ? text.size() : start + series.size() + 2));
  }

  ManualClock clock;
  Log log{LogLevel::off};
  Metrics metrics;
  BugLog bugs{log, metrics};

 private:
  std::string folder_;
};

/// The value, or a failed test that shows the error.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

template <class T>
T must(Future<Result<T>> future) {
  return must(future.wait());
}

template <class T>
T must(std::optional<T> value) {
  if (!value) throw std::runtime_error("There is no value.");
  return std::move(*value);
}

template <class T>
Error error_of(const Result<T>& result) {
  if (result) throw std::runtime_error("There is no error.");
  return result.error();
}

/// Waits for other threads to make `holds` true. The limit only keeps a failing test from hanging.
template <class Condition>
[[nodiscard]] bool eventually(const Condition& holds) {
  for (int i = 0; i < 30'000; ++i) {
    if (holds()) return true;
    std::this_thread::sleep_for(Milliseconds(1));
  }
  return false;
}

}  // namespace linnet::test
