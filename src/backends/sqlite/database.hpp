#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "backends/sqlite/connection.hpp"
#include "backends/sqlite/schema.hpp"
#include "base/future.hpp"
#include "base/log.hpp"
#include "base/metrics.hpp"
#include "base/thread_pool.hpp"

namespace linnet::sqlite {

struct DatabaseOptions {
  /// Names its threads and metrics, and the store in messages: "link", "click" or "outbox".
  std::string name;
  std::string path;
  Schema schema;
  /// Whether a commit must survive a power cut, and not only the end of the process.
  bool syncs_commits = true;
  /// Whether the file gives back the room of what is deleted.
  bool shrinks = false;
  Priority writer_priority = Priority::normal;
  std::span<const Function> functions;
};

/// One SQLite file, with one writing thread and a few reading ones. Any thread may call.
///
/// Work is a function from a Connection to a Result. It runs inside a transaction.
class Database {
 public:
  static Result<std::unique_ptr<Database>> open(const DatabaseOptions& options, const Log& log,
                                                Metrics& metrics);
  /// Throws Failure. Every file is opened here, so that running out of descriptors later harms nothing.
  Database(const DatabaseOptions& options, const Log& log, Metrics& metrics);

  /// Shares one commit with whatever else has queued, and answers after it. If work throws, the others are
  /// run again without it, so work must be repeatable. Work that returns an Error must have changed nothing.
  template <class Work>
  auto write(Work work) {
    auto [task, future] = make_task(std::move(work));
    enqueue(writer_, std::move(task));
    return std::move(future);
  }

  /// For work that reads a few rows. It sees every write that was answered before this call.
  template <class Work>
  auto read(Work work) {
    auto [task, future] = make_task(std::move(work));
    enqueue(quick_readers_, std::move(task));
    return std::move(future);
  }

  /// Like `read`, for work that may take long, so that it holds up no redirect.
  template <class Work>
  auto scan(Work work) {
    auto [task, future] = make_task(std::move(work));
    enqueue(slow_readers_, std::move(task));
    return std::move(future);
  }

 private:
  class Task {
   public:
    virtual ~Task() = default;
    virtual void run(Connection& connection) = 0;
    virtual void answer() = 0;
    virtual void refuse(const Error& error) = 0;
  };
  using Tasks = std::vector<std::unique_ptr<Task>>;

  /// Threads that each take a connection and up to `group_size` queued tasks, for one transaction.
  struct Lane {
    Lane(const std::string& name, std::vector<Connection> opened, std::string_view begin_sql,
         std::size_t most_tasks, Priority priority = Priority::normal);

    std::string_view begin;
    std::size_t group_size;
    std::mutex mutex;
    std::deque<std::unique_ptr<Task>> queue;
    std::vector<Connection> connections;
    std::vector<Connection*> idle;
    ThreadPool threads;
  };

  template <class Work>
  static auto make_task(Work work) {
    using Outcome = std::invoke_result_t<Work&, Connection&>;
    struct WorkTask final : Task {
      explicit WorkTask(Work given) : work(std::move(given)) {}
      void run(Connection& connection) override { outcome = work(connection); }
      void answer() override { promise.set(std::move(outcome)); }
      void refuse(const Error& error) override { promise.set(error); }

      Work work;
      Outcome outcome = Error{ErrorCode::internal, {}};
      Promise<Outcome> promise;
    };
    auto task = std::make_unique<WorkTask>(std::move(work));
    Future<Outcome> future = task->promise.future();
    return std::pair(std::unique_ptr<Task>(std::move(task)), std::move(future));
  }

  void enqueue(Lane& lane, std::unique_ptr<Task> task);
  void serve(Lane& lane, Connection& connection);
  void transact(const Lane& lane, Connection& connection, std::span<const std::unique_ptr<Task>> group);

  std::string name_;
  const Log& log_;
  LogThrottle failure_lines_;
  Meter& commits_;
  Meter& failures_;
  Lane writer_;
  Lane quick_readers_;
  Lane slow_readers_;
};

}  // namespace linnet::sqlite
