#include <unistd.h>

#include <exception>

#include "base/text.hpp"
#include "cli/command_line.hpp"

int main(int argc, char** argv) try {
  linnet::Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto [name, value] = linnet::cut(*entry, '=');
    environment.emplace(name, value);
  }
  return static_cast<int>(linnet::cli::run({argv, argv + argc}, environment));
} catch (const std::exception& failure) {
  return static_cast<int>(linnet::cli::fail(failure.what()));
}
