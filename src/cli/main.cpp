#include <unistd.h>

#include <csignal>
#include <exception>
#include <tuple>

#include "base/text/text.hpp"
#include "cli/command_line.hpp"

int main(int argc, char** argv) try {
  // A write past the limit on a file's size then fails with its cause, as one to a full disk does.
  std::ignore = std::signal(SIGXFSZ, SIG_IGN);
  linnet::Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto [name, value] = linnet::cut(*entry, '=');
    environment.emplace(name, value);
  }
  return static_cast<int>(linnet::cli::run({argv, argv + argc}, environment));
} catch (const std::exception& failure) {
  return static_cast<int>(linnet::cli::fail(failure.what()));
}
