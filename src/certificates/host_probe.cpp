#include "certificates/host_probe.hpp"

#include "accounts/model/record_json.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/unicode.hpp"
#include "http/client/client.hpp"

namespace linnet {
namespace {

constexpr std::string_view probe_path = ".well-known/linnet/probe";

/// For a front that lets nothing through but an authority's requests.
constexpr std::string_view path_among_challenges = ".well-known/acme-challenge/linnet-probe";
constexpr std::uint16_t http_port = 80;
constexpr std::uint16_t https_port = 443;

bool has(const std::vector<IpAddress>& addresses, const IpAddress& address) {
  return std::ranges::find(addresses, address) != addresses.end();
}

bool tells_less(const Echo& a, const Echo& b) { return a.from < b.from; }

void visit_echo(auto& echo, const auto& field) {
  field("host", echo.host);
  field("is_secure", echo.is_secure);
  field("names_client", echo.names_client);
  field("is_forwarded", echo.is_forwarded);
}

}  // namespace

bool is_this_machines(const IpAddress& address) {
  return !address.is_loopback() && http::Listener::open({address, 0}).has_value();
}

bool HostProbe::is_asked_by(std::string_view path) const {
  if (!path.empty() && path.substr(1) == path_among_challenges) return true;
  if (!path.ends_with(probe_path)) return false;
  path.remove_suffix(probe_path.size());
  return path == "/" || path == site_.base.rest;
}

Echo HostProbe::echo_of(const http::Request& request) {
  const http::RequestHead& head = request.head();
  const http::Client& client = request.client();
  const auto is_given = [&](std::string_view name) { return !head.field(name).empty(); };
  return {.from = Echo::From::us,
          .host = printable(to_lower(head.host)),
          .peer = client.address,
          .is_secure = client.is_secure,
          .names_client = is_given("X-Forwarded-For") || is_given("X-Real-IP") || is_given("Forwarded"),
          .is_forwarded = client.is_forwarded};
}

std::string HostProbe::answer(const http::Request& request) const {
  JsonWriter out;
  const Echo echo = echo_of(request);
  visit_echo(echo, FieldWriter{out.begin_object()});
  out.name("peer").string(echo.peer.text()).name("query").string(to_hex(digest(request.head().query)));
  return seal(site_.secret, out.end_object().take());
}

Echo HostProbe::send(const WebUrl& root, std::string_view path, const std::optional<http::Endpoint>& endpoint,
                     bool checks_certificate) const {
  if (is_stopping_) return {.cause = "the server is stopping"};
  const std::string query = "nonce=" + random_token();
  const Result<http::Reply> reply = http::fetch({.method = "GET",
                                                 .url = fmt::format("{}{}?{}", root.text(), path, query),
                                                 .fields = {"User-Agent: Linnet"},
                                                 .timeout = Seconds(3),
                                                 .most_reply_bytes = 4096,
                                                 .is_given_up = [this] { return is_stopping(); },
                                                 .checks_certificate = checks_certificate,
                                                 .connect_to = endpoint ? endpoint->text() : ""});
  if (!reply) return {.cause = printable(reply.error().message)};
  const Json seen = Json::parse(unseal(site_.secret, reply->body).value_or("")).value_or(Json());
  const FieldReader field{seen};
  if (field.text("query") != to_hex(digest(query)))
    return {.from = Echo::From::stranger,
            .cause = fmt::format("its answer had the status {}", reply->status)};
  Echo echo{.from = Echo::From::us, .peer = IpAddress::parse(field.text("peer")).value_or(IpAddress())};
  visit_echo(echo, field);
  return echo;
}

Echo HostProbe::knock(const std::string& host, const IpAddress& address) const {
  const Result<WebUrl> root = WebUrl::parse("http://" + host);
  if (!root) return {.cause = root.error().message};
  const bool is_base = root->host == site_.base.host;
  WebUrl url = *root;
  if (is_base) url.rest = site_.base.rest;
  if (is_base && site_.base.port && !site_.secure_port) return try_base(address, false);
  // A name for this very machine stands for this node, on whichever ports it has.
  const bool is_local = address.is_loopback();
  const http::Endpoint plain_endpoint{address, is_local ? site_.plain_port : http_port};
  Echo plain = send(url, probe_path, plain_endpoint, false);
  if (plain.from == Echo::From::stranger)
    plain = std::max(plain, send(*root, path_among_challenges, plain_endpoint, false), tells_less);
  if (plain.from == Echo::From::us || (is_local && !site_.secure_port)) return plain;
  url.scheme = "https";
  const http::Endpoint secure_endpoint{address,
                                       is_local ? site_.secure_port.value_or(https_port) : https_port};
  Echo secure = send(url, probe_path, secure_endpoint, false);
  if (secure.from == Echo::From::stranger)
    secure = std::max(secure, send(url.root(), path_among_challenges, secure_endpoint, false), tells_less);
  return std::max(plain, secure, tells_less);
}

Echo HostProbe::try_base(const std::optional<IpAddress>& address, bool checks_certificate) const {
  if (!address) return send(site_.base, probe_path, std::nullopt, checks_certificate);
  std::uint16_t usual_port = http_port;
  if (site_.base.scheme == "https")
    usual_port = address->is_loopback() ? site_.secure_port.value_or(https_port) : https_port;
  return send(site_.base, probe_path, http::Endpoint{*address, site_.base.port.value_or(usual_port)},
              checks_certificate);
}

Result<std::vector<IpAddress>> HostProbe::base_addresses() const {
  const Host& host = site_.base.host;
  if (const std::optional<IpAddress>& address = host.address())
    return std::vector{address->is_unspecified() ? IpAddress::from_v4(0x7f000001) : *address};
  if (host.text() == "localhost") return std::vector{IpAddress::from_v4(0x7f000001)};
  return dns_.addresses_of(host.text());
}

Pointing HostProbe::look_at(const std::string& host) const {
  constexpr std::size_t most_addresses = 4;
  using State = Pointing::State;
  if (is_stopping_) return {.cause = "The server is stopping."};
  const std::string& base_host = site_.base.host.text();
  const Result<std::vector<IpAddress>> of_base = base_addresses();
  Result<std::vector<IpAddress>> found = host == base_host ? of_base : dns_.addresses_of(host);
  Pointing pointing{.server_addresses = of_base.value_or(std::vector<IpAddress>())};
  const auto verdict = [&](State state, std::string cause) {
    pointing.state = state;
    pointing.cause = std::move(cause);
    return pointing;
  };
  if (!found) return verdict(State::unknown, found.error().message);
  if (found->empty()) return verdict(State::missing, fmt::format("{} has no A or AAAA record.", host));

  // Whoever has a domain chooses its addresses, and must not be able to have the server's own network
  // searched.
  const auto is_the_servers = std::bind_front(has, std::cref(pointing.server_addresses));
  std::ranges::copy_if(*found, std::back_inserter(pointing.addresses), [&](const IpAddress& one) {
    return one.is_public() || one.is_loopback() || is_the_servers(one);
  });
  if (pointing.addresses.empty())
    return verdict(State::elsewhere,
                   fmt::format("{} has a private or reserved address, which is not this server's.", host));
  // Authorities try IPv6 first.
  std::ranges::stable_partition(pointing.addresses, [](const IpAddress& one) { return !one.is_v4(); });

  std::optional<IpAddress> of_stranger;
  std::optional<IpAddress> silent;
  for (const IpAddress& address :
       std::span(pointing.addresses).first(std::min(pointing.addresses.size(), most_addresses))) {
    Echo::From from = knock(host, address).from;
    // Many routers answer for their own public address, when they are asked from inside.
    if (from == Echo::From::stranger && host != base_host && is_the_servers(address) &&
        knock(base_host, address).from != Echo::From::us)
      from = Echo::From::nobody;
    switch (from) {
      case Echo::From::us: pointing.answering.push_back(address); break;
      case Echo::From::stranger: of_stranger = address; break;
      case Echo::From::nobody: silent = address; break;
    }
  }
  if (of_stranger)
    return verdict(State::elsewhere, fmt::format("At {}, something other than Linnet answers for {}.",
                                                 of_stranger->text(), host));
  // A silent address may be only out of this server's reach, as IPv6 often is in a container.
  if (!pointing.answering.empty())
    return verdict(State::here,
                   silent ? fmt::format("{} points to this server, but also to {}, where it gets no answer.",
                                        host, silent->text())
                          : "");
  if (std::ranges::all_of(*found, is_the_servers))
    return verdict(State::unknown, fmt::format("This server cannot reach itself at {}, the address of {}.",
                                               pointing.addresses.front().text(), host));
  return verdict(State::elsewhere,
                 fmt::format("Nothing answers for {} at {}.", host, pointing.addresses.front().text()));
}

}  // namespace linnet
