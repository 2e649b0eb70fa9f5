#include "clicks/enrich/cities.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/system/mapped_read.hpp"
#include "clicks/city_label.hpp"
#include "clicks/enrich/enricher.hpp"
#include "clicks/enrich/mmdb.hpp"

namespace linnet {
namespace {

// A record has each fact in one of two places: where MaxMind and DB-IP put it, or where ip-location-db does.

std::string name_in(MMDB_entry_s record, mmdb::Path nested, const char* flat) {
  const std::string_view name = mmdb::text_at(record, nested);
  return as_label(name.empty() ? mmdb::text_at(record, {flat, nullptr}) : name);
}

std::optional<double> degrees_in(MMDB_entry_s record, const char* name, double most) {
  std::optional<double> degrees = mmdb::real_at(record, {"location", name, nullptr});
  if (!degrees) degrees = mmdb::real_at(record, {name, nullptr});
  return degrees && std::abs(*degrees) <= most ? degrees : std::nullopt;
}

/// To a tenth of a degree, which is enough for a map and too little for a street.
std::string position_of(MMDB_entry_s record) {
  const std::optional<double> latitude = degrees_in(record, "latitude", 90);
  const std::optional<double> longitude = degrees_in(record, "longitude", 180);
  return latitude && longitude ? fmt::format("{:.1f},{:.1f}", *latitude, *longitude) : "";
}

Place place_in(MMDB_entry_s record, Labels& labels) {
  const std::string country = mmdb::country_in(record);
  if (country.empty()) return {};
  std::string region = name_in(record, {"subdivisions", "0", "names", "en", nullptr}, "state1");
  if (!region.empty()) region += ", " + country;
  std::string city = name_in(record, {"city", "names", "en", nullptr}, "city");
  // DB-IP adds a district, as in "Berlin (Bezirk Mitte)", which would cut a city into pieces.
  if (city.ends_with(')')) city.resize(std::min(city.find(" ("), city.size()));
  if (!city.empty()) city += ", " + (region.empty() ? country : region);
  return {labels.of(country), labels.of(region), labels.of(city_label(city, position_of(record)))};
}

}  // namespace

Place Cities::of(const IpAddress& address) {
  if (databases_.empty()) return {};
  if (!address.is_v4()) return look_up(address).place;
  const std::uint32_t number = number_of(address);
  NetworkSet& set = networks_[set_of(number)];
  for (const Network& network : set) {
    if (network.has(number)) return network.place;
  }
  const Found found = look_up(address);
  if (found.prefix_length < 32) {
    const std::uint32_t mark = 1U << (31 - found.prefix_length);
    std::ranges::copy_backward(std::span<Network>(set).first(set.size() - 1), set.end());
    set.front() = {(number & -mark) | mark, found.place};
  }
  return found.place;
}

void Cities::follow_files() {
  if (files_ == nullptr) return;
  std::shared_ptr<const CityFiles::Databases> latest = files_->current();
  const bool is_new = latest != offered_;
  if (is_new) databases_ = *latest;
  offered_ = std::move(latest);
  // A file that was replaced is still whole under its mapping, and serves until the new one is open.
  const auto is_written_over = [](const CityFiles::Database& database) {
    const CityFiles::Version now = CityFiles::Version::of(database.version.path);
    return now.inode == database.version.inode && now != database.version;
  };
  if (std::erase_if(databases_, is_written_over) > 0 || is_new) forget();
}

void Cities::forget() {
  records_.clear();
  networks_.assign(databases_.empty() ? 0 : std::size_t{1} << set_bits, {});
}

Cities::Found Cities::look_up(const IpAddress& address) {
  const MappedRead guard;
  Found found;
  for (std::uint64_t number = 0; number < databases_.size() && found.place.country == Label{}; ++number) {
    const MMDB_s& database = *databases_[number].file;
    const MMDB_lookup_result_s result = mmdb::find_record(database, address);
    found.prefix_length = std::max(found.prefix_length, result.netmask - database.ipv4_start_node.netmask);
    if (!result.found_entry) continue;
    const auto [known, is_new] = records_.try_emplace(number << 32 | result.entry.offset);
    if (is_new) known->second = place_in(result.entry, labels_);
    found.place = known->second;
  }
  return found;
}

}  // namespace linnet
