#pragma once

#include "backends/sql/database.hpp"
#include "backends/sqlite/schema.hpp"

namespace linnet::sqlite {

struct FileOptions {
  /// "link", "click" or "outbox".
  std::string name;
  std::string path;
  Schema schema;
  /// Whether a commit must survive a power cut, and not only the end of the process.
  bool syncs_commits = true;
  Priority writer_priority = Priority::normal;
};

/// Every connection is opened here, so that running out of descriptors later harms nothing.
Result<std::unique_ptr<sql::Database>> open_database(const FileOptions& options, const Log& log,
                                                     Metrics& metrics);

}  // namespace linnet::sqlite
