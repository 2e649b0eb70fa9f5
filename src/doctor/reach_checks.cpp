#include "doctor/reach_checks.hpp"

#include "base/text/text.hpp"

namespace linnet {
namespace {

using enum Finding::State;

bool came_by_base(const SiteFacts& site, const Echo& echo) {
  const Result<WebUrl> asked = WebUrl::parse(fmt::format("{}://{}", site.base.scheme, echo.host));
  return echo.from == Echo::From::us && asked && asked->origin() == site.base.origin();
}

Finding judge_silence(const SiteFacts& site, const BaseTrial& trial, const HostStatus& host) {
  const std::string base = site.base.text();
  if (!trial.addresses)
    return finding(warning, "{} cannot be tried. {}", base, trial.addresses.error().message);
  if (trial.addresses->empty())
    return finding(
        fault,
        "{} has no address in DNS, so nobody can reach {}. Give it an A record, or mend http.base_url.",
        site.base.host.text(), base);
  if (host.certificate.source.empty() && host.certificate.state != CertificateStatus::State::external &&
      host.certificate.state != CertificateStatus::State::off)
    return finding(warning, "{} cannot be used until it has a certificate. {}", base, host.dns_message);
  const IpAddress& address = trial.addresses->front();
  if (!is_this_machines(address) && (address.is_public() || site.listens_everywhere))
    return finding(
        warning,
        "This server cannot reach itself at {} ({}). That is usual behind a home router or in a container, "
        "so try the address from outside. If that fails too, check DNS, the firewall and the ports.",
        base, trial.echo.cause);
  return finding(fault, "Nothing answers at {} ({}). Start the proxy, or mend http.base_url.", base,
                 trial.echo.cause);
}

/// Nothing if the request shows no fault.
std::optional<Finding> judge_proxy(const SiteFacts& site, const Echo& echo) {
  if (echo.from != Echo::From::us || echo.is_forwarded) return std::nullopt;
  if (echo.names_client)
    return finding(fault,
                   "The proxy at {0} names its visitors, but is not believed, so they all count as that one "
                   "address. Add {0} to http.trusted_proxies.",
                   echo.peer.text());
  if (site.base.scheme == "https" && !echo.is_secure && came_by_base(site, echo))
    return finding(fault,
                   "The proxy at {} hides visitors' addresses, so countries, unique visitors and rate limits "
                   "are wrong. Have it append each one to X-Forwarded-For.",
                   echo.peer.text());
  return std::nullopt;
}

}  // namespace

BaseTrial BaseTrial::make(const HostProbe& probe) {
  constexpr std::size_t most_addresses = 2;
  BaseTrial trial{probe.base_addresses()};
  std::vector<std::optional<IpAddress>> ways;
  for (const IpAddress& address : trial.addresses.value_or(std::vector<IpAddress>()))
    ways.emplace_back(address);
  // IPv4 comes first, since a container may have no other.
  std::ranges::stable_partition(ways, [](const auto& way) { return way && way->is_v4(); });
  ways.resize(std::min(ways.size(), most_addresses));
  // The name may be in /etc/hosts, or lie under a search domain.
  if (ways.empty() && probe.asks_the_system()) ways.emplace_back();
  for (const std::optional<IpAddress>& way : ways) {
    trial.echo = probe.try_base(way, false);
    if (trial.echo.from == Echo::From::nobody) continue;
    if (trial.echo.from == Echo::From::us) trial.distrust = probe.try_base(way, true).cause;
    break;
  }
  return trial;
}

Finding check_base_url(const SiteFacts& site, const BaseTrial& trial, const Echo& call,
                       const HostStatus& host) {
  const std::string base = site.base.text();
  if (!site.is_base_set)
    return finding(warning,
                   "No base URL is set. Before you share links, give the server its public address, with "
                   "--https HOST or the setting http.base_url.");
  if (trial.echo.from == Echo::From::stranger)
    return finding(fault,
                   "Something other than this server answers at {} ({}). Check the name's DNS, the proxy, "
                   "and http.base_url.",
                   base, trial.echo.cause);
  const bool leads_elsewhere = host.dns.state == Pointing::State::elsewhere;
  if (trial.echo.from == Echo::From::nobody) {
    if (!came_by_base(site, call))
      return leads_elsewhere ? Finding{fault, host.dns_message} : judge_silence(site, trial, host);
    return finding(ok, "This call came by {}, though the server cannot reach that from where it is.", base);
  }
  if (cut(trial.echo.host, ':').before != cut(site.base.host.text(), ':').before)
    return finding(fault,
                   "{} reaches this server as {}, so custom domains cannot work. Have the proxy pass the "
                   "Host header on.",
                   base, trial.echo.host);
  if (!host.dns.answering.empty() && !host.dns.cause.empty())
    return {leads_elsewhere ? fault : warning, host.dns_message};
  if (!trial.distrust.empty())
    return finding(warning,
                   "{} reaches this server, but this machine does not trust its certificate ({}). Unless it "
                   "is from an authority of your own, visitors get a warning.",
                   base, trial.distrust);
  if (site.base.scheme != "https" && trial.addresses &&
      std::ranges::any_of(*trial.addresses, &IpAddress::is_public))
    return finding(warning,
                   "{} reaches this server, but without HTTPS, so passwords and keys cross the internet in "
                   "the clear. Use --https HOST, or the setting tls.acme.",
                   base);
  return finding(ok, "{} reaches this server.", base);
}

Finding check_proxy(const SiteFacts& site, const BaseTrial& trial, const Echo& call,
                    const std::optional<IpAddress>& sole_address) {
  for (const Echo* const echo : {&trial.echo, &call}) {
    if (std::optional<Finding> found = judge_proxy(site, *echo)) return std::move(*found);
  }
  if (sole_address)
    return finding(warning,
                   "The latest visits came from many browsers, but all from {}. If that is a proxy or a "
                   "container's gateway, it hides visitors' addresses. Have it send X-Forwarded-For, and "
                   "list it in http.trusted_proxies.",
                   sole_address->text());
  if (trial.echo.is_forwarded || call.is_forwarded)
    return finding(ok, "The proxy in front passes visitors' addresses on.");
  return finding(ok, "There is no sign of a proxy that hides visitors' addresses.");
}

}  // namespace linnet
