#pragma once

#include <memory>
#include <vector>

#include "base/log.hpp"
#include "base/metrics.hpp"
#include "http/endpoint.hpp"
#include "http/handler.hpp"
#include "http/server_options.hpp"

namespace linnet::http {

struct Crew;
class Worker;

class Certificates;

struct Entrance {
  Listener listener;
  /// Null for plain HTTP/1.1. With them it is HTTPS, and offers HTTP/2 as well.
  const Certificates* certificates = nullptr;
};

/// An HTTP server with one event loop for each thread. It serves from construction to destruction.
class Server {
 public:
  Server(std::vector<Entrance> entrances, const ServerOptions& options, const HandlerFactory& make_handler,
         const Log& log, Metrics& metrics);
  /// Stops listening, and blocks until the requests in flight are answered and their handlers are done.
  ~Server();

 private:
  std::vector<Entrance> entrances_;
  std::unique_ptr<Crew> crew_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace linnet::http
