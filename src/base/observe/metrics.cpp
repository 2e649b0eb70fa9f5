#include "base/observe/metrics.hpp"

#include <fmt/core.h>

#include "base/text/unicode.hpp"

namespace linnet {
namespace {

using Fractional = std::chrono::duration<double>;

std::string braced(const std::string& labels) { return labels.empty() ? "" : '{' + labels + '}'; }

}  // namespace

Meter& Metrics::counter(std::string_view name, std::string_view help, std::string_view labels) {
  const std::scoped_lock lock(mutex_);
  return family("counter", name, help).series[std::string(labels)].emplace_back();
}

Meter& Metrics::gauge(std::string_view name, std::string_view help, std::string_view labels) {
  const std::scoped_lock lock(mutex_);
  return family("gauge", name, help).series[std::string(labels)].emplace_back();
}

Meter& Metrics::stopwatch(std::string_view name, std::string_view help, std::string_view labels) {
  const std::scoped_lock lock(mutex_);
  Family& gauges = family("gauge", name, help);
  gauges.is_time = true;
  return gauges.series[std::string(labels)].emplace_back();
}

Histogram& Metrics::histogram(std::string_view name, std::string_view help, Histogram::Bounds bounds,
                              std::string_view labels) {
  const std::scoped_lock lock(mutex_);
  return family("histogram", name, help).histograms[std::string(labels)].emplace_back(bounds);
}

void Metrics::replace(std::string_view name, std::string_view help,
                      const std::map<std::string, std::int64_t>& series) {
  const std::scoped_lock lock(mutex_);
  Family& gauges = family("gauge", name, help);
  gauges.series.clear();
  for (const auto& [labels, value] : series) gauges.series[labels].emplace_back().set(value);
}

std::string Metrics::label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  for (const char c : printable(value)) {
    if (c == '"' || c == '\\') text += '\\';
    text += c;
  }
  return text + '"';
}

Metrics::Family& Metrics::family(std::string_view type, std::string_view name, std::string_view help) {
  Family& found = families_[std::string(name)];
  found.preamble = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  return found;
}

std::string Metrics::render() const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  for (const auto& [name, one] : families_) {
    text += one.preamble;
    for (const auto& [labels, meters] : one.series) {
      std::int64_t sum = 0;
      for (const Meter& meter : meters) sum += meter.value();
      text +=
          fmt::format("{}{} {}\n", name, braced(labels),
                      one.is_time ? fmt::format("{:.3f}", Fractional(std::chrono::nanoseconds(sum)).count())
                                  : std::to_string(sum));
    }
    for (const auto& [labels, parts] : one.histograms) text += render(name, labels, parts);
  }
  return text;
}

std::string Metrics::render(std::string_view name, const std::string& labels,
                            const std::deque<Histogram>& parts) {
  const Histogram::Bounds bounds = parts.front().bounds_;
  std::string text;
  std::int64_t count = 0;
  for (std::size_t bucket = 0; bucket <= bounds.size(); ++bucket) {
    for (const Histogram& part : parts) count += part.counts_.at(bucket).load(std::memory_order_relaxed);
    text += fmt::format(
        "{}_bucket{{{}{}le=\"{}\"}} {}\n", name, labels, labels.empty() ? "" : ",",
        bucket < bounds.size() ? fmt::format("{}", Fractional(bounds[bucket]).count()) : "+Inf", count);
  }
  double seconds = 0;
  for (const Histogram& part : parts) seconds += part.seconds_.load(std::memory_order_relaxed);
  return text + fmt::format("{0}_sum{1} {2}\n{0}_count{1} {3}\n", name, braced(labels), seconds, count);
}

}  // namespace linnet
