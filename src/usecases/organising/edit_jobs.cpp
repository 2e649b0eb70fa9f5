#include "usecases/organising/edit_jobs.hpp"

#include <algorithm>

#include "base/crypto/crypto.hpp"

namespace linnet {

Result<StartedEdit> EditJobs::start(EditOrder order, Waiting waiting) {
  constexpr std::ptrdiff_t most_at_once = 4;
  constexpr std::ptrdiff_t most_remembered = 100;
  constexpr std::ptrdiff_t most_remembered_for_each = 20;
  const auto entry = std::make_shared<Entry>(Entry{
      to_hex(random_bytes(12)), order.call.caller, {.is_dry_run = order.is_dry_run, .as_of = order.as_of}});
  std::unique_lock lock(mutex_);
  if (waiting == Waiting::not_at_all) {
    const auto is_its = [&](const auto& one) { return one->caller.workspace == entry->caller.workspace; };
    const auto is_over = [](const auto& one) { return one->report.outcome.has_value(); };
    if (std::ranges::count_if(entries_, [&](const auto& one) { return is_its(one) && !is_over(one); }) >=
        most_at_once)
      return Error{ErrorCode::rate_limited,
                   fmt::format("This workspace has {} edits running. Wait for one to end.", most_at_once),
                   Seconds(5)};
    // A busy workspace forgets its own, so that it cannot push out another's before that has been asked for.
    const bool has_many = std::ranges::count_if(entries_, is_its) >= most_remembered_for_each;
    const auto oldest = std::ranges::find_if(
        entries_, [&](const auto& one) { return is_over(one) && (!has_many || is_its(one)); });
    if (oldest != entries_.end() && (has_many || std::ssize(entries_) >= most_remembered))
      entries_.erase(oldest);
    entries_.push_back(entry);
    order.call.departure = {};
  }
  Executor* const thread = thread_ ? &*thread_ : &thread_.emplace("edits", 1, Priority::low);
  lock.unlock();
  return StartedEdit{entry->id, run(std::move(order), entry, thread)};
}

Future<EditReport> EditJobs::run(EditOrder order, std::shared_ptr<Entry> entry, Executor* thread) {
  const Gate::Pass pass = gate_.enter();
  co_await MoveTo(*thread);
  EditJob job(std::move(order), parts_, writing_);
  EditReport report;
  while (!report.outcome) {
    Result<bool> stepped =
        unavailable("The server is stopping. Make the edit again, and it will change the rest.");
    if (!is_stopping_) stepped = co_await catching(job.step());
    report = job.report();
    if (!stepped.value_or(false)) report.outcome = stepped ? Result<>() : stepped.error();
    const std::scoped_lock lock(mutex_);
    entry->report = report;
  }
  co_return report;
}

Result<EditReport> EditJobs::find(const CallContext& call, const std::string& id) const {
  TRY(call.require(Right::edit));
  const Caller& caller = call.caller;
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(entries_, id, &Entry::id);
  if (found != entries_.end() && (*found)->caller.workspace == caller.workspace &&
      (!caller.domain || (*found)->caller.id == caller.id))
    return (*found)->report;
  return make_error(
      ErrorCode::not_found,
      "This node knows no such edit. Only the node that took it does, and only until it restarts.");
}

}  // namespace linnet
