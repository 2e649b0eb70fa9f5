#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

#include "base/system/clock.hpp"

namespace linnet::sql {

/// What a database reported. It never leaves the back ends: Database turns it into an Error.
class Failure : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    /// Other work may well succeed.
    statement,
    /// The same, for a row that its table cannot have. Only SQLite tells these apart.
    constraint,
    /// Nothing was committed, and another try may succeed.
    passing,
    /// The database answers, but takes no work now.
    outage,
    unreachable,
    damaged_file,
  };

  explicit Failure(const std::string& message, Kind its_kind = Kind::statement)
      : std::runtime_error(message), kind(its_kind) {}

  /// Whether the work that shared its transaction may succeed without the part that failed.
  [[nodiscard]] bool spares_other_work() const {
    return kind == Kind::statement || kind == Kind::constraint || kind == Kind::damaged_file;
  }

  Kind kind;
};

struct Blob {
  std::string_view bytes;
};

/// A statement's parameter. The first kind is NULL, in place of an integer.
using Value = std::variant<std::monostate, std::int64_t, std::string_view, Blob>;

/// Takes a text, a Blob, a time, an integer or an enum.
template <class T>
Value value_of(const T& value) {
  if constexpr (std::is_convertible_v<T, std::string_view>) {
    return std::string_view(value);
  } else if constexpr (std::is_same_v<T, Blob>) {
    return value;
  } else if constexpr (std::is_same_v<T, Instant> || std::is_same_v<T, Day>) {
    return std::int64_t{value.time_since_epoch().count()};
  } else {
    return static_cast<std::int64_t>(value);
  }
}

template <class T>
Value value_of(const std::optional<T>& value) {
  return value ? value_of(*value) : Value();
}

/// A statement's rows, as one kind of database gives them.
class Rows {
 public:
  virtual ~Rows() = default;

  virtual bool next() = 0;
  /// Nobody will read them. The statement may then fail as late as the commit.
  virtual void discard() = 0;
  virtual bool is_null(int column) = 0;
  virtual std::int64_t integer(int column) = 0;
  virtual std::string_view bytes(int column) = 0;
};

/// A statement that is being run.
class Query {
 public:
  explicit Query(std::unique_ptr<Rows> rows) : rows_(std::move(rows)) {}

  /// Moves to the next row. False when there is none.
  bool next() {
    column_ = 0;
    return rows_->next();
  }

  /// Reads the row's next column. A text or a blob is a string_view, which ends with the row.
  template <class T>
  T read() {
    if constexpr (std::is_constructible_v<T, std::string_view>) {
      return T(rows_->bytes(column_++));
    } else if constexpr (std::is_same_v<T, Instant> || std::is_same_v<T, Day>) {
      return T(typename T::duration(rows_->integer(column_++)));
    } else {
      return static_cast<T>(rows_->integer(column_++));
    }
  }

  /// Moves past the next column if it is NULL.
  bool skip_null() {
    if (!rows_->is_null(column_)) return false;
    ++column_;
    return true;
  }

  template <class T>
  T read_or(T if_null) {
    return skip_null() ? std::move(if_null) : read<T>();
  }

 private:
  std::unique_ptr<Rows> rows_;
  int column_ = 0;
};

enum class Access : std::uint8_t {
  /// No other write runs meanwhile, in any process.
  write,
  /// A few rows. Only within one statement are they sure to be of one moment.
  read,
  /// Any number of rows, all of one moment.
  scan,
};

/// One thread at a time may use a connection. Every function throws Failure.
///
/// Parameters are written ? or ?N. SQLite keeps one statement for each SQL text, so in code that it shares
/// only one Query for the same text may live at a time.
class Connection {
 public:
  virtual ~Connection() = default;

  virtual std::unique_ptr<Rows> run(std::string_view sql, std::span<const Value> values) = 0;

  virtual void begin(Access access) = 0;
  virtual void commit() = 0;
  /// Ends the open transaction, if a failure left one. Does not throw.
  virtual void roll_back() = 0;

  /// Asks that no file keep a copy of what this transaction deletes, where that is Linnet's to see to.
  virtual void ask_for_empty_log() {}

  template <class... Values>
  [[nodiscard]] Query query(std::string_view sql, const Values&... values) {
    return Query(run(sql, std::array<Value, sizeof...(Values)>{value_of(values)...}));
  }

  template <class... Values>
  void execute(std::string_view sql, const Values&... values) {
    run(sql, std::array<Value, sizeof...(Values)>{value_of(values)...})->discard();
  }

  /// The first column of the first row, unless there is no row or the column is NULL.
  template <class T, class... Values>
  std::optional<T> single(std::string_view sql, const Values&... values) {
    Query row = query(sql, values...);
    if (!row.next() || row.skip_null()) return std::nullopt;
    return row.template read<T>();
  }
};

}  // namespace linnet::sql
