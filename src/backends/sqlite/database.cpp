#include "backends/sqlite/database.hpp"

#include <algorithm>

namespace linnet::sqlite {
namespace {

constexpr std::size_t readers_in_lane = 2;
/// Past this many tasks waiting for a stalled disk, the next is refused at once.
constexpr std::size_t longest_queue = 50'000;

std::vector<Connection> open_writer(const DatabaseOptions& options) {
  std::vector<Connection> opened;
  Connection& connection = opened.emplace_back(options.path, options.functions);
  // Only a new file can be told, and telling an old one again would be a write.
  if (options.shrinks && connection.single<int>("PRAGMA page_count") == 0)
    connection.run_script("PRAGMA auto_vacuum = FULL");
  connection.run_script(fmt::format(R"(
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = {};
      PRAGMA journal_size_limit = 16777216;
      PRAGMA secure_delete = {};
      PRAGMA temp_store = MEMORY;)",
                                    options.syncs_commits ? "FULL" : "NORMAL",
                                    // A file that shrinks keeps no free pages to overwrite.
                                    options.shrinks ? "FAST" : "ON"));
  migrate(connection, options.schema);
  return opened;
}

std::vector<Connection> open_readers(const DatabaseOptions& options, int cache_kib) {
  std::vector<Connection> opened;
  for (std::size_t i = 0; i < readers_in_lane; ++i) {
    opened.emplace_back(options.path, options.functions)
        .run_script(fmt::format(R"(
        PRAGMA query_only = ON;
        PRAGMA temp_store = MEMORY;
        PRAGMA cache_size = -{};
        SELECT count(*) FROM sqlite_schema;)",
                                cache_kib));
  }
  return opened;
}

}  // namespace

Database::Lane::Lane(const std::string& name, std::vector<Connection> opened, std::string_view begin_sql,
                     std::size_t most_tasks, Priority priority)
    : begin(begin_sql),
      group_size(most_tasks),
      connections(std::move(opened)),
      threads(name, connections.size(), priority) {
  for (Connection& connection : connections) idle.push_back(&connection);
}

Result<std::unique_ptr<Database>> Database::open(const DatabaseOptions& options, const Log& log,
                                                 Metrics& metrics) try {
  if (const auto usable = check_file(options.path, options.schema); !usable) return usable.error();
  return std::make_unique<Database>(options, log, metrics);
} catch (const Failure& failure) {
  return unavailable("Cannot open {}: {}.", options.path, failure.what());
}

Database::Database(const DatabaseOptions& options, const Log& log, Metrics& metrics)
    : name_(options.name),
      log_(log),
      commits_(metrics.counter("linnet_store_commits_total", "Transactions committed.",
                               fmt::format("store=\"{}\"", name_))),
      failures_(metrics.counter("linnet_store_failures_total", "Reads and writes that failed.",
                                fmt::format("store=\"{}\"", name_))),
      writer_(name_ + "-writer", open_writer(options), "BEGIN IMMEDIATE", 1024, options.writer_priority),
      quick_readers_(name_ + "-reader", open_readers(options, 4096), "BEGIN", 64),
      slow_readers_(name_ + "-scanner", open_readers(options, 256), "BEGIN", 1) {}

void Database::enqueue(Lane& lane, std::unique_ptr<Task> task) {
  std::unique_lock lock(lane.mutex);
  if (lane.queue.size() >= longest_queue) {
    lock.unlock();
    failures_.add();
    task->refuse(unavailable("The {} store is not keeping up. Try again shortly.", name_));
    return;
  }
  lane.queue.push_back(std::move(task));
  // Another thread is called only when there is more queued than those at work will take next.
  const std::size_t busy = lane.connections.size() - lane.idle.size();
  const std::size_t in_reach = lane.group_size == 1 ? 0 : busy * lane.group_size;
  if (lane.idle.empty() || lane.queue.size() <= in_reach) return;
  Connection* const connection = lane.idle.back();
  lane.idle.pop_back();
  lane.threads.post([this, &lane, connection] { serve(lane, *connection); });
}

void Database::serve(Lane& lane, Connection& connection) {
  std::unique_lock lock(lane.mutex);
  while (!lane.queue.empty()) {
    const auto last =
        lane.queue.begin() + static_cast<std::ptrdiff_t>(std::min(lane.queue.size(), lane.group_size));
    Tasks group(std::make_move_iterator(lane.queue.begin()), std::make_move_iterator(last));
    lane.queue.erase(lane.queue.begin(), last);
    lock.unlock();
    transact(lane, connection, group);
    group.clear();
    lock.lock();
  }
  lane.idle.push_back(&connection);
}

void Database::transact(const Lane& lane, Connection& connection,
                        std::span<const std::unique_ptr<Task>> group) {
  bool has_begun = false;
  try {
    connection.execute(lane.begin);
    has_begun = true;
    for (const auto& task : group) task->run(connection);
    connection.execute("COMMIT");
  } catch (const std::exception& failure) {
    connection.roll_back();
    if (has_begun && group.size() > 1) {
      for (std::size_t i = 0; i < group.size(); ++i) transact(lane, connection, group.subspan(i, 1));
      return;
    }
    failures_.add(std::ssize(group));
    if (failure_lines_.admit()) log_.error("The {} store failed: {}.", name_, failure.what());
    const Error error = unavailable("The {} store failed: {}.", name_, failure.what());
    for (const auto& task : group) task->refuse(error);
    return;
  }
  if (&lane == &writer_) commits_.add();
  connection.empty_log_if_asked();
  for (const auto& task : group) task->answer();
}

}  // namespace linnet::sqlite
