#include "backends/clickhouse/client.hpp"

#include "base/bytes/compression.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "embedded/clickhouse_1_sql.hpp"
#include "embedded/clickhouse_2_sql.hpp"
#include "http/client/client.hpp"

namespace linnet::clickhouse {
namespace {

/// Once released, a migration never changes. ClickHouse has no transactions, so each statement must be safe
/// to repeat.
constexpr std::array migrations{embedded::clickhouse_1_sql, embedded::clickhouse_2_sql};

}  // namespace

std::string Parameters::texts(const std::vector<std::string>& values) {
  std::string list;
  for (const std::string& value : values)
    list += fmt::format("{}'{}'", list.empty() ? "" : ",", to_hex(value));
  return fmt::format("arrayMap(hex -> unhex(hex), {})", add("Array(String)", '[' + list + ']'));
}

std::string Parameters::encode() const {
  std::string query;
  for (std::size_t i = 0; i < values_.size(); ++i)
    query += fmt::format("&param_p{}={}", i, percent_encode(values_[i], is_unreserved));
  return query;
}

Client::Client(Url url, const Log& log, Metrics& metrics)
    : url_(std::move(url)),
      log_(log),
      breaker_("clickhouse", "ClickHouse, which keeps the stats,", log, metrics),
      failures_(metrics.counter("linnet_store_failures_total", "Reads and writes that failed.",
                                "store=\"clickhouse\"")) {}

RowReader Client::run(const std::string& sql, const Parameters& parameters, Pace pace) {
  migrate_once();
  // ClickHouse cancels a query whose client has gone only if the query is marked read-only.
  const bool only_reads = trim(sql).starts_with("SELECT") || trim(sql).starts_with("WITH");
  const std::string settings = only_reads ? "&readonly=2&cancel_http_readonly_queries_on_client_close=1" : "";
  return RowReader(post("database=" + url_.database + settings + parameters.encode(), sql, pace));
}

void Client::insert(std::string_view target, std::string_view rows) {
  if (rows.empty()) return;
  migrate_once();
  // The settings make the rows be stored before the answer comes, and let one insert span any number of days.
  const std::string sql = fmt::format(
      "INSERT INTO {} SETTINGS async_insert = 0, max_partitions_per_insert_block = 0 FORMAT RowBinary",
      target);
  post(fmt::format("database={}&query={}", url_.database, percent_encode(sql, is_unreserved)), compress(rows),
       Pace::prompt, true);
}

void Client::probe() {
  const auto reply = http::fetch({.method = "GET", .url = url_.origin + "/ping", .timeout = Seconds(3)});
  if (!reply || reply->status >= 500) {
    breaker_.trip(reply ? fmt::format("its status is {}", reply->status) : reply.error().message);
  } else if (breaker_.is_open()) {
    breaker_.close();
  }
}

void Client::migrate_once() {
  const std::scoped_lock lock(migration_mutex_);
  if (is_migrated_) return;
  const std::string database = "database=" + url_.database;
  Parameters name;
  const std::string exists = "EXISTS DATABASE " + name.add("Identifier", url_.database);
  // A user may be allowed to use a database, and not to create one.
  if (!post(name.encode(), exists, Pace::prompt).starts_with('\1'))
    post(name.encode(), "CREATE DATABASE IF NOT EXISTS {p0:Identifier}", Pace::prompt);
  post(database,
       "CREATE TABLE IF NOT EXISTS linnet_schema (version UInt64) ENGINE = MergeTree ORDER BY version",
       Pace::prompt);
  const auto version =
      parse_integer<std::size_t>(
          trim(post(database, "SELECT max(version) FROM linnet_schema FORMAT TabSeparated", Pace::prompt)))
          .value_or(0);
  if (version > migrations.size()) {
    throw Failure(
        fmt::format("The tables in ClickHouse are from a newer version of Linnet: their format is {}, and "
                    "this version knows up to {}. "
                    "They were left untouched. Run the newer version.",
                    version, migrations.size()));
  }
  for (std::size_t step = version; step < migrations.size(); ++step) {
    for (const std::string_view statement : split(migrations.at(step), ';')) {
      if (!trim(statement).empty()) post(database, std::string(statement), Pace::slow);
    }
    Parameters values;
    const std::string sql = "INSERT INTO linnet_schema SELECT " + values.number(step + 1);
    post(database + values.encode(), sql, Pace::prompt);
  }
  is_migrated_ = true;
}

std::string Client::post(const std::string& query, std::string body, Pace pace, bool is_compressed) {
  const auto is_given_up = [&] { return breaker_.is_open() || (pace == Pace::slow && is_stopping_); };
  const Seconds patience(pace == Pace::slow ? 3600 : 30);
  // Without wait_end_of_query, an error could follow a status of 200.
  http::OutboundRequest request{
      .method = "POST",
      .url = fmt::format("{}/?wait_end_of_query=1&default_format=RowBinary&max_execution_time={}{}{}",
                         url_.origin, patience.count(), query.starts_with('&') ? "" : "&", query),
      .fields = {"Content-Type: application/octet-stream", "Expect:"},
      .body = std::move(body),
      .timeout = patience,
      .is_given_up = is_given_up};
  if (is_compressed) request.fields.emplace_back("Content-Encoding: zstd");
  if (!url_.credentials.empty())
    request.fields.push_back("Authorization: Basic " + to_base64(url_.credentials));

  Result<http::Reply> reply = is_given_up() ? breaker_.refusal() : http::fetch(request);
  if (reply && reply->status == 200) return std::move(reply->body);
  failures_.add();
  if (is_given_up()) throw Failure(breaker_.refusal().message);
  if (reply && (contains(reply->body, "UNKNOWN_TABLE") || contains(reply->body, "UNKNOWN_DATABASE")))
    is_migrated_ = false;
  constexpr std::size_t longest_cause = 1000;
  if (failure_lines_.admit())
    log_.error("ClickHouse failed: {}",
               printable(reply ? trim(std::string_view(reply->body).substr(0, longest_cause))
                               : reply.error().message));
  // ClickHouse's own message goes only to the log, since it may name hosts, users and other workspaces'
  // values.
  throw Failure(reply
                    ? "ClickHouse, which keeps the stats, refused a request. The server's log has the cause."
                    : breaker_.refusal().message);
}

}  // namespace linnet::clickhouse
