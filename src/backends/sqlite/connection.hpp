#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/clock.hpp"

struct sqlite3;
struct sqlite3_stmt;
struct sqlite3_value;

namespace linnet::sqlite {

/// What SQLite reported. It never leaves this back end: Database turns it into an Error.
class Failure : public std::runtime_error {
 public:
  Failure(const std::string& message, bool damaged) : std::runtime_error(message), file_is_damaged(damaged) {}

  bool file_is_damaged;
};

struct Blob {
  std::string_view bytes;
};

/// A statement that is being run.
class Query {
 public:
  explicit Query(sqlite3_stmt* statement) : statement_(statement) {}

  /// Binds the next parameter: a text, a Blob, a time, an integer, an enum, or an optional one of those.
  template <class T>
  void bind(const T& value) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      bind_text(value);
    } else if constexpr (std::is_same_v<T, Blob>) {
      bind_blob(value.bytes);
    } else if constexpr (std::is_same_v<T, Instant> || std::is_same_v<T, Day>) {
      bind_integer(value.time_since_epoch().count());
    } else {
      bind_integer(static_cast<std::int64_t>(value));
    }
  }
  template <class T>
  void bind(const std::optional<T>& value) {
    value ? bind(*value) : bind_null();
  }

  /// Moves to the next row. False when there is none.
  bool next();

  /// Reads the row's next column. A text or a blob is a string_view, which ends with the row.
  template <class T>
  T read() {
    if constexpr (std::is_constructible_v<T, std::string_view>) {
      return T(read_bytes());
    } else if constexpr (std::is_same_v<T, Instant> || std::is_same_v<T, Day>) {
      return T(typename T::duration(read_integer()));
    } else {
      return static_cast<T>(read_integer());
    }
  }
  /// Moves past the next column if it is NULL.
  bool skip_null();
  template <class T>
  T read_or(T if_null) {
    return skip_null() ? if_null : read<T>();
  }

 private:
  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };

  void bind_integer(std::int64_t value);
  void bind_text(std::string_view text);
  void bind_blob(std::string_view bytes);
  void bind_null();
  std::int64_t read_integer();
  std::string_view read_bytes();
  void check(int status) const;

  std::unique_ptr<sqlite3_stmt, Reset> statement_;
  int bound_ = 0;
  int column_ = 0;
};

/// The arguments of a function that SQL calls.
class Arguments {
 public:
  explicit Arguments(std::span<sqlite3_value*> values) : values_(values) {}

  [[nodiscard]] std::int64_t integer(std::size_t index) const;
  [[nodiscard]] std::string_view text(std::size_t index) const;

 private:
  std::span<sqlite3_value*> values_;
};

struct Function {
  const char* name;
  int arity;
  std::int64_t (*call)(const Arguments&);
};

/// One thread at a time may use a connection. Every function throws Failure.
class Connection {
 public:
  /// `functions` must outlive the connection.
  explicit Connection(const std::string& path, std::span<const Function> functions = {});

  /// The statement is prepared once and kept, so only one Query for the same SQL can live at a time.
  template <class... Values>
  [[nodiscard]] Query query(std::string_view sql, const Values&... values) {
    Query running(prepare(sql));
    (running.bind(values), ...);
    return running;
  }

  template <class... Values>
  void execute(std::string_view sql, const Values&... values) {
    query(sql, values...).next();
  }

  /// The first column of the first row, unless there is no row or the column is NULL.
  template <class T, class... Values>
  std::optional<T> single(std::string_view sql, const Values&... values) {
    Query row = query(sql, values...);
    if (!row.next() || row.skip_null()) return std::nullopt;
    return row.template read<T>();
  }

  /// Any number of statements, without parameters.
  void run_script(std::string_view sql);
  [[nodiscard]] std::int64_t last_row_id() const;
  /// How many rows the last statement changed.
  [[nodiscard]] std::int64_t changes() const;
  /// Ends the open transaction, if a failure left one. Does not throw.
  void roll_back();
  /// Asks that the write-ahead log be emptied after this transaction. Until then it keeps what was deleted,
  /// and the file keeps its size.
  void ask_for_empty_log() { wants_empty_log_ = true; }
  /// Call between transactions. Does not throw: if readers are in the way, the next call tries again.
  void empty_log_if_asked();
  /// Closing normally moves the write-ahead log into the file. After this, it writes nothing.
  void leave_untouched();

 private:
  struct Close {
    void operator()(sqlite3* handle) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  sqlite3_stmt* prepare(std::string_view sql);

  std::unique_ptr<sqlite3, Close> handle_;
  absl::flat_hash_map<std::string, std::unique_ptr<sqlite3_stmt, Close>> statements_;
  bool wants_empty_log_ = false;
};

}  // namespace linnet::sqlite
