#pragma once

#include <absl/container/flat_hash_map.h>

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

  Place of(const IpAddress& address) {
    if (databases_.empty()) return {};
    if (!address.is_v4()) return look_up(address, nullptr);
    const std::uint32_t prefix = address.bytes[12] << 16 | address.bytes[13] << 8 | address.bytes[14];
    Network& network = networks_[(prefix * 0x9e37'79b1U) >> (32 - network_bits)];
    if (network.prefix == prefix) return network.place;
    network.prefix = prefix;
    return network.place = look_up(address, &network);
  }

  /// Takes up the files that are there now, and stops reading one that has been written over.
  void follow_files();
  /// Call when the labels have been reset.
  void forget();

 private:
  static constexpr int network_bits = 17;

  /// An IPv4 /24 that was seen lately. It spares a search of the database's tree.
  struct Network {
    static constexpr std::uint32_t none = ~0U;

    std::uint32_t prefix = none;
    Place place;
  };

  /// Clears `network`'s prefix if the database divides that /24.
  Place look_up(const IpAddress& address, Network* network);

  const CityFiles* files_;
  Labels& labels_;
  std::shared_ptr<const CityFiles::Databases> offered_;
  CityFiles::Databases databases_;
  std::vector<Network> networks_;
  /// By a database's number and the offset of a record in it.
  absl::flat_hash_map<std::uint64_t, Place> records_;
};

}  // namespace linnet
