#include "http/endpoint.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::http {
namespace {

/// An Endpoint as the socket calls take it.
class SocketAddress {
 public:
  SocketAddress() = default;
  explicit SocketAddress(const Endpoint& endpoint) {
    const auto& bytes = endpoint.address.bytes;
    if (endpoint.address.is_v4()) {
      const sockaddr_in v4{
          AF_INET, htons(endpoint.port), {std::bit_cast<std::array<in_addr_t, 4>>(bytes)[3]}, {}};
      std::memcpy(&storage_, &v4, sizeof v4);
      size = sizeof v4;
    } else {
      storage_ = {AF_INET6, htons(endpoint.port), 0, std::bit_cast<in6_addr>(bytes), 0};
    }
  }

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage_); }
  [[nodiscard]] int family() const { return storage_.sin6_family; }

  [[nodiscard]] Endpoint endpoint() const {
    if (family() == AF_INET6)
      return {std::bit_cast<IpAddress>(storage_.sin6_addr), ntohs(storage_.sin6_port)};
    sockaddr_in v4{};
    std::memcpy(&v4, &storage_, sizeof v4);
    return {IpAddress::from_v4(ntohl(v4.sin_addr.s_addr)), ntohs(v4.sin_port)};
  }

  socklen_t size = sizeof(sockaddr_in6);

 private:
  sockaddr_in6 storage_{};
};

void set_option(const Descriptor& socket, int level, int name, int value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

std::optional<IpAddress> parse_host(std::string_view host) {
  if (host.empty()) return IpAddress::from_v4(INADDR_ANY);
  if (host == "localhost") return IpAddress::from_v4(INADDR_LOOPBACK);
  if (host.starts_with('[') && host.ends_with(']')) return IpAddress::parse(host.substr(1, host.size() - 2));
  return contains(host, ':') ? std::nullopt : IpAddress::parse(host);
}

/// For the cause that is in errno.
Error refusal_to_listen(const Endpoint& endpoint, std::string_view setting) {
  const int cause = errno;
  const std::string start = fmt::format("Cannot listen on {}: {}.", endpoint.text(), last_system_error());
  if (cause == EACCES)
    return unavailable(
        "{} Run Linnet as its systemd service or as root, or let every user have that port with \"sysctl "
        "net.ipv4.ip_unprivileged_port_start={}\".",
        start, endpoint.port);
  if (cause == EADDRINUSE && (endpoint.port == 80 || endpoint.port == 443))
    return unavailable(
        "{} Stop the program that has the port, or run Linnet behind it, as docs/guides/proxy.md says.",
        start);
  return unavailable("{} Choose another address with {}.", start, setting);
}

}  // namespace

Result<Endpoint> Endpoint::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  const auto address = parse_host(text.substr(0, colon));
  const auto port = parse_integer<std::uint16_t>(text.substr(colon + 1));
  if (colon == std::string_view::npos || !address || !port) {
    return invalid("{} is not an IP address and a port, such as 127.0.0.1:8080, 0.0.0.0:8080 or [::]:8080.",
                   quote(text));
  }
  return Endpoint{*address, *port};
}

Endpoint Endpoint::reached_locally() const {
  return {address.is_unspecified() ? IpAddress::from_v4(INADDR_LOOPBACK) : address, port};
}

std::string Endpoint::text() const { return fmt::format("{}:{}", address.to_host(), port); }

Result<Listener> Listener::open(const Endpoint& endpoint, std::string_view setting) {
  SocketAddress address(endpoint);
  Descriptor listener(socket(address.family(), SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  if (!listener && errno == EAFNOSUPPORT && endpoint.address == IpAddress())
    return open({IpAddress::from_v4(INADDR_ANY), endpoint.port}, setting);
  if (listener) {
    set_option(listener, SOL_SOCKET, SO_REUSEADDR, 1);
    // Accepted sockets inherit this, which saves a call for each.
    set_option(listener, IPPROTO_TCP, TCP_NODELAY, 1);
    if (address.family() == AF_INET6) set_option(listener, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  }
  if (!listener || bind(listener.get(), address.get(), address.size) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0 ||
      getsockname(listener.get(), address.get(), &address.size) != 0) {
    return refusal_to_listen(endpoint, setting);
  }
  return Listener(std::move(listener), address.endpoint());
}

void Listener::delay_acknowledgements() const { set_option(socket_, IPPROTO_TCP, TCP_QUICKACK, 0); }

Result<std::optional<Accepted>> Listener::accept() const {
  SocketAddress peer;
  Descriptor accepted(accept4(socket_.get(), peer.get(), &peer.size, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (accepted) return Accepted{std::move(accepted), peer.endpoint().address};
  if (errno == EMFILE || errno == ENFILE || errno == ENOBUFS || errno == ENOMEM) {
    return unavailable("{}", last_system_error());
  }
  return std::nullopt;
}

}  // namespace linnet::http
