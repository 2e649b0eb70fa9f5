#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace linnet {

/// One line of RFC 4180. A cell that a spreadsheet would run as a formula gets an apostrophe before it.
inline std::string csv_line(std::span<const std::string> cells) {
  std::string line;
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) line += ',';
    const bool is_formula = !cell.empty() && is_one_of(cell.front(), "=+-@\t\r");
    // Some spreadsheets also split at a semicolon or a tab, where the rest could start a formula.
    const bool needs_quotes = cell.find_first_of(",;\"\t\r\n") != std::string::npos;
    if (needs_quotes) line += '"';
    if (is_formula) line += '\'';
    for (const char c : cell) line.append(c == '"' ? 2 : 1, c);
    if (needs_quotes) line += '"';
  }
  return line + "\r\n";
}

}  // namespace linnet
