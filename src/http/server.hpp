#pragma once

#include <memory>
#include <vector>

#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "http/endpoint.hpp"
#include "http/handler.hpp"
#include "http/server_options.hpp"

namespace linnet::http {

struct WorkerGroup;
class Worker;

class Certificates;

/// A socket to serve on, with or without TLS.
struct Binding {
  Listener listener;
  /// Null for plain HTTP/1.1. With certificates, which must outlive the server, the socket serves HTTPS and
  /// offers HTTP/2 as well.
  const Certificates* certificates = nullptr;
};

/// An HTTP server with one event loop for each thread. It serves from construction to destruction.
class Server {
 public:
  Server(std::vector<Binding> bindings, const ServerOptions& options, const HandlerFactory& make_handler,
         const Log& log, Metrics& metrics);
  /// Stops listening, and blocks until the requests in flight are answered and their handlers are done.
  ~Server();

 private:
  std::vector<Binding> bindings_;
  std::unique_ptr<WorkerGroup> group_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace linnet::http
