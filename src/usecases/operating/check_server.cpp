#include "usecases/operating/check_server.hpp"

namespace linnet {

template <class T>
Future<Result<T>> CheckServer::in_turn(std::uint64_t asker, std::function<Result<T>()> work) {
  const SteadyTime asked = std::chrono::steady_clock::now();
  const Turns::Turn turn = co_await turns_.take(asker);
  if (std::chrono::steady_clock::now() - asked > Seconds(30))
    co_return unavailable("Too many checks are waiting. Try again shortly.");
  std::call_once(started_, [this] { threads_ = std::make_unique<ThreadPool>("checks", thread_count); });
  const auto running = run_on(*threads_, std::move(work));
  co_return co_await running;
}

Future<Result<std::string>> CheckServer::served_host(const CallContext& call, std::string host) {
  CO_TRY_ASSIGN(const DomainEntry entry, co_await domains_.find(call, std::move(host)));
  if (entry.claim) co_return make_error(ErrorCode::conflict, "Verify the domain first.");
  co_return entry.domain.host.empty() ? std::string(call.base_host) : entry.domain.host;
}

Future<Result<DomainStatus>> CheckServer::status_of(const CallContext& call, std::string host) {
  CO_TRY_ASSIGN(const std::string name, co_await served_host(call, std::move(host)));
  const auto looking = in_turn<DomainStatus>(static_cast<std::uint64_t>(call.caller.workspace), [&] {
    return Result<DomainStatus>({statuses_.of(name), statuses_.of_www(name)});
  });
  co_return co_await looking;
}

Future<Result<DomainStatus>> CheckServer::check_again(const CallContext& call, std::string host) {
  CO_TRY(call.require(Right::manage));
  CO_TRY_ASSIGN(const std::string name, co_await served_host(call, host));
  // Every workspace has the default domain, and none may use up its orders.
  const bool retries = name != call.base_host || call.caller.is_admin;
  const auto forgetting = in_turn<Done>(static_cast<std::uint64_t>(call.caller.workspace),
                                        [&] { return statuses_.look_again(name, retries); });
  CO_TRY(co_await forgetting);
  co_return co_await status_of(call, std::move(host));
}

Future<Result<Findings>> CheckServer::run_doctor(const CallContext& call, Doctor::Call seen) {
  CO_TRY(call.require(Right::administer));
  const auto examining = in_turn<Findings>(0, [&] { return Result<Findings>(doctor_.examine(seen)); });
  co_return co_await examining;
}

}  // namespace linnet
