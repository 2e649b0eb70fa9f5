#pragma once

#include <string>
#include <vector>
#include "transfer/spool.hpp"

namespace linnet::transfer {

/// Reads the cells of one row. With a separator of zero, it is all one cell. If a quote is never closed, only
/// that line is given up.
Result<std::vector<std::string>> take_record(Cursor& text, char separator);

}  // namespace linnet::transfer
