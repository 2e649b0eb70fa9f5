#pragma once

#include "backends/kafka/handle.hpp"
#include "clicks/click_events.hpp"

namespace linnet::kafka {

/// Sends clicks to the topic. One thread at a time may use it.
class Producer {
 public:
  static Result<std::unique_ptr<Producer>> open(const Options& options, const Log& log);

  Producer(Options options, const Log& log) : options_(std::move(options)), log_(log) {}

  /// Blocks until every in-sync replica has each event that `source` offers. After a failure, any of the
  /// events may have arrived.
  Result<> publish(const std::function<void(const UseEvent&)>& source);

 private:
  Result<> connect();

  Options options_;
  const Log& log_;
  std::unique_ptr<Handle> handle_;
};

}  // namespace linnet::kafka
