#include "clicks/enrich/countries.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "base/system/file.hpp"
#include "clicks/enrich/mmdb.hpp"

namespace linnet {
namespace {

/// Copies the file into memory. libmaxminddb maps its file, and the process would crash if somebody truncated
/// a mapped file.
Result<Descriptor> copy_to_memory(const std::string& path) {
  constexpr std::size_t step = std::size_t{1} << 20;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (!file) return unavailable("{}", last_system_error());
  Descriptor copy(memfd_create("countries", MFD_CLOEXEC));
  struct stat status{};
  if (!copy || fstat(file.get(), &status) != 0) return unavailable("{}", last_system_error());
  if (!S_ISREG(status.st_mode)) return unavailable("It is not a file");
  while (const ssize_t count = sendfile(copy.get(), file.get(), nullptr, step)) {
    if (count < 0) return unavailable("{}", last_system_error());
  }
  return copy;
}

}  // namespace

Result<Countries> Countries::open(const std::string& path) {
  const auto copy = copy_to_memory(path);
  if (!copy) return unavailable("Cannot read {}: {}.", path, copy.error().message);
  Countries countries;
  countries.database_ = mmdb::open(fmt::format("/proc/self/fd/{}", copy->get()));
  if (!countries.database_)
    return unavailable("{} is not a whole, unpacked database in MaxMind's format (.mmdb).", path);
  return countries;
}

std::uint32_t Countries::network_of(const IpAddress& address) const {
  if (!database_) return 0;
  MMDB_lookup_result_s result = mmdb::find_record(*database_, address);
  const std::array<const char*, 2> path{"autonomous_system_number"};
  MMDB_entry_data_s value{};
  const bool is_found = result.found_entry &&
                        MMDB_aget_value(&result.entry, &value, path.data()) == MMDB_SUCCESS && value.has_data;
  return is_found && value.type == MMDB_DATA_TYPE_UINT32 ? value.uint32 : 0;
}

Countries::Letters* Countries::block_of(const IpAddress& address) {
  if (!address.is_v4()) return nullptr;
  blocks_.resize(std::size_t{1} << 16);
  networks_.resize(blocks_.size());
  return &blocks_[address.bytes[12] << 8 | address.bytes[13]];
}

std::string_view Countries::of(const IpAddress& address) {
  // The cache is capped, since a database of cities has a record for each city.
  constexpr std::size_t most_records = 50'000;
  const auto is_blank = [](const Letters& letters) { return letters[0] == 0; };
  const auto code_of = [](const Letters& letters) {
    return std::string_view(letters.data(), letters[0] == ' ' ? 0 : letters.size());
  };
  if (!database_) return "";
  Letters* const block = block_of(address);
  if (block != nullptr && !is_blank(*block)) return code_of(*block);

  Network* const network =
      block == nullptr ? nullptr : &networks_[address.bytes[13] << 8 | address.bytes[14]];
  if (network != nullptr && network->first_byte == address.bytes[12] && !is_blank(network->country))
    return code_of(network->country);
  const MMDB_lookup_result_s result = mmdb::find_record(*database_, address);
  if (!result.found_entry) return "";
  if (codes_.size() >= most_records) codes_.clear();
  const auto [known, is_new] = codes_.try_emplace(result.entry.offset);
  if (is_new) known->second = mmdb::country_in(result.entry);
  const std::string& code = known->second;
  if (block == nullptr) return code;
  const Letters letters = code.empty() ? Letters{' ', ' '} : Letters{code[0], code[1]};
  const int prefix_length = result.netmask - database_->ipv4_start_node.netmask;
  if (prefix_length <= 16) {
    *block = letters;
  } else if (prefix_length <= 24) {
    *network = {address.bytes[12], letters};
  }
  return code;
}

}  // namespace linnet
