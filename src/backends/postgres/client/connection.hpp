#pragma once

// The sql::Connection interface on libpq.

#include <absl/container/node_hash_map.h>

#include <vector>

#include "backends/postgres/client/server.hpp"
#include "backends/sql/connection.hpp"

struct pg_result;

namespace linnet::postgres {

using sql::Blob;
using sql::Connection;
using sql::Failure;
using sql::Query;

/// A connection to PostgreSQL, for one thread at a time. It connects at its first use, and again after a
/// failure. Its calls block, and throw Failure.
///
/// Statements are pipelined: replies are awaited only when some statement's rows are read, or at the commit.
/// So any number of queries may be made first and read afterwards, for one round trip. A transaction relies
/// on no session state but prepared statements, and does without those behind a pooler that loses them.
class ServerConnection final : public Connection {
 public:
  explicit ServerConnection(std::shared_ptr<Server> server) : server_(std::move(server)) {}

  std::unique_ptr<sql::Rows> run(std::string_view sql, std::span<const sql::Value> values) override;
  void begin(sql::Access access) override;
  void commit() override;
  void roll_back() override;

  /// Like `begin`, for a write that may take hours.
  void begin_long_write();

 private:
  class ServerRows;
  struct Close {
    void operator()(pg_result* result) const;
  };
  using Reply = std::unique_ptr<pg_result, Close>;

  struct Statement {
    /// The SQL, with $N for its parameters.
    std::string text;
    std::string name;
    bool is_prepared = false;
  };

  /// A message that awaits its reply: a statement's execution if `reply` is set, and otherwise its
  /// preparation.
  struct Pending {
    std::shared_ptr<Reply> reply;
    Statement* prepared = nullptr;
  };

  void connect_if_needed();
  void begin_with(std::string_view isolation, Milliseconds timeout, Milliseconds longest_pause);
  /// Sends what is pending, and waits for every reply.
  void exchange();
  Reply next_reply(std::chrono::steady_clock::time_point since);
  Failure failure_in(const pg_result& reply);
  /// Drops the connection and throws. `may_have_closed` says that the server closed it or may have, so that a
  /// new connection is worth a try.
  [[noreturn]] void lose(const std::string& cause, bool may_have_closed);

  std::shared_ptr<Server> server_;
  Handle handle_;
  /// The breaker's `trips()` when this connection opened. A connection from before an outage is not reused.
  std::uint64_t trips_ = 0;
  absl::node_hash_map<std::string, Statement> statements_;
  std::vector<Pending> pending_;
  Milliseconds timeout_{};
  bool is_in_transaction_ = false;
  bool is_committing_ = false;
};

}  // namespace linnet::postgres
