#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backends/sql/connection.hpp"
#include "base/async/breaker.hpp"
#include "base/async/future.hpp"
#include "base/async/thread_pool.hpp"

namespace linnet::sql {

using Connections = std::vector<std::unique_ptr<Connection>>;

struct DatabaseParts {
  /// Names its threads and metrics, and the store in messages.
  std::string name;
  /// One thread runs each connection. There is one writer at most.
  Connections writers;
  Connections readers;
  Connections scanners;
  Priority writer_priority = Priority::normal;
  /// Null for a database that cannot be out of reach.
  std::shared_ptr<Breaker> breaker;
};

/// A fixed set of connections, and a bounded queue of work for each kind of Access. Any thread may call.
///
/// Work is a function from a Connection to a Result. It runs inside a transaction, and may be run again.
class Database {
 public:
  /// Does the work of many callers at once, and answers each in order.
  template <class Question, class Answer>
  using JointWork = std::function<std::vector<Result<Answer>>(Connection&, std::span<const Question* const>)>;

  Database(DatabaseParts parts, const Log& log, Metrics& metrics);
  ~Database() { is_stopping_ = true; }

  /// Shares one commit with whatever else has queued, and answers after it. If work throws, the others are
  /// run again without it. Work that returns an Error must have changed nothing.
  template <class Work>
  auto write(Work work) {
    return submit(writer_, std::move(work));
  }

  /// For work that reads a few rows. It sees every write that was answered before this call.
  template <class Work>
  auto read(Work work) {
    return submit(readers_, std::move(work));
  }

  /// Like `read`, for work that may take long, so that it holds up no redirect.
  template <class Work>
  auto scan(Work work) {
    return submit(scanners_, std::move(work));
  }

  /// The questions that queue up for the same `work` go to one call of it. It must outlive the database.
  template <class Question, class Answer>
  Future<Result<Answer>> ask(Access access, const JointWork<Question, Answer>& work, Question question,
                             std::size_t rows) {
    auto task = std::make_unique<JointTask<Question, Answer>>(work, std::move(question));
    task->rows = rows;
    auto future = task->promise.future();
    enqueue(access == Access::write ? writer_ : readers_, std::move(task));
    return future;
  }

 private:
  struct Task {
    virtual ~Task() = default;
    /// `fellows` are the tasks of its group that have its key, itself included.
    virtual void run(Connection& connection, std::span<Task* const> fellows) = 0;
    virtual void answer() = 0;
    virtual void refuse(const Error& error) = 0;

    /// Tasks that run together have the same one. Zero for a task that runs alone.
    std::uintptr_t key = 0;
    /// How many it may touch, so that no transaction grows too long.
    std::size_t rows = 1;
    Span span;
  };

  template <class Outcome>
  struct AnsweringTask : Task {
    void answer() final {
      span.end({});
      promise.set(std::move(outcome));
    }
    void refuse(const Error& error) final {
      span.end(Span::failed);
      promise.set(error);
    }

    Outcome outcome = Error{ErrorCode::internal, {}};
    Promise<Outcome> promise;
  };

  template <class Work>
  struct LoneTask final : AnsweringTask<std::invoke_result_t<Work&, Connection&>> {
    explicit LoneTask(Work given) : work(std::move(given)) {}
    void run(Connection& connection, std::span<Task* const> /*fellows*/) override {
      this->outcome = work(connection);
    }

    Work work;
  };

  template <class Question, class Answer>
  struct JointTask final : AnsweringTask<Result<Answer>> {
    JointTask(const JointWork<Question, Answer>& shared, Question asked)
        : work(shared), question(std::move(asked)) {
      this->key = reinterpret_cast<std::uintptr_t>(&work);
    }

    void run(Connection& connection, std::span<Task* const> fellows) override {
      std::vector<const Question*> questions;
      questions.reserve(fellows.size());
      for (Task* const fellow : fellows) questions.push_back(&static_cast<JointTask*>(fellow)->question);
      auto answers = work(connection, questions);
      for (std::size_t i = 0; i < fellows.size(); ++i)
        static_cast<JointTask*>(fellows[i])->outcome = std::move(answers.at(i));
    }

    const JointWork<Question, Answer>& work;
    Question question;
  };

  using Group = std::span<const std::unique_ptr<Task>>;

  /// Threads that each take a connection and up to `group_size` queued tasks, for one transaction.
  struct Lane {
    Lane(const std::string& name, Connections opened, Access its_access, std::size_t most_tasks,
         Priority priority = Priority::normal);

    Access access;
    std::size_t group_size;
    std::mutex mutex;
    std::deque<std::unique_ptr<Task>> queue;
    Connections connections;
    std::vector<Connection*> idle;
    ThreadPool threads;
  };

  template <class Work>
  auto submit(Lane& lane, Work work) {
    auto task = std::make_unique<LoneTask<Work>>(std::move(work));
    auto future = task->promise.future();
    enqueue(lane, std::move(task));
    return future;
  }

  void enqueue(Lane& lane, std::unique_ptr<Task> task);
  void serve(Lane& lane, Connection& connection);
  void transact(Lane& lane, Connection& connection, Group group);
  static std::optional<Failure> attempt(Access access, Connection& connection, Group group);
  void refuse(Group group, const Error& error);
  void probe_until_it_answers(Connection& connection);

  std::string name_;
  std::string span_name_ = "store." + name_;
  const Log& log_;
  LogThrottle failure_lines_;
  Meter& commits_;
  Meter& failures_;
  std::shared_ptr<Breaker> breaker_;
  std::atomic<bool> is_stopping_ = false;
  Lane writer_;
  Lane readers_;
  Lane scanners_;
};

}  // namespace linnet::sql
