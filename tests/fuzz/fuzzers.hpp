// Each fuzzer takes any bytes, and ends the process if a rule is broken. scripts/fuzz runs them.

#pragma once

#include <fmt/core.h>

#include <cstdlib>
#include <string_view>

namespace linnet::fuzz {

void aliases(std::string_view input);
void batches(std::string_view input);
void imports(std::string_view input);
void requests(std::string_view input);
void routes(std::string_view input);
void settings(std::string_view input);
void targets(std::string_view input);

inline void require(bool holds, std::string_view rule) {
  if (holds) return;
  fmt::print(stderr, "This rule is broken: {}\n", rule);
  std::abort();
}

}  // namespace linnet::fuzz
