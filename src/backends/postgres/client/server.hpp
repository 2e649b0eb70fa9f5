#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "base/async/breaker.hpp"
#include "base/system/clock.hpp"

struct pg_conn;

namespace linnet::postgres {

/// Says what is wrong with a URL without repeating it, since it may hold a password. A URL passes here
/// before it is dialled, so that libpq is loaded.
Result<> check_url(const std::string& url);

/// What the connections of one store share.
struct Server {
  std::string url;
  bool is_primary = true;
  /// For a write's statement. A short read gets half of it, and a scan twelve times as much.
  Milliseconds timeout{5000};
  /// How long this process may keep a write waiting, and with it every other node's.
  Milliseconds longest_pause{3000};
  /// The first statement of a write, which waits for its turn. Empty if writes need take no turns.
  std::string write_lock;
  /// May be null.
  std::shared_ptr<Breaker> breaker;
  /// False once a pooler has lost a prepared statement.
  std::atomic<bool> keeps_statements = true;
  /// Which of the URL's hosts took the last connection.
  std::atomic<std::size_t> last_host = 0;
};

/// For a job with one connection, where preparing statements gains nothing.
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

/// Blocks while it tries each of the URL's hosts. Throws sql::Failure.
Handle dial(Server& server);

/// One of libpq's messages, as part of a sentence.
std::string one_line(std::string_view message);

}  // namespace linnet::postgres
