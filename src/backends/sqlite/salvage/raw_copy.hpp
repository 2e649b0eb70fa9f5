#pragma once

#include <string>

#include "base/system/file.hpp"

namespace linnet::sqlite {

/// Copies a database that SQLite will not open, and applies the committed transactions of its write-ahead
/// log, by https://www.sqlite.org/fileformat.html. Blocks. Returns false, with the cause in errno, if a file
/// cannot be read or written.
[[nodiscard]] bool copy_raw(const std::string& original, const Descriptor& target);

}  // namespace linnet::sqlite
