#include "backends/sql/database.hpp"

#include <algorithm>
#include <thread>

namespace linnet::sql {
namespace {

constexpr std::size_t few_tasks = 16;

/// On a quick disk, steady writes would each get a commit, whose sync costs far more CPU than the write. So
/// commits are up to 2 ms apart for as long as more writes keep coming. A lone caller never waits.
template <class Queue>
void gather(const Queue& queue, std::unique_lock<std::mutex>& lock, SteadyTime last_start) {
  constexpr std::chrono::microseconds step{500};
  for (std::size_t seen = 0; queue.size() > seen && queue.size() < few_tasks &&
                             std::chrono::steady_clock::now() < last_start + 3 * step;) {
    seen = queue.size();
    lock.unlock();
    std::this_thread::sleep_for(step);
    lock.lock();
  }
}

}  // namespace

Database::Lane::Lane(const std::string& name, Connections opened, Access its_access, std::size_t most_tasks,
                     Priority priority)
    : access(its_access),
      group_size(most_tasks),
      connections(std::move(opened)),
      threads(name, connections.size(), priority) {
  for (const auto& connection : connections) idle.push_back(connection.get());
}

Database::Database(DatabaseParts parts, const Log& log, Metrics& metrics)
    : name_(std::move(parts.name)),
      log_(log),
      commits_(metrics.counter("linnet_store_commits_total", "Transactions committed.",
                               fmt::format("store=\"{}\"", name_))),
      failures_(metrics.counter("linnet_store_failures_total", "Reads and writes that failed.",
                                fmt::format("store=\"{}\"", name_))),
      breaker_(std::move(parts.breaker)),
      writer_(name_ + "-writer", std::move(parts.writers), Access::write, 1024, parts.writer_priority),
      readers_(name_ + "-reader", std::move(parts.readers), Access::read, 64),
      scanners_(name_ + "-scanner", std::move(parts.scanners), Access::scan, 1) {}

void Database::enqueue(Lane& lane, std::unique_ptr<Task> task) {
  constexpr std::size_t longest_queue = 50'000;
  task->span = Span(span_name_, lane.access == Access::write ? ".write" : ".read");
  if (breaker_ && breaker_->is_open()) return refuse({&task, 1}, breaker_->refusal());
  std::unique_lock lock(lane.mutex);
  if (lane.queue.size() >= longest_queue) {
    lock.unlock();
    return refuse({&task, 1}, unavailable("The {} store is not keeping up. Try again shortly.", name_));
  }
  lane.queue.push_back(std::move(task));

  // Another thread is called only when there is more queued than those at work will take next. Across a
  // network, they may be waiting for long.
  const std::size_t busy = lane.connections.size() - lane.idle.size();
  const std::size_t in_reach = lane.group_size == 1 || breaker_ ? 0 : busy * lane.group_size;
  if (lane.idle.empty() || lane.queue.size() <= in_reach) return;
  Connection* const connection = lane.idle.back();
  lane.idle.pop_back();
  lane.threads.post([this, &lane, connection] { serve(lane, *connection); });
}

void Database::serve(Lane& lane, Connection& connection) {
  std::unique_lock lock(lane.mutex);
  while (!lane.queue.empty()) {
    constexpr std::size_t most_rows = 2000;
    auto last = lane.queue.begin();
    for (std::size_t tasks = 0, rows = 0;
         last != lane.queue.end() && tasks < lane.group_size && rows < most_rows; ++tasks)
      rows += (*last++)->rows;
    std::vector<std::unique_ptr<Task>> group(std::make_move_iterator(lane.queue.begin()),
                                             std::make_move_iterator(last));
    lane.queue.erase(lane.queue.begin(), last);
    lock.unlock();
    const SteadyTime start = std::chrono::steady_clock::now();
    transact(lane, connection, group);
    const bool was_small = group.size() < few_tasks && group.front()->rows < few_tasks;
    group.clear();
    lock.lock();
    if (lane.access == Access::write && was_small) gather(lane.queue, lock, start);
  }
  lane.idle.push_back(&connection);
}

void Database::transact(Lane& lane, Connection& connection, Group group) {
  using enum Failure::Kind;
  if (breaker_ && breaker_->is_open()) return refuse(group, breaker_->refusal());
  std::optional<Failure> failure = attempt(lane.access, connection, group);
  if (failure && failure->kind == passing) failure = attempt(lane.access, connection, group);

  if (!failure) {
    if (lane.access == Access::write) commits_.add();
    for (const auto& task : group) task->answer();
  } else if (failure->spares_other_work() && group.size() > 1) {
    for (std::size_t i = 0; i < group.size(); ++i) transact(lane, connection, group.subspan(i, 1));
  } else if (failure->kind == unreachable && breaker_) {
    const bool is_first = breaker_->trip(failure->what());
    refuse(group, breaker_->refusal());
    std::unique_lock lock(lane.mutex);
    const auto queued = std::exchange(lane.queue, {});
    lock.unlock();
    for (const auto& task : queued) refuse({&task, 1}, breaker_->refusal());
    if (is_first) probe_until_it_answers(connection);
  } else {
    const Error error =
        unavailable("The {} store failed: {}.{}", name_, failure->what(),
                    failure->kind == damaged_file
                        ? " Run \"linnet backup\" on the server, which saves all that can be read."
                        : "");
    if (failure_lines_.admit()) log_.error("{}", error.message);
    refuse(group, error);
  }
}

std::optional<Failure> Database::attempt(Access access, Connection& connection, Group group) {
  std::vector<Task*> tasks;
  tasks.reserve(group.size());
  for (const auto& task : group) tasks.push_back(task.get());
  std::ranges::stable_sort(tasks, {}, &Task::key);
  try {
    connection.begin(access);
    for (std::span<Task* const> rest = tasks; !rest.empty();) {
      const std::uintptr_t key = rest.front()->key;
      const std::size_t count = key == 0 ? 1 : std::ranges::count(rest, key, &Task::key);
      rest.front()->run(connection, rest.first(count));
      rest = rest.subspan(count);
    }
    connection.commit();
    return std::nullopt;
  } catch (const Failure& failure) {
    connection.roll_back();
    return failure;
  } catch (const std::exception& bug) {
    connection.roll_back();
    return Failure(bug.what());
  }
}

void Database::refuse(Group group, const Error& error) {
  failures_.add(std::ssize(group));
  for (const auto& task : group) task->refuse(error);
}

void Database::probe_until_it_answers(Connection& connection) {
  for (; !is_stopping_; std::this_thread::sleep_for(Milliseconds(200))) {
    const auto work = [](Connection& probed) { return Result<bool>(probed.query("SELECT 1").next()); };
    const std::unique_ptr<Task> probe = std::make_unique<LoneTask<decltype(work)>>(work);
    if (!attempt(Access::read, connection, {&probe, 1})) return breaker_->close();
  }
}

}  // namespace linnet::sql
