#pragma once

// Bar charts as text, for the terminal.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace linnet::cli {

struct Series {
  /// There must be at least one count.
  std::span<const std::uint64_t> counts;
  /// The span of time that each count covers, such as "day".
  std::string_view unit;
  std::string first_name;
  std::string last_name;
};

/// A few lines of upright bars that fit 80 columns. With many counts, each bar adds up several.
std::string bar_chart(const Series& series);

}  // namespace linnet::cli
