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
    if (!databases_.empty()) __builtin_prefetch(&networks_[set_of(number_of(address))]);
    return !databases_.empty();
  }

  /// Takes up the files that are there now, and stops reading one that has been written over.
  void follow_files();
  /// Call when the labels have been reset.
  void forget();

 private:
  static constexpr int set_bits = 15;

  /// An IPv4 network that was seen lately, of a /24 or less. It spares a search of the database's tree, which
  /// waits for memory at many steps.
  struct Network {
    /// The network's bits, and then a one and zeros. Zero for no network.
    std::uint32_t marked_prefix = 0;
    Place place;

    [[nodiscard]] bool has(std::uint32_t address) const {
      return (marked_prefix ^ address) < 2 * (marked_prefix & -marked_prefix);
    }
  };
  /// The networks whose /24s share a hash, and a line of the processor's cache. The newest is first.
  struct alignas(64) NetworkSet : std::array<Network, 4> {};

  struct Found {
    Place place;
    /// For IPv4: the answer holds for all addresses that have this many leading bits in common with it.
    int prefix_length = 24;
  };

  static std::uint32_t number_of(const IpAddress& address) {
    return std::uint32_t{address.bytes[12]} << 24 | address.bytes[13] << 16 | address.bytes[14] << 8 |
           address.bytes[15];
  }
  static std::size_t set_of(std::uint32_t address) {
    return ((address >> 8) * 0x9e37'79b1U) >> (32 - set_bits);
  }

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
