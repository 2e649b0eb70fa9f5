#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/log.hpp"
#include "base/metrics.hpp"
#include "http/endpoint.hpp"
#include "http/handler.hpp"
#include "http/server_options.hpp"

namespace linnet::http {

struct Crew;
class Worker;

/// An HTTP/1.1 server with one event loop for each thread. It serves from construction to destruction.
class Server {
 public:
  Server(Listener listener, const ServerOptions& options, const HandlerFactory& make_handler, const Log& log,
         Metrics& metrics);
  /// Stops listening, and blocks until the requests in flight are answered and their handlers are done.
  ~Server();

 private:
  std::optional<Listener> listener_;
  std::unique_ptr<Crew> crew_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace linnet::http
