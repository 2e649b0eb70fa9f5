#include "backends/redis/address.hpp"

#include "base/text/text.hpp"

namespace linnet::redis {
namespace {

std::optional<Address> parse_address(std::string_view text) {
  Halves parts = cut(text, ':');
  if (text.starts_with('[')) {
    parts = cut(text.substr(1), ']');
    if (!parts.after.empty() && !parts.after.starts_with(':')) return std::nullopt;
    parts.after = cut(parts.after, ':').after;
  }
  const auto port =
      parts.after.empty() ? Address().port : parse_integer<std::uint16_t>(parts.after).value_or(0);
  const auto fits = [](char c) { return is_alphanumeric(c) || is_one_of(c, ".-_:"); };
  if (port == 0 || parts.before.empty() || !std::ranges::all_of(parts.before, fits)) return std::nullopt;
  return Address{std::string(parts.before), port};
}

}  // namespace

Result<Url> Url::parse(std::string_view text) {
  Url url{.has_tls = text.starts_with("rediss://")};
  if (!url.has_tls && !text.starts_with("redis://"))
    return invalid("It must start with redis://, or with rediss:// for TLS.");
  text.remove_prefix(text.find("//") + 2);
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    const auto [user, password] = cut(text.substr(0, at), ':');
    const bool has_user = contains(text.substr(0, at), ':');
    url.user = has_user ? percent_decode(user) : "";
    url.password = percent_decode(has_user ? password : user);
    text.remove_prefix(at + 1);
  }
  const auto [hosts, path] = cut(text, '/');
  const auto database = parse_integer<unsigned>(path.empty() ? "0" : path);
  if (!database) return invalid("Only a database's number may follow the host, as in redis://HOST:6379/0.");
  url.database = *database;
  for (const std::string_view host : split(hosts, ',')) {
    auto address = parse_address(host);
    if (!address) break;
    url.seeds.push_back(std::move(*address));
  }
  if (std::ssize(url.seeds) != std::ranges::count(hosts, ',') + 1)
    return invalid("A host or a port is not valid. Write redis://:PASSWORD@HOST:PORT.");
  return url;
}

std::uint16_t slot_of(std::string_view key) {
  // Only what stands between the first braces counts, if anything does.
  if (const std::string_view rest = cut(key, '{').after; contains(rest, '}') && !rest.starts_with('}'))
    key = cut(rest, '}').before;
  // CRC-16/XMODEM.
  unsigned crc = 0;
  for (const char byte : key) {
    crc ^= static_cast<unsigned>(static_cast<unsigned char>(byte)) << 8;
    for (int bit = 0; bit < 8; ++bit) crc = crc << 1 ^ ((crc & 0x8000) != 0 ? 0x1021 : 0);
  }
  return crc % 16384;
}

}  // namespace linnet::redis
