#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace linnet::cli {

struct Series {
  /// One or more.
  std::span<const std::uint64_t> counts;
  /// What each count is of, such as "day".
  std::string_view unit;
  std::string first_name;
  std::string last_name;
};

/// A few lines of upright bars that fit 80 columns. With many counts, each bar adds up several.
std::string bar_chart(const Series& series);

}  // namespace linnet::cli
