#pragma once

#include "transfer/spool.hpp"

namespace linnet::transfer {

/// A file's text in UTF-8, from UTF-8, UTF-16 or Windows-1252. UTF-8 that has stray bytes keeps them, so that
/// only their rows fail.
Result<Cursor> decode(const Spool& file);

}  // namespace linnet::transfer
