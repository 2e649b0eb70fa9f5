#pragma once

// Reads the click log in a SQL dump of YOURLS, another URL shortener.

#include "transfer/formats/sql_dump.hpp"
#include "transfer/row.hpp"

namespace linnet::transfer {

/// A row of YOURLS' click log. The texts may be any bytes.
struct LoggedClick {
  std::uint64_t id = 0;
  std::string time;
  std::string code;
  std::string referrer;
  std::string user_agent;
  std::string address;
  std::string country;
};

/// Returns the click log's rows in order. It skips a row that cannot be read, or whose id is not above the
/// last one's. For one thread.
class ClickLogReader {
 public:
  explicit ClickLogReader(Cursor text) : dump_(std::move(text)) {}

  std::optional<LoggedClick> next();
  [[nodiscard]] double progress() const { return dump_.progress(); }

 private:
  SqlDump dump_;
  std::uint64_t last_id_ = 0;
};

}  // namespace linnet::transfer
