#include "backends/sqlite/database_file.hpp"

#include "backends/sqlite/stores.hpp"

namespace linnet::sqlite {
namespace {

sql::Connections open_writer(const FileOptions& options, const Log& log) {
  auto connection = std::make_unique<FileConnection>(options.path);
  // Only a new file can be told, and telling an old one again would be a write.
  if (options.schema.shrinks && connection->single<int>("PRAGMA page_count") == 0)
    connection->run_script("PRAGMA auto_vacuum = FULL");
  connection->run_script(fmt::format(R"(
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = {};
      PRAGMA journal_size_limit = 16777216;
      PRAGMA secure_delete = {};
      PRAGMA temp_store = MEMORY;)",
                                     options.syncs_commits ? "FULL" : "NORMAL",
                                     // A file that shrinks keeps no free pages to overwrite.
                                     options.schema.shrinks ? "FAST" : "ON"));
  migrate(*connection, options.schema, sql::log_progress(log));
  sql::Connections opened;
  opened.push_back(std::move(connection));
  return opened;
}

sql::Connections open_readers(const FileOptions& options, int cache_kib) {
  sql::Connections opened(2);
  for (auto& place : opened) {
    auto connection = std::make_unique<FileConnection>(options.path);
    connection->run_script(fmt::format(R"(
        PRAGMA query_only = ON;
        PRAGMA temp_store = MEMORY;
        PRAGMA cache_size = -{};
        SELECT count(*) FROM sqlite_schema;)",
                                       cache_kib));
    place = std::move(connection);
  }
  return opened;
}

}  // namespace

Result<std::unique_ptr<sql::Database>> open_database(const FileOptions& options, const Log& log,
                                                     Metrics& metrics) try {
  TRY(check_file(options.path, options.schema));
  sql::DatabaseParts parts{options.name, open_writer(options, log), open_readers(options, 4096),
                           open_readers(options, 256), options.writer_priority};
  return std::make_unique<sql::Database>(std::move(parts), log, metrics);
} catch (const Failure& failure) {
  return unavailable("Cannot open {}: {}.{}", options.path, failure.what(),
                     failure.kind == Failure::Kind::damaged_file
                         ? " Run \"linnet backup\", which saves all that can be read, and restore that."
                         : "");
}

Result<std::unique_ptr<SegmentStore>> open_click_store(const std::string& path, const Log& log,
                                                       Metrics& metrics) {
  // A fold is synced, because its batches then leave the outbox.
  TRY_ASSIGN(auto database,
             open_database(
                 {.name = "click", .path = path, .schema = clicks_schema(), .writer_priority = Priority::low},
                 log, metrics));
  return sql::make_click_store(std::move(database), sql::Adding::to_deltas, log);
}

}  // namespace linnet::sqlite
