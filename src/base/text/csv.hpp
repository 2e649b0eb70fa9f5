#pragma once

// Writing CSV that is safe to open in a spreadsheet. Any thread may call.

#include <span>
#include <string>
#include <string_view>

#include "base/text/text.hpp"

namespace linnet {

/// Whether a spreadsheet could run the cell as a formula, ignoring leading apostrophes and spaces.
constexpr bool hides_formula(std::string_view cell) {
  const std::size_t start = cell.find_first_not_of("' ");
  return start != std::string_view::npos && is_one_of(cell[start], "=+-@\t\r");
}

/// Removes the apostrophe that `csv_line` puts before a formula.
constexpr std::string_view unguarded(std::string_view cell) {
  return cell.starts_with('\'') && hides_formula(cell) ? cell.substr(1) : cell;
}

/// One line of RFC 4180. A cell that a spreadsheet would run as a formula gets an apostrophe before it.
inline std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    // Some spreadsheets also split at a semicolon or a tab, where the rest could start a formula.
    const bool needs_quotes = cell.find_first_of(",;\"\t\r\n") != std::string::npos || trim(cell) != cell;
    if (needs_quotes) line += '"';
    if (hides_formula(cell)) line += '\'';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    if (needs_quotes) line += '"';
  }
  return line + "\r\n";
}

}  // namespace linnet
