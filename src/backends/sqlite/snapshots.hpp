// Copies of the embedded databases, for backups. Everything here blocks.

#pragma once

#include "backends/sqlite/schema.hpp"

namespace linnet::sqlite {

/// Writes nothing to the original, which a server may be using.
Result<> take_snapshot(const std::string& original, const std::string& copy);

/// Like `check_file`, and reads every page.
Result<> check_snapshot(const std::string& path, const Schema& schema);

/// Steps the counters of a links.db past all that can have been drawn from them in `age`, and past those of
/// `later`, if that can be read. Says how many links it has.
Result<std::uint64_t> start_epoch(const std::string& path, Milliseconds age, const std::string& later);

}  // namespace linnet::sqlite
