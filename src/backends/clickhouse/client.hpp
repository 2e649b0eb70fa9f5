#pragma once

// A blocking client of ClickHouse's HTTP interface.

#include <atomic>
#include <mutex>
#include <vector>

#include "backends/clickhouse/row_binary.hpp"
#include "backends/clickhouse/url.hpp"
#include "base/async/breaker.hpp"

namespace linnet::clickhouse {

/// A failed request to ClickHouse. The exception never leaves this back end: `guarded` turns it into an
/// Error.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs work that returns a Result, and turns a Failure or a truncated answer into an `unavailable` error.
template <class Work>
auto guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const Failure& failure) {
    return unavailable("{}", failure.what());
  } catch (const std::out_of_range& failure) {
    return unavailable("ClickHouse failed: {}.", failure.what());
  }
}

/// A statement's parameters, which are sent apart from its text. Each function adds a value, and returns the
/// placeholder to put in the text.
class Parameters {
 public:
  template <class Number>
  std::string number(Number value) {
    return add("Int64", std::to_string(static_cast<std::int64_t>(value)));
  }
  std::string time(Instant value) {
    return fmt::format("fromUnixTimestamp64Milli({}, 'UTC')", number(value.time_since_epoch().count()));
  }

  template <class Number>
  std::string numbers(const std::vector<Number>& values) {
    std::string list;
    for (const Number value : values)
      list += fmt::format("{}{}", list.empty() ? "" : ",", static_cast<std::int64_t>(value));
    return add("Array(Int64)", '[' + list + ']');
  }

  /// An array of texts, which may be any bytes.
  std::string texts(const std::vector<std::string>& values);

  /// Adds a value of any ClickHouse type. The value must have no backslash, tab or line end.
  std::string add(std::string_view type, std::string value) {
    values_.push_back(std::move(value));
    return fmt::format("{{p{}:{}}}", values_.size() - 1, type);
  }

  /// The values as parameters of a URL's query.
  [[nodiscard]] std::string encode() const;

 private:
  std::vector<std::string> values_;
};

/// How long a statement may take: 30 seconds if `prompt`, and an hour if `slow`.
enum class Pace : std::uint8_t { prompt, slow };

/// ClickHouse's HTTP interface. The first statement that gets through sets up the tables. Any thread may
/// call. Each call blocks, and throws Failure.
class Client {
 public:
  Client(Url url, const Log& log, Metrics& metrics);

  RowReader run(const std::string& sql, const Parameters& parameters = {}, Pace pace = Pace::prompt);
  /// Inserts rows in the RowBinary format. `target` is a table with its columns in brackets.
  void insert(std::string_view target, std::string_view rows);

  /// Pings ClickHouse, and opens or closes the breaker. While the breaker is open every call fails, even one
  /// that is already waiting. Does not throw.
  void probe();
  /// Makes every `Pace::slow` call fail from now on, including those under way.
  void stop() { is_stopping_ = true; }

 private:
  void migrate_once();
  std::string post(const std::string& query, std::string body, Pace pace, bool is_compressed = false);

  Url url_;
  const Log& log_;
  LogThrottle failure_lines_;
  Breaker breaker_;
  Meter& failures_;
  std::atomic<bool> is_stopping_ = false;
  std::mutex migration_mutex_;
  std::atomic<bool> is_migrated_ = false;
};

}  // namespace linnet::clickhouse
