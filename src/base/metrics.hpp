#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace linnet {

/// Data that different threads write is kept this far apart.
inline constexpr std::size_t cache_line = 64;

/// One part of a series' value. Any thread may write.
class alignas(cache_line) Meter {
 public:
  void add(std::int64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  void set(std::int64_t value) { value_.store(value, std::memory_order_relaxed); }
  [[nodiscard]] std::int64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::int64_t> value_{0};
};

/// The process's metrics. Any thread may call.
///
/// Each call makes a new Meter, which lives as long as the registry, and a series is the sum of its meters.
/// So threads that count the same thing each take their own, and share no memory.
class Metrics {
 public:
  /// `labels` is as Prometheus writes them, without the braces.
  Meter& counter(std::string_view name, std::string_view help, std::string_view labels = {});
  Meter& gauge(std::string_view name, std::string_view help, std::string_view labels = {});

  /// Prometheus's text format, version 0.0.4.
  [[nodiscard]] std::string render() const;

 private:
  struct Family {
    std::string preamble;
    std::map<std::string, std::deque<Meter>> series;
  };

  Meter& add(std::string_view type, std::string_view name, std::string_view help, std::string_view labels);

  mutable std::mutex mutex_;
  std::map<std::string, Family> families_;
};

}  // namespace linnet
