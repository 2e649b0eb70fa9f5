#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <vector>

#include "base/system/ip_address.hpp"
#include "clicks/enrich/city_files.hpp"
#include "clicks/labels.hpp"

namespace linnet {

/// Where an address is. Each is the empty label if it is not known.
struct Place {
  Label country{};
  Label region{};
  Label city{};
};

/// Finds addresses' places in the databases of cities, and remembers them as labels. For one thread.
class Cities {
 public:
  /// `files` may be null. Both arguments must outlive the object.
  Cities(const CityFiles* files, Labels& labels) : files_(files), labels_(labels) { follow_files(); }

  Place of(const IpAddress& address);
  /// Prefetches what `of` will need. False if there is no database.
  [[nodiscard]] bool expect(const IpAddress& address) const {
    if (!databases_.empty()) __builtin_prefetch(&networks_[set_of(prefix_of(address))]);
    return !databases_.empty();
  }

  /// Takes up the files that are there now, and stops reading one that has been written over.
  void follow_files();
  /// Call when the labels have been reset.
  void forget();

 private:
  static constexpr int set_bits = 15;

  /// An IPv4 /24 that was seen lately. It spares a search of the database's tree, which waits for memory at
  /// many steps.
  struct Network {
    std::uint32_t prefix = ~0U;
    Place place;
  };
  /// The networks that share a hash, and a line of the processor's cache. The newest is first.
  struct alignas(64) NetworkSet : std::array<Network, 4> {};

  struct Found {
    Place place;
    /// Whether the answer holds for all of an IPv4 address's /24.
    bool covers_network = true;
  };

  static std::uint32_t prefix_of(const IpAddress& address) {
    return address.bytes[12] << 16 | address.bytes[13] << 8 | address.bytes[14];
  }
  static std::size_t set_of(std::uint32_t prefix) { return (prefix * 0x9e37'79b1U) >> (32 - set_bits); }

  Found look_up(const IpAddress& address);

  const CityFiles* files_;
  Labels& labels_;
  std::shared_ptr<const CityFiles::Databases> offered_;
  CityFiles::Databases databases_;
  std::vector<NetworkSet> networks_;
  /// By a database's number and the offset of a record in it.
  absl::flat_hash_map<std::uint64_t, Place> records_;
};

}  // namespace linnet
