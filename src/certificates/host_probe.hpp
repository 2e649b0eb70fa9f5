#pragma once

#include <atomic>
#include <optional>

#include "http/endpoint.hpp"
#include "http/request.hpp"
#include "links/targets/web_url.hpp"
#include "safety/checks/dns.hpp"

namespace linnet {

/// Where a host's DNS leads.
struct Pointing {
  enum class State : std::uint8_t { here, elsewhere, missing, unknown };

  State state = State::unknown;
  /// Without any private one that the base URL's host lacks.
  std::vector<IpAddress> addresses;
  /// Those of them at which this installation answered.
  std::vector<IpAddress> answering;
  /// Of the base URL's host.
  std::vector<IpAddress> server_addresses;
  /// What is amiss, as a sentence. Empty if the host is `here` at every address.
  std::string cause;

  [[nodiscard]] bool leads_away() const { return state == State::elsewhere || state == State::missing; }
};

/// Whether it is one of this machine's own, beside loopback, which in a container is not the one that people
/// mean.
bool is_this_machines(const IpAddress& address);

/// What came back from a probe.
struct Echo {
  enum class From : std::uint8_t { nobody, stranger, us };

  From from = From::nobody;
  /// Why it was not us.
  std::string cause;
  /// How the node that answered saw the probe.
  std::string host;
  IpAddress peer;
  bool is_secure = false;
  /// Whether a header named the client, and whether it was believed.
  bool names_client = false;
  bool is_forwarded = false;
};

/// Finds out whether a host leads to this installation. It sends a **probe** to the host's addresses: a
/// request whose answer is sealed with a secret that only our nodes have. Any thread may call, and those that
/// send block for some seconds.
class HostProbe {
 public:
  struct Site {
    WebUrl base;
    /// Those that this node listens on.
    std::uint16_t plain_port = 0;
    std::optional<std::uint16_t> secure_port;
    std::string secret;
  };

  HostProbe(Site site, const Dns& dns) : site_(std::move(site)), dns_(dns) {}

  /// Whether a request with this path is a probe.
  [[nodiscard]] bool is_asked_by(std::string_view path) const;
  /// The body with which a node answers a probe.
  [[nodiscard]] std::string answer(const http::Request& request) const;
  /// How this node saw a request.
  static Echo echo_of(const http::Request& request);

  [[nodiscard]] Pointing look_at(const std::string& host) const;
  /// Sends a probe as a visitor would reach the base URL: by its scheme, port and path. With no address, the
  /// system looks it up.
  [[nodiscard]] Echo try_base(const std::optional<IpAddress>& address, bool checks_certificate) const;
  [[nodiscard]] Result<std::vector<IpAddress>> base_addresses() const;
  [[nodiscard]] bool asks_the_system() const { return dns_.asks_the_system(); }

  /// Cuts all probes short from now on.
  void stop() { is_stopping_ = true; }
  [[nodiscard]] bool is_stopping() const { return is_stopping_; }

 private:
  [[nodiscard]] Echo send(const WebUrl& root, std::string_view path,
                          const std::optional<http::Endpoint>& endpoint, bool checks_certificate) const;
  /// By plain HTTP, and then by HTTPS.
  [[nodiscard]] Echo knock(const std::string& host, const IpAddress& address) const;

  Site site_;
  const Dns& dns_;
  std::atomic<bool> is_stopping_ = false;
};

}  // namespace linnet
