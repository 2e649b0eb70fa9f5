#pragma once

#include <string>
#include <vector>

#include "transfer/spool.hpp"

namespace linnet::transfer {

/// Takes one row of CSV from `text`, and returns its cells. With a separator of zero, the row is one cell. A
/// quote that is never closed fails only its own line, so reading can go on. Any thread may call.
Result<std::vector<std::string>> take_record(Cursor& text, char separator);

}  // namespace linnet::transfer
