#pragma once

// What the readers of databases in MaxMind's format share. Any thread may call.

#include <maxminddb.h>

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/system/ip_address.hpp"

namespace linnet::mmdb {

/// Maps a file. Null if it is not a whole database.
std::shared_ptr<const MMDB_s> open(const std::string& path);

MMDB_lookup_result_s find_record(const MMDB_s& database, const IpAddress& address);

/// The keys that lead to a value in a record, and then a null.
using Path = std::initializer_list<const char*>;

/// Each gives nothing if the record has no value of that type there. The text lies in the database.
std::string_view text_at(MMDB_entry_s record, Path path);
std::optional<double> real_at(MMDB_entry_s record, Path path);

/// An ISO 3166-1 code, or empty.
std::string country_in(MMDB_entry_s record);

}  // namespace linnet::mmdb
