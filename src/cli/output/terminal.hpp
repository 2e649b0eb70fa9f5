#pragma once

// The commands' exit statuses, and their use of standard input, output and error.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace linnet::cli {

enum class Exit : std::uint8_t { done = 0, failed = 1, wrong_usage = 2 };

/// Writes to standard output. Returns `Exit::failed` if the write fails.
Exit print(std::string_view text);

/// These three print the message on standard error. `fail` and `misused` return the status to exit with.
void warn(std::string_view message);
Exit fail(std::string_view message);
Exit misused(std::string_view message);

/// Returns a flag's value, or for "-" a line of standard input, which other users cannot see in the list of
/// processes. Throws if that line is empty or not UTF-8.
std::string secret_from(const std::string& value);

using Row = std::vector<std::string>;

/// Rows in aligned columns. A cell's control characters are replaced, so that none can steer the terminal.
std::string table(const std::vector<Row>& rows);

/// Quotes a word, if need be, so that a POSIX shell takes it literally.
std::string shell_quote(std::string_view word);

}  // namespace linnet::cli
