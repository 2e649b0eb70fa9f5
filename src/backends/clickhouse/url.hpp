#pragma once

#include <string>

#include "base/result.hpp"

namespace linnet::clickhouse {

/// A parsed ClickHouse URL: http[s]://[USER[:PASSWORD]@]HOST[:PORT][/DATABASE]
struct Url {
  /// An error does not repeat the text, which may hold a password.
  static Result<Url> parse(std::string_view text);

  std::string origin;
  /// USER:PASSWORD, or empty.
  std::string credentials;
  std::string database;
};

}  // namespace linnet::clickhouse
