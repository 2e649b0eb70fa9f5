#include "backends/clickhouse/url.hpp"

#include "base/text/text.hpp"

namespace linnet::clickhouse {

Result<Url> Url::parse(std::string_view text) {
  if (!text.starts_with("http://") && !text.starts_with("https://"))
    return invalid("It must start with http:// or https://, as in http://USER:PASSWORD@HOST:8123/DATABASE.");
  Url url{std::string(text.substr(0, text.find("//") + 2))};
  text.remove_prefix(url.origin.size());
  if (const std::size_t at = text.rfind('@'); at != std::string_view::npos) {
    const auto [user, password] = cut(text.substr(0, at), ':');
    url.credentials = percent_decode(user) + ':' + percent_decode(password);
    text.remove_prefix(at + 1);
  }
  const auto [host, database] = cut(text, '/');
  const std::string_view port = cut(host.starts_with('[') ? cut(host, ']').after : host, ':').after;
  if (host.empty() ||
      !std::ranges::all_of(host, [](char c) { return is_alphanumeric(c) || is_one_of(c, ".-_:[]"); }) ||
      (!port.empty() && !parse_integer<std::uint16_t>(port)))
    return invalid("The host or the port is not valid.");
  if (!std::ranges::all_of(database, [](char c) { return is_alphanumeric(c) || c == '_'; }))
    return invalid("Only a database's name, of letters, digits and _, may follow the host.");
  url.origin += host;
  url.database = database.empty() ? "linnet" : database;
  return url;
}

}  // namespace linnet::clickhouse
