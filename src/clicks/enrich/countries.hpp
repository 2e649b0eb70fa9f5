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

/// Finds an address's country in a database in MaxMind's format. An object caches its answers, and so is for
/// one thread. Its copies share the database.
class Countries {
 public:
  /// With no database, every address's country is unknown.
  Countries() = default;
  /// Reads the database into memory, so the file can be replaced while it is in use.
  static Result<Countries> open(const std::string& path);

  /// An ISO 3166-1 code, or empty if it is not known. The view ends with the next call.
  std::string_view of(const IpAddress& address);

  /// Prefetches what `of` will need.
  void expect(const IpAddress& address) const {
    if (blocks_.empty() || !address.is_v4()) return;
    __builtin_prefetch(&blocks_[address.bytes[12] << 8 | address.bytes[13]]);
    __builtin_prefetch(&networks_[address.bytes[13] << 8 | address.bytes[14]]);
  }

  /// The number of the address's autonomous system, or zero. Needs a database of networks. Unlike `of`, any
  /// thread may call it.
  [[nodiscard]] std::uint32_t network_of(const IpAddress& address) const;

 private:
  /// A cached country code: zeros until it is looked up, and spaces for no country.
  using Letters = std::array<char, 2>;

  /// An IPv4 /24 that was seen lately.
  struct Network {
    std::uint8_t first_byte = 0;
    Letters country{};
  };

  /// The entry in `blocks_` for an IPv4 address, or null for IPv6.
  Letters* block_of(const IpAddress& address);

  std::shared_ptr<const MMDB_s> database_;
  /// Cached country codes, by the offset of their record in the database.
  absl::flat_hash_map<std::uint32_t, std::string> codes_;
  /// The country of each IPv4 /16 that the database does not divide. It spares a search of the database's
  /// tree, which waits for memory at many steps.
  std::vector<Letters> blocks_;
  /// The same for the /24s of the other blocks, by their second and third bytes.
  std::vector<Network> networks_;
};

}  // namespace linnet
