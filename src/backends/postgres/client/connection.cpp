#include "backends/postgres/client/connection.hpp"

#include <poll.h>

#include "backends/postgres/client/libpq.hpp"
#include "backends/postgres/client/wire.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"

namespace linnet::postgres {
namespace {

using Steady = std::chrono::steady_clock;
using Kind = Failure::Kind;

/// Turns SQLite's ? and ?N placeholders into $N. As in SQLite, a bare ? is one past the highest so far. No
/// statement may have a ? for anything else.
std::string with_dollars(std::string_view sql) {
  std::string text;
  for (int highest = 0; contains(sql, '?');) {
    const auto [before, after] = cut(sql, '?');
    const std::size_t digits = std::ranges::find_if_not(after, is_digit) - after.begin();
    const int number = parse_integer<int>(after.substr(0, digits)).value_or(highest + 1);
    highest = std::max(highest, number);
    text += fmt::format("{}${}", before, number);
    sql = after.substr(digits);
  }
  return text += sql;
}

/// A statement's values, as libpq takes them.
struct Parameters {
  explicit Parameters(std::span<const sql::Value> values) : formats(values.size(), 1) {
    integers.reserve(values.size() * sizeof(std::int64_t));
    for (const sql::Value& value : values) {
      const auto* const text = std::get_if<std::string_view>(&value);
      const auto* const blob = std::get_if<Blob>(&value);
      std::string_view bytes;
      if (const auto* const integer = std::get_if<std::int64_t>(&value)) {
        append_integer(integers, *integer, sizeof *integer);
        bytes = std::string_view(integers).substr(integers.size() - sizeof *integer);
      } else if (text != nullptr || blob != nullptr) {
        bytes = text != nullptr ? *text : blob->bytes;
        if (bytes.empty()) bytes = "";
      }
      types.push_back(static_cast<Oid>(text != nullptr || blob != nullptr ? Type::inferred : Type::bigint));
      starts.push_back(bytes.data());
      lengths.push_back(static_cast<int>(bytes.size()));
    }
  }

  std::string integers;
  std::vector<Oid> types;
  std::vector<const char*> starts;
  std::vector<int> lengths;
  std::vector<int> formats;
};

bool is_ready(const PGconn& handle, short events, Milliseconds wait) {
  pollfd socket{libpq().PQsocket(&handle), events};
  return poll(&socket, 1, static_cast<int>(wait.count())) > 0;
}

}  // namespace

class ServerConnection::ServerRows final : public sql::Rows {
 public:
  ServerRows(ServerConnection& connection, std::shared_ptr<Reply> reply)
      : connection_(connection), reply_(std::move(reply)) {}

  bool next() override {
    if (!*reply_) connection_.exchange();
    return ++row_ < libpq().PQntuples(reply_->get());
  }

  void discard() override {}
  bool is_null(int column) override { return libpq().PQgetisnull(reply_->get(), row_, column) != 0; }
  std::int64_t integer(int column) override { return read_integer(bytes(column)); }

  std::string_view bytes(int column) override {
    return {libpq().PQgetvalue(reply_->get(), row_, column),
            static_cast<std::size_t>(libpq().PQgetlength(reply_->get(), row_, column))};
  }

