#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace linnet::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, wrong_usage = 2 };

/// Writes to standard output, and fails if that cannot take it.
Exit print(std::string_view text);

/// Each says so on standard error.
void warn(std::string_view message);
Exit fail(std::string_view message);
Exit misused(std::string_view message);

/// A flag's value, or for "-" a line of standard input, which other users cannot see as they can a flag.
std::string secret_from(const std::string& value);

using Row = std::vector<std::string>;

/// Rows in aligned columns. A cell's control characters are replaced, so that none can steer the terminal.
std::string table(const std::vector<Row>& rows);

/// A word as a POSIX shell takes it literally.
std::string shell_quote(std::string_view word);

}  // namespace linnet::cli
