#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/system/ip_address.hpp"

struct MMDB_s;

namespace linnet {

/// Tells addresses' countries from a database in MaxMind's format. Each thread takes a copy, and they share
/// the database.
class Countries {
 public:
  /// Knows none.
  Countries() = default;
  /// Works on a copy, so the file can be replaced meanwhile.
  static Result<Countries> open(const std::string& path);

  /// An ISO 3166-1 code, or empty if it is not known. The view ends with the next call.
  std::string_view of(const IpAddress& address);

  /// From a database of networks: the autonomous system's number, or zero. Any thread may call this one.
  [[nodiscard]] std::uint32_t network_of(const IpAddress& address) const;

 private:
  /// Zeros until it is known, and spaces for no country.
  using Letters = std::array<char, 2>;

  /// Null unless the address is IPv4.
  Letters* block_of(const IpAddress& address);

  std::shared_ptr<const MMDB_s> database_;
  /// By where their records lie in the database.
  absl::flat_hash_map<std::uint32_t, std::string> codes_;
  /// For each /16 that the database does not divide. A search of its tree waits for memory at many steps.
  std::vector<Letters> blocks_;
};

}  // namespace linnet