 private:
  ServerConnection& connection_;
  std::shared_ptr<Reply> reply_;
  int row_ = -1;
};

void ServerConnection::Close::operator()(pg_result* result) const { libpq().PQclear(result); }

void ServerConnection::connect_if_needed() {
  const std::uint64_t trips = server_->breaker ? server_->breaker->trips() : 0;
  // An idle connection is readable only if the server has closed it.
  if (handle_ && trips == trips_ && !is_ready(*handle_, POLLIN, {})) return;
  handle_.reset();
  statements_.clear();
  trips_ = trips;

  handle_ = dial(*server_);
  if (libpq().PQsetnonblocking(handle_.get(), 1) != 0 || libpq().PQenterPipelineMode(handle_.get()) != 1)
    lose(libpq().PQerrorMessage(handle_.get()), false);
  libpq().PQsetNoticeProcessor(handle_.get(), [](auto...) {}, nullptr);
  // Has the server check that its client is still there. Otherwise a query that this side gave up on would go
  // on waiting, and use up one of the server's connections.
  timeout_ = server_->timeout / 2;
  execute(
      "SELECT set_config(name, '1000', false) FROM pg_settings WHERE name = "
      "'client_connection_check_interval'");
  try {
    exchange();
  } catch (const Failure&) {
    // Only some operating systems support that check, so a refusal is ignored. A lost connection is not.
    if (!handle_) throw;
  }
}

void ServerConnection::begin(sql::Access access) {
  const Milliseconds timeout = server_->timeout;
  if (access == sql::Access::scan) return begin_with("REPEATABLE READ READ ONLY", timeout * 12, timeout * 12);
  if (access == sql::Access::read) {
    connect_if_needed();
    timeout_ = timeout / 2;
    return;
  }
  begin_with("READ COMMITTED", timeout, server_->longest_pause);
  if (!server_->write_lock.empty()) execute(server_->write_lock);
}

void ServerConnection::begin_long_write() {
  begin_with("READ COMMITTED", std::chrono::hours(1), std::chrono::hours(1));
}

void ServerConnection::begin_with(std::string_view isolation, Milliseconds timeout,
                                  Milliseconds longest_pause) {
  connect_if_needed();
  // The server's statement_timeout fires first, so silence for a second longer means that the server is gone.
  timeout_ = timeout + Seconds(1);
  is_in_transaction_ = true;
  execute(fmt::format("BEGIN ISOLATION LEVEL {}", isolation));
  // Sequential scans are off, so that a plan made while a table was tiny is still good once it is large.
  // Synchronous commit is on, because Linnet's answer promises a durable write.
  execute(R"(
      SELECT set_config('statement_timeout', ?::text, true),
        set_config('idle_in_transaction_session_timeout', ?::text, true),
        set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
        CASE current_setting('synchronous_commit') WHEN 'off' THEN set_config('synchronous_commit', 'on', true) END)",
          timeout.count(), longest_pause.count());
}

void ServerConnection::commit() {
  is_committing_ = is_in_transaction_;
  if (is_in_transaction_) execute("COMMIT");
  exchange();
  is_committing_ = is_in_transaction_ = false;
}

void ServerConnection::roll_back() {
  is_committing_ = false;
  if (!std::exchange(is_in_transaction_, false) && pending_.empty()) return;
  // With statements still pending, the connection is closed instead: they must not reach a commit, and the
  // server rolls a closed connection back.
  const bool may_stay =
      handle_ && pending_.empty() &&
      libpq().PQsendQueryParams(handle_.get(), "ROLLBACK", 0, nullptr, nullptr, nullptr, nullptr, 1) == 1;
  pending_.clear();
  if (!may_stay) return handle_.reset();
  try {
    pending_.push_back({std::make_shared<Reply>()});
    exchange();
  } catch (const Failure&) {
    handle_.reset();
  }
}

std::unique_ptr<sql::Rows> ServerConnection::run(std::string_view sql, std::span<const sql::Value> values) {
  const Parameters given(values);
  const int count = static_cast<int>(values.size());
  Statement& statement = statements_[absl::string_view(sql.data(), sql.size())];
  if (statement.text.empty()) {
    // The name is a hash of the text, since behind a pooler it may meet a statement that another process
    // prepared.
    statement = {with_dollars(sql), "linnet_" + to_hex(digest(sql))};
  }

  PGconn* const handle = handle_.get();
  int is_sent = 1;
  if (!server_->keeps_statements) {
    is_sent = libpq().PQsendQueryParams(handle, statement.text.c_str(), count, given.types.data(),
                                        given.starts.data(), given.lengths.data(), given.formats.data(), 1);
  } else {
    if (!std::exchange(statement.is_prepared, true)) {
      is_sent = libpq().PQsendPrepare(handle, statement.name.c_str(), statement.text.c_str(), count,
                                      given.types.data());
      pending_.push_back({nullptr, &statement});
    }
    is_sent &= libpq().PQsendQueryPrepared(handle, statement.name.c_str(), count, given.starts.data(),
                                           given.lengths.data(), given.formats.data(), 1);
  }
  if (is_sent != 1) lose(libpq().PQerrorMessage(handle), true);
  pending_.push_back({std::make_shared<Reply>()});
  return std::make_unique<ServerRows>(*this, pending_.back().reply);
}

