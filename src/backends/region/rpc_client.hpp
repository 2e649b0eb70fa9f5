#pragma once

#include <deque>

#include "backends/region/wire.hpp"
#include "base/async/breaker.hpp"
#include "base/async/thread_pool.hpp"

namespace linnet::region {

struct RpcOptions {
  /// The base URL of the home region's API nodes, with no final slash.
  std::string home_url;
  /// What they take as a region's key.
  std::string key;
  /// For its threads and its metric.
  std::string label;
  std::size_t connections = 1;
  Seconds timeout;
};

/// Sends calls to the home region. Those that have queued share a request. Any thread may call.
class RpcClient {
 public:
  RpcClient(RpcOptions options, const Log& log, Metrics& metrics);
  ~RpcClient() { is_stopping_ = true; }

  /// After an outage, the call may have been carried out or not.
  template <class T>
  Future<Result<T>> call(const Call& wanted) {
    return read_answer<T>(send(proto::encode(wanted)));
  }

 private:
  struct Queued {
    std::string call;
    Promise<Result<std::string>> answer;
  };

  template <class T>
  static Future<Result<T>> read_answer(Future<Result<std::string>> coming) {
    CO_TRY_ASSIGN(const std::string bytes, co_await coming);
    std::optional<Reply<T>> reply = proto::decode<Reply<T>>(bytes);
    if (!reply || bytes.empty()) co_return unavailable("The home region's answer cannot be read.");
    if (!reply->is_done) co_return reply->error;
    co_return std::move(reply->value);
  }

  Future<Result<std::string>> send(std::string call);
  void send_queued();
  Result<std::vector<std::string>> post(const std::vector<std::string>& calls);
  void probe_until_it_answers();

  RpcOptions options_;
  Breaker breaker_;
  std::atomic<bool> is_stopping_ = false;
  std::mutex mutex_;
  std::deque<Queued> queue_;
  ThreadPool threads_;
};

}  // namespace linnet::region
