#pragma once

// Redis's URLs and hash slots. Any thread may call.

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.hpp"

namespace linnet::redis {

struct Address {
  std::string host;
  std::uint16_t port = 6379;

  auto operator<=>(const Address&) const = default;
};

/// redis[s]://[[USER]:PASSWORD@]HOST[:PORT][,HOST[:PORT]…][/DATABASE]
struct Url {
  /// An error does not repeat the text, which may hold a password.
  static Result<Url> parse(std::string_view text);

  bool has_tls = false;
  std::string user;
  std::string password;
  /// The server's address, or for a Redis Cluster, those of some of its servers.
  std::vector<Address> seeds;
  unsigned database = 0;
};

/// Which of a Cluster's 16384 slots a key is in.
std::uint16_t slot_of(std::string_view key);

}  // namespace linnet::redis
