#include "clicks/enrich/mmdb.hpp"

#include <cstring>

#include "base/text/text.hpp"

namespace linnet::mmdb {
namespace {

template <class SocketAddress>
MMDB_lookup_result_s look_up(const MMDB_s& database, const SocketAddress& address) {
  int status = MMDB_SUCCESS;
  MMDB_lookup_result_s result =
      MMDB_lookup_sockaddr(&database, reinterpret_cast<const sockaddr*>(&address), &status);
  result.found_entry = result.found_entry && status == MMDB_SUCCESS;
  return result;
}

MMDB_entry_data_s value_at(MMDB_entry_s record, Path path) {
  MMDB_entry_data_s value{};
  if (MMDB_aget_value(&record, &value, path.begin()) != MMDB_SUCCESS || !value.has_data) return {};
  return value;
}

}  // namespace

std::shared_ptr<const MMDB_s> open(const std::string& path) {
  auto database = std::make_unique<MMDB_s>();
  if (MMDB_open(path.c_str(), MMDB_MODE_MMAP, database.get()) != MMDB_SUCCESS) return nullptr;
  return {database.release(), [](MMDB_s* opened) { MMDB_close(std::unique_ptr<MMDB_s>(opened).get()); }};
}

MMDB_lookup_result_s find_record(const MMDB_s& database, const IpAddress& address) {
  if (address.is_v4()) {
    sockaddr_in v4{.sin_family = AF_INET};
    std::memcpy(&v4.sin_addr, &address.bytes[address.bytes.size() - sizeof v4.sin_addr], sizeof v4.sin_addr);
    return look_up(database, v4);
  }
  sockaddr_in6 v6{.sin6_family = AF_INET6};
  std::memcpy(&v6.sin6_addr, address.bytes.data(), sizeof v6.sin6_addr);
  return look_up(database, v6);
}

std::string_view text_at(MMDB_entry_s record, Path path) {
  const MMDB_entry_data_s value = value_at(record, path);
  return value.type == MMDB_DATA_TYPE_UTF8_STRING ? std::string_view(value.utf8_string, value.data_size) : "";
}

std::optional<double> real_at(MMDB_entry_s record, Path path) {
  const MMDB_entry_data_s value = value_at(record, path);
  if (value.type == MMDB_DATA_TYPE_DOUBLE) return value.double_value;
  if (value.type == MMDB_DATA_TYPE_FLOAT) return value.float_value;
  return std::nullopt;
}

std::string country_in(MMDB_entry_s record) {
  std::string_view code = text_at(record, {"country_code", nullptr});
  if (code.empty()) code = text_at(record, {"country", "iso_code", nullptr});
  std::string copy(code.size() == 2 ? code : "");
  // ZZ is how some databases say that they do not know.
  return std::ranges::all_of(copy, is_upper) && copy != "ZZ" ? copy : "";
}

}  // namespace linnet::mmdb
