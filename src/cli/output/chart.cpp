#include "cli/output/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text/unicode.hpp"

namespace linnet::cli {

std::string bar_chart(const Series& series) {
  constexpr std::size_t most_columns = 64;
  constexpr std::uint64_t lines = 6;
  constexpr auto blocks = std::to_array<std::string_view>({" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  constexpr std::uint64_t steps = blocks.size() - 1;

  const std::size_t in_bar = (series.counts.size() + most_columns - 1) / most_columns;
  std::vector<std::uint64_t> bars((series.counts.size() + in_bar - 1) / in_bar);
  for (std::size_t i = 0; i < series.counts.size(); ++i) bars[i / in_bar] += series.counts[i];
  const std::size_t bar_width = std::min<std::size_t>(most_columns / bars.size(), 4);
  const std::uint64_t peak = std::max<std::uint64_t>(std::ranges::max(bars), 1);
  const std::size_t margin = std::to_string(peak).size();

  std::string text = in_bar == 1 ? fmt::format("Clicks by {}\n", series.unit)
                                 : fmt::format("Clicks by {} {}s\n", in_bar, series.unit);
  for (std::uint64_t line = lines; line > 0; --line) {
    text += fmt::format("{:>{}} │", line == lines ? std::to_string(peak) : "", margin);
    const std::uint64_t below = (line - 1) * steps;
    for (const std::uint64_t bar : bars) {
      // Rounded up, so that a single click shows.
      const std::uint64_t height = (bar * lines * steps + peak - 1) / peak;
      for (std::size_t i = 0; i < bar_width; ++i)
        text += blocks.at(std::clamp(height, below, below + steps) - below);
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  const std::size_t width = bars.size() * bar_width;
  const std::string last = printable(series.last_name);
  return text + fmt::format("{:>{}} └{:─<{}}\n{:{}}  {:{}} {}\n", 0, margin, "", width, "", margin,
                            series.first_name, std::max(width, last.size() + 2) - last.size() - 1, last);
}

}  // namespace linnet::cli
