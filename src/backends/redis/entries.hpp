// Links as Redis holds them. docs/reference/storage.md has the format.

#pragma once

#include "backends/redis/client.hpp"
#include "links/model/change.hpp"
#include "links/model/link.hpp"

namespace linnet::redis {

/// Only the entries of the current generation count. A later one has a greater number.
enum class Generation : std::uint64_t {};

std::string key_of(const LinkKey& key);

/// Each of these gives way to a newer version or generation that is there, so that their order does not
/// matter. Nothing for a link that has expired.
std::optional<KeyedCommand> store_command(const LinkKey& key, const Link& link, Generation generation,
                                          Instant now);
KeyedCommand evict_command(const Change& change, Generation generation);

/// Nothing unless it is a whole link of this generation and key.
std::optional<Link> read_entry(std::string_view value, const LinkKey& key, Generation generation);

}  // namespace linnet::redis
