#include "backends/postgres/coordination.hpp"

#include "backends/postgres/client/columns.hpp"
#include "backends/postgres/client/pool.hpp"

namespace linnet::postgres {
namespace {

using Steady = std::chrono::steady_clock;

void drop_old_batches(Connection& connection) {
  connection.execute(R"(
        DELETE FROM live_batches
        WHERE id IN (SELECT id FROM live_batches WHERE at < now() - interval '3 seconds' FOR UPDATE SKIP LOCKED))");
}

}  // namespace

Coordination::Coordination(const StoreOptions& options, bool may_lead, const Log& log, Metrics& metrics)
    : is_leader_(metrics.gauge("linnet_leader", "1 on the node of a cluster that runs the periodic jobs.")),
      database_(make_pool(Purpose::coordination, options, log, metrics)) {
  if (!may_lead) return;
  std::ignore = bid().wait();
  bidder_.emplace("leadership", Seconds(1), [this] { return bid(); });
}

Coordination::~Coordination() {
  bidder_.reset();
  if (!is_leader() && reported_as_ == 0) return;
  std::ignore = database_
                    ->write([this](Connection& connection) {
                      connection.execute("UPDATE leadership SET until = '-infinity' WHERE holder = ?", node_);
                      connection.execute("DELETE FROM nodes WHERE id = ?", reported_as_.load());
                      return Result<>();
                    })
                    .wait();
}

/// A leader stands down by its own clock well before the database's lets another in.
Future<Result<bool>> Coordination::bid() {
  const Steady::time_point start = Steady::now();
  const auto bidding = database_->write([this](Connection& connection) {
    drop_old_batches(connection);
    return Result<bool>(connection
                            .query(R"(
        UPDATE leadership SET holder = ?1, until = now() + interval '6 seconds' WHERE holder = ?1 OR until < now()
        RETURNING 1)",
                                   node_)
                            .next());
  });
  const Result<bool> has_won = co_await bidding;
  if (has_won) leads_until_ = *has_won ? start + Seconds(4) : start;
  is_leader_.set(is_leader() ? 1 : 0);
  co_return false;
}

Result<std::string> Coordination::agree_on_admin_key(const std::string& proposal) {
  return database_
      ->write([&](Connection& connection) {
        if (!proposal.empty())
          connection.execute("UPDATE store SET admin_key_digest = ? WHERE admin_key_digest IS NULL",
                             Blob{proposal});
        return Result<std::string>(
            connection.single<std::string>("SELECT admin_key_digest FROM store").value_or(""));
      })
      .wait();
}

Future<Result<Coordination::Reports>> Coordination::exchange_reports(std::uint64_t id, std::string report) {
  return database_->write([this, id, report = std::move(report)](Connection& connection) {
    connection.execute(R"(
        INSERT INTO nodes (id, seen_at, report) VALUES (?, now(), ?)
        ON CONFLICT (id) DO UPDATE SET seen_at = excluded.seen_at, report = excluded.report)",
                       id, report);
    connection.execute(R"(
        DELETE FROM nodes WHERE id IN (SELECT id FROM nodes WHERE seen_at < now() - interval '20 seconds' FOR UPDATE SKIP LOCKED))");
    Result<Reports> reports;
    for (Query rows = connection.query(
             "SELECT report, (extract(epoch FROM now()) * 1000)::bigint FROM nodes ORDER BY id");
         rows.next();) {
      reports->texts.push_back(rows.read<std::string>());
      reports->database_time = rows.read<Instant>();
    }
    reported_as_ = id;
    return reports;
  });
}

void Coordination::relay(std::string batch) {
  constexpr int most_unsent = 5;
  if (unsent_batches_ >= most_unsent) return;
  ++unsent_batches_;
  const std::shared_ptr<std::atomic<int>> counted(&unsent_batches_,
                                                  [](std::atomic<int>* count) { --*count; });
  database_
      ->write([this, batch = std::move(batch), counted](Connection& connection) {
        drop_old_batches(connection);
        connection.execute("INSERT INTO live_batches (id, sender, batch) VALUES (?, ?, ?)", random_number(),
                           node_, Blob{batch});
        return Result<>();
      })
      .detach();
}

/// Batches do not commit in any order, so each look is at all of them.
Future<Result<bool>> Coordination::pass_on_clicks(LiveFeed& feed) {
  if (const SteadyTime now = Steady::now(); !feed.has_listeners()) {
    unheard_until_ = now;
    seen_batches_.reset();
    co_return false;
  }
  ClickBatch news;
  const auto reading = database_->write([&](Connection& connection) {
    Columns seen;
    seen.add(0);
    for (const std::int64_t id : seen_batches_.value_or(std::vector<std::int64_t>())) seen.add(id);
    news = {};
    Result<std::vector<std::int64_t>> present;
    for (Query rows(seen.run(connection, R"(
             SELECT id, sender, (extract(epoch FROM now() - at) * 1000)::bigint,
                    CASE WHEN id NOT IN (SELECT * FROM {} AS given) THEN batch END
             FROM live_batches ORDER BY at)"));
         rows.next();) {
      present->push_back(rows.read<std::int64_t>());
      const bool is_own = rows.read<std::uint64_t>() == node_;
      const Milliseconds age(rows.read<std::int64_t>());
      const bool is_news = seen_batches_ || age <= Steady::now() - unheard_until_;
      if (!is_own && is_news && !rows.skip_null()) std::ignore = news.append(rows.read<std::string_view>());
    }
    return present;
  });
  CO_TRY_ASSIGN(auto present, co_await reading);
  seen_batches_ = std::move(present);
  feed.publish(news);
  co_return false;
}

}  // namespace linnet::postgres
