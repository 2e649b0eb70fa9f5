#pragma once

// Counters, gauges and histograms, and the registry that renders them for Prometheus.

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

namespace linnet {

/// The size of a CPU cache line. Data that different threads write is kept this far apart.
inline constexpr std::size_t cache_line = 64;

/// A counter or a gauge. Its series shows the sum of all meters with the same name and labels. Any thread may
/// write.
class alignas(cache_line) Meter {
 public:
  void add(std::int64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  void set(std::int64_t value) { value_.store(value, std::memory_order_relaxed); }
  /// For a meter that `Metrics::stopwatch` made.
  void set(std::chrono::nanoseconds span) { set(span.count()); }
  [[nodiscard]] std::int64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<std::int64_t> value_{0};
};

/// A histogram of durations. Its series shows the sum of all with the same name and labels. One thread
/// writes, and any may read.
class alignas(cache_line) Histogram {
 public:
  /// The buckets' upper bounds: rising, and fewer than `most_buckets`. They must outlive the histogram.
  using Bounds = std::span<const std::chrono::microseconds>;
  static constexpr std::size_t most_buckets = 16;

  explicit Histogram(Bounds bounds) : bounds_(bounds) {}

  void observe(std::chrono::nanoseconds span) {
    std::size_t bucket = 0;
    while (bucket < bounds_.size() && span > bounds_[bucket]) ++bucket;
    raise(counts_[bucket], 1);
    raise(seconds_, std::chrono::duration<double>(span).count());
  }

 private:
  friend class Metrics;

  template <class T>
  static void raise(std::atomic<T>& value, std::type_identity_t<T> amount) {
    value.store(value.load(std::memory_order_relaxed) + amount, std::memory_order_relaxed);
  }

  Bounds bounds_;
  std::atomic<double> seconds_{0};
  std::array<std::atomic<std::int64_t>, most_buckets> counts_{};
};

/// The process's metrics. Any thread may call.
///
/// Each call makes a new Meter or Histogram, which lives as long as the registry, and a series is the sum of
/// its parts. So threads that count the same thing each take their own, and share no memory.
class Metrics {
 public:
  /// `labels` is as Prometheus writes them, without the braces.
  Meter& counter(std::string_view name, std::string_view help, std::string_view labels = {});
  Meter& gauge(std::string_view name, std::string_view help, std::string_view labels = {});
  /// A gauge that is set to a span of time, and shown in seconds.
  Meter& stopwatch(std::string_view name, std::string_view help, std::string_view labels = {});
  Histogram& histogram(std::string_view name, std::string_view help, Histogram::Bounds bounds,
                       std::string_view labels = {});
  /// Replaces all series of a gauge whose labels come and go. `series` maps labels to values.
  void replace(std::string_view name, std::string_view help,
               const std::map<std::string, std::int64_t>& series);

  /// Formats a label as name="value", escaping the value.
  static std::string label(std::string_view name, std::string_view value);

  /// Prometheus's text format, version 0.0.4.
  [[nodiscard]] std::string render() const;

 private:
  struct Family {
    std::string preamble;
    bool is_time = false;
    std::map<std::string, std::deque<Meter>> series;
    std::map<std::string, std::deque<Histogram>> histograms;
  };

  Family& family(std::string_view type, std::string_view name, std::string_view help);
  static std::string render(std::string_view name, const std::string& labels,
                            const std::deque<Histogram>& parts);

  mutable std::mutex mutex_;
  std::map<std::string, Family> families_;
};

}  // namespace linnet
