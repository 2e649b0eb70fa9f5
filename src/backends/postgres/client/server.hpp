#pragma once

// The address and the settings of a PostgreSQL server, and connecting to it.

#include <atomic>
#include <memory>
#include <string>

#include "base/async/breaker.hpp"
#include "base/system/clock.hpp"

struct pg_conn;

namespace linnet::postgres {

/// Checks a URL, and loads libpq, so it must be called before `dial`. An error does not repeat the URL, which
/// may hold a password.
Result<> check_url(const std::string& url);

/// What the connections of one pool share. Once they run, on their own threads, only the atomic members may
/// change.
struct Server {
  std::string url;
  bool is_primary = true;
  /// The time limit of a statement in a write. A short read gets half as long, and a scan twelve times as
  /// long.
  Milliseconds timeout{5000};
  /// How long a write transaction may sit idle before the server ends it. It holds the write lock meanwhile,
  /// so every other node's writes wait.
  Milliseconds longest_pause{3000};
  /// The statement that takes the write lock at the start of each write. Empty if writes need not take turns.
  std::string write_lock;
  /// The pool's circuit breaker, or null.
  std::shared_ptr<Breaker> breaker;
  /// False once a pooler has lost a prepared statement.
  std::atomic<bool> keeps_statements = true;
  /// The index of the URL's host that took the last connection, and is tried first next time.
  std::atomic<std::size_t> last_host = 0;
};

/// A Server for a job with one connection, where preparing statements gains nothing.
inline std::shared_ptr<Server> one_off_server(std::string url, std::string_view write_lock = "") {
  auto server = std::make_shared<Server>(std::move(url));
  server->keeps_statements = false;
  server->write_lock = write_lock;
  return server;
}

struct Finish {
  void operator()(pg_conn* handle) const;
};
using Handle = std::unique_ptr<pg_conn, Finish>;

/// Connects to the first of the URL's hosts that will do. Blocks, and throws sql::Failure.
Handle dial(Server& server);

/// Turns one of libpq's messages into a single line with no final stop, for use inside a sentence.
std::string one_line(std::string_view message);

}  // namespace linnet::postgres
