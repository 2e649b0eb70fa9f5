#pragma once

#include <span>
#include <string_view>

#include "backends/sql/connection.hpp"
#include "base/observe/log.hpp"
#include "base/observe/progress.hpp"

namespace linnet::sql {

/// One step from a format to the next. A database's version is the number of steps that it has had. Once
/// released, a step never changes.
struct Migration {
  Migration(std::string_view its_script) : script(its_script) {}
  Migration(const char* its_script) : script(its_script) {}
  Migration(std::string_view its_script, std::size_t (*its_conversion)(Connection&),
            std::string_view its_count)
      : script(its_script), convert(its_conversion), count_sql(its_count) {}

  std::string_view script;
  /// Work that must be finished before the script runs, and that is too long for one transaction. Each call
  /// converts some rows and says how many, which is zero at the end. It keeps its place in the database, so a
  /// migration that is killed goes on where it was. It may be null.
  std::size_t (*convert)(Connection&) = nullptr;
  /// Gives how many rows are left to convert.
  std::string_view count_sql;
};

/// Takes a database through its migrations, a transaction at a time.
class Migrator {
 public:
  using RunScript = std::function<void(std::string_view)>;

  /// `progress` may be null.
  Migrator(std::span<const Migration> steps, RunScript run_script, ShowProgress progress)
      : steps_(steps), run_script_(std::move(run_script)), progress_(std::move(progress)) {}

  /// Does one transaction's work: every step from `version` on, or as far as one batch of a conversion. Gives
  /// the version to commit with it. Throws Failure.
  std::size_t advance(Connection& connection, std::size_t version);

 private:
  std::span<const Migration> steps_;
  RunScript run_script_;
  ShowProgress progress_;
  std::uint64_t converted_ = 0;
  std::uint64_t total_ = 0;
};

/// Logs a line now and then. The log must outlive the result.
ShowProgress log_progress(const Log& log);

}  // namespace linnet::sql
