#include "backends/redis/entries.hpp"

#include <algorithm>

#include "base/bytes/varint.hpp"
#include "links/fields/link_record.hpp"

namespace linnet::redis {
namespace {

constexpr Milliseconds lifetime = std::chrono::days(7);
constexpr std::size_t generation_digits = 16;
constexpr std::size_t header_size = 26;
constexpr std::uint64_t format_version = 2;

/// A value starts with its generation, its rank and a byte for its format. The greater of each wins, in that
/// order.
constexpr std::string_view set_if_newer = R"(
local old, new = redis.call('GETRANGE', KEYS[1], 0, 26), ARGV[1]
local function gain(from, to) return tonumber(new:sub(from, to)) - (tonumber(old:sub(from, to)) or 0) end
local later_format = gain(17, 26) == 0 and (new:byte(27) or 0) > (old:byte(27) or 0)
if gain(1, 16) > 0 or gain(1, 16) == 0 and (gain(17, 26) > 0 or later_format) then redis.call('SET', KEYS[1], new, 'PX', ARGV[2]) end)";

std::string generation_text(Generation generation) {
  return fmt::format("{:0{}}", static_cast<std::uint64_t>(generation), generation_digits);
}

/// A link outranks the mark of its own version's change.
KeyedCommand set_command(const Change& change, Generation generation, std::string_view link,
                         Milliseconds span) {
  const std::uint64_t rank = std::uint64_t{change.version} * 2 + (link.empty() ? 0 : 1);
  const std::string key = key_of(change.key);
  return {slot_of(key),
          {"EVAL", std::string(set_if_newer), "1", key,
           fmt::format("{}{:010}{}", generation_text(generation), rank, link), std::to_string(span.count())}};
}

std::string encode(const LinkKey& key, const Link& link) {
  VarintWriter out;
  out.write(format_version);
  out.write_text(key.code);
  out.write_text(encode_record(link, RecordScope::whole));
  return std::string(out.bytes());
}

}  // namespace

std::string key_of(const LinkKey& key) {
  if (key.domain == default_domain) return "url:c:" + key.code;
  return fmt::format("url:c:{}@{}", key.code, static_cast<std::uint32_t>(key.domain));
}

std::optional<KeyedCommand> store_command(const LinkKey& key, const Link& link, Generation generation,
                                          Instant now) {
  if (link.lifecycle.expires_at <= now) return std::nullopt;
  Milliseconds span = std::min(lifetime, link.lifecycle.expires_at - now);
  // While it is there, it keeps out a late copy of the version before.
  if (link.version > 1) span = std::max<Milliseconds>(span, std::chrono::minutes(1));
  return set_command({key, link.version}, generation, encode(key, link), span);
}

KeyedCommand evict_command(const Change& change, Generation generation) {
  return set_command(change, generation, "", lifetime);
}

std::optional<Link> read_entry(std::string_view value, const LinkKey& key, Generation generation) {
  if (value.size() <= header_size || !value.starts_with(generation_text(generation))) return std::nullopt;
  VarintReader in(value.substr(header_size));
  if (in.read() != format_version || in.read_text() != key.code) return std::nullopt;
  Link link;
  if (!decode_record(in.read_text(), link) || in.failed() || link.domain != key.domain) return std::nullopt;
  return link;
}

}  // namespace linnet::redis
