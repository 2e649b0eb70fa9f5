#include "backends/region/rpc_client.hpp"

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "http/client/client.hpp"

namespace linnet::region {

RpcClient::RpcClient(RpcOptions options, const Log& log, Metrics& metrics)
    : options_(std::move(options)),
      breaker_(options_.label, "The home region", log, metrics),
      threads_(options_.label, options_.connections) {}

Future<Result<std::string>> RpcClient::send(std::string call) {
  constexpr std::size_t longest_queue = 20'000;
  const std::scoped_lock lock(mutex_);
  if (breaker_.is_open()) return ready<Result<std::string>>(breaker_.refusal());
  if (queue_.size() >= longest_queue)
    return ready<Result<std::string>>(unavailable("The home region is not keeping up. Try again shortly."));
  queue_.push_back({std::move(call)});
  threads_.post([this] { send_queued(); });
  return queue_.back().answer.future();
}

void RpcClient::send_queued() {
  constexpr std::size_t enough_bytes = std::size_t{1} << 20;
  std::vector<std::string> calls;
  std::vector<Promise<Result<std::string>>> waiting;
  std::unique_lock lock(mutex_);
  for (std::size_t bytes = 0; !queue_.empty() && bytes < enough_bytes; queue_.pop_front()) {
    bytes += queue_.front().call.size();
    calls.push_back(std::move(queue_.front().call));
    waiting.push_back(std::move(queue_.front().answer));
  }
  lock.unlock();
  if (calls.empty()) return;

  auto answers = post(calls);
  if (answers) {
    for (std::size_t i = 0; i < waiting.size(); ++i) waiting[i].set(std::move((*answers)[i]));
    return;
  }
  lock.lock();
  const bool is_first = breaker_.trip(answers.error().message);
  for (; !queue_.empty(); queue_.pop_front()) waiting.push_back(std::move(queue_.front().answer));
  lock.unlock();
  for (auto& promise : waiting) promise.set(breaker_.refusal());
  if (is_first) probe_until_it_answers();
}

Result<std::vector<std::string>> RpcClient::post(const std::vector<std::string>& calls) {
  TRY_ASSIGN(const auto reply, http::fetch({.method = "POST",
                                            .url = options_.home_url + std::string(path),
                                            .fields = {"Authorization: Bearer " + options_.key,
                                                       "Content-Type: application/octet-stream", "Expect:"},
                                            .body = proto::encode(Bundle{calls}),
                                            .timeout = options_.timeout,
                                            .is_given_up = [this] { return is_stopping_.load(); },
                                            .keeps_connection = true}));
  if (reply.status != 200)
    return unavailable("region.home_url answered {}, with {}", reply.status, quote(trim(reply.body)));
  std::optional<Bundle> answers = proto::decode<Bundle>(reply.body);
  if (!answers || answers->messages.size() != calls.size())
    return unavailable("region.home_url does not lead to Linnet");
  return std::move(answers->messages);
}

void RpcClient::probe_until_it_answers() {
  for (; !is_stopping_; std::this_thread::sleep_for(Milliseconds(200))) {
    if (post({})) return breaker_.close();
  }
}

}  // namespace linnet::region
