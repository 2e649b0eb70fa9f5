#pragma once

#include <fmt/core.h>

#include <array>
#include <string>
#include <vector>

namespace linnet {

/// What one of the doctor's checks saw.
struct Finding {
  enum class State : std::uint8_t { ok, warning, fault, skipped };

  State state = State::ok;
  /// What was seen, and what to do about it.
  std::string message;
  /// The check's name, which the doctor fills in.
  std::string_view check;
};

using Findings = std::vector<Finding>;

inline std::string_view name_of(Finding::State state) {
  constexpr auto names = std::to_array<std::string_view>({"ok", "warning", "fault", "skipped"});
  return names.at(static_cast<std::size_t>(state));
}

template <class... Args>
Finding finding(Finding::State state, fmt::format_string<Args...> format, Args&&... args) {
  return {state, fmt::format(format, std::forward<Args>(args)...)};
}

}  // namespace linnet
