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
  template <class T, class... Values>
  Future<Result<T>> call(Call name, const Values&... values) {
    return read_answer<T>(send(Writer::of(name, values...)));
  }

 private:
  struct Queued {
    std::string call;
    Promise<Result<std::string>> answer;
  };

  template <class T>
  static Future<Result<T>> read_answer(Future<Result<std::string>> coming) {
    const Result<std::string> bytes = co_await coming;
    if (!bytes) co_return bytes.error();
    Reader in(*bytes);
    auto answer = in.get<Result<T>>();
    if (!in.is_whole()) co_return unavailable("The home region's answer cannot be read.");
    co_return answer;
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
