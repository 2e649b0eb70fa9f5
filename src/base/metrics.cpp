#include "base/metrics.hpp"

#include <fmt/core.h>

namespace linnet {

Meter& Metrics::counter(std::string_view name, std::string_view help, std::string_view labels) {
  return add("counter", name, help, labels);
}

Meter& Metrics::gauge(std::string_view name, std::string_view help, std::string_view labels) {
  return add("gauge", name, help, labels);
}

Meter& Metrics::add(std::string_view type, std::string_view name, std::string_view help,
                    std::string_view labels) {
  const std::scoped_lock lock(mutex_);
  Family& family = families_[std::string(name)];
  family.preamble = fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  return family.series[labels.empty() ? "" : fmt::format("{{{}}}", labels)].emplace_back();
}

std::string Metrics::render() const {
  const std::scoped_lock lock(mutex_);
  std::string text;
  for (const auto& [name, family] : families_) {
    text += family.preamble;
    for (const auto& [labels, meters] : family.series) {
      std::int64_t sum = 0;
      for (const Meter& meter : meters) sum += meter.value();
      text += fmt::format("{}{} {}\n", name, labels, sum);
    }
  }
  return text;
}

}  // namespace linnet