void ServerConnection::exchange() {
  if (pending_.empty()) return;
  if (libpq().PQpipelineSync(handle_.get()) != 1) lose(libpq().PQerrorMessage(handle_.get()), true);
  std::optional<Failure> failure;
  for (const Pending& sent : std::exchange(pending_, {})) {
    Reply reply = next_reply(Steady::now());
    const ExecStatusType status = libpq().PQresultStatus(reply.get());
    const bool is_done = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
    if (!is_done && !failure) failure = failure_in(*reply);
    if (sent.prepared != nullptr) sent.prepared->is_prepared = is_done;
    if (sent.reply) *sent.reply = std::move(reply);
  }
  if (libpq().PQresultStatus(next_reply(Steady::now()).get()) != PGRES_PIPELINE_SYNC)
    lose("its replies are out of step", true);
  if (failure) throw Failure(*failure);
}

ServerConnection::Reply ServerConnection::next_reply(Steady::time_point since) {
  PGconn* const handle = handle_.get();
  // libpq returns a null after each statement's results. Two in a row mean that no reply is coming.
  for (int nulls = 0; nulls < 2;) {
    if (libpq().PQisBusy(handle) == 0) {
      if (Reply reply{libpq().PQgetResult(handle)}) return reply;
      ++nulls;
      continue;
    }
    const int unsent = libpq().PQflush(handle);
    if (unsent < 0) break;
    if (is_ready(*handle, unsent > 0 ? POLLIN | POLLOUT : POLLIN, Milliseconds(100))) {
      if (libpq().PQconsumeInput(handle) != 1) break;
      continue;
    }
    const bool is_given_up = server_->breaker && server_->breaker->trips() != trips_;
    if (const Milliseconds limit = is_given_up ? server_->timeout / 2 : timeout_;
        Steady::now() - since > limit)
      lose(fmt::format("it was silent for {} ms", limit.count()), false);
  }
  lose(libpq().PQerrorMessage(handle), true);
}

Failure ServerConnection::failure_in(const pg_result& reply) {
  const auto field = [&](int code) {
    const char* const text = libpq().PQresultErrorField(&reply, code);
    return std::string_view(text == nullptr ? "" : text);
  };
  const std::string_view state = field(PG_DIAG_SQLSTATE);
  if (state.empty() || field(PG_DIAG_SEVERITY_NONLOCALIZED) != "ERROR")
    lose(libpq().PQresultErrorMessage(&reply), true);
  const std::string message = one_line(field(PG_DIAG_MESSAGE_PRIMARY));

  // A prepared statement is missing or exists already, which shows a pooler that switches sessions.
  if (state == "26000" || state == "42P05") {
    server_->keeps_statements = false;
    return Failure(message, Kind::passing);
  }
  // The server is read-only or in recovery: another host may be the primary now.
  if (state == "25006" || state == "55000") lose(message, true);
  // Rollbacks, such as for a conflict with recovery.
  if (state.starts_with("40")) return Failure(message, Kind::passing);
  // Resources, locks, time-outs and system errors.
  const bool is_outage = state.starts_with('5') && !state.starts_with("54");
  return Failure(message, is_outage ? Kind::outage : Kind::statement);
}

void ServerConnection::lose(const std::string& cause, bool may_have_closed) {
  handle_.reset();
  pending_.clear();
  if (!may_have_closed) throw Failure(one_line(cause), Kind::unreachable);
  // A lost commit may have gone through, so it counts as an outage, which is not retried.
  throw Failure(one_line(cause), is_committing_ ? Kind::outage : Kind::passing);
}

}  // namespace linnet::postgres
