#include "certificates/host_status.hpp"

#include <fmt/ranges.h>

#include "base/text/time_text.hpp"
#include "certificates/issuer.hpp"

namespace linnet {
namespace {

using State = CertificateStatus::State;

std::string day_text(Instant time) {
  return format_rfc3339(time).substr(0, std::string_view("2000-01-01").size());
}

/// Each of the server's addresses as the DNS record that leads to it.
std::string records_for(const std::vector<IpAddress>& addresses) {
  std::vector<std::string> records;
  records.reserve(addresses.size());
  for (const IpAddress& address : addresses)
    records.push_back(fmt::format("an {} record for {}", address.is_v4() ? "A" : "AAAA", address.text()));
  return fmt::to_string(fmt::join(records, " and "));
}

std::string dns_advice(const std::string& host, const std::string& base_host, const Pointing& pointing) {
  if (pointing.cause.empty()) return fmt::format("{} points to this server.", host);
  if (pointing.state == Pointing::State::here)
    return pointing.cause + " If that address is not this server's, remove its record.";
  if (!pointing.addresses.empty() && std::ranges::all_of(pointing.addresses, is_this_machines))
    return pointing.cause +
           " The address is this machine's, so DNS is right. Have Linnet listen on ports 80 and 443, or have "
           "the program that does pass this host on.";
  if (pointing.state == Pointing::State::unknown) {
    return pointing.cause +
           (pointing.addresses.empty()
                ? " Check again shortly."
                : " That is usual behind a home router. Otherwise, check that ports 80 and 443 are open.");
  }
  const auto is_the_servers = [&](const IpAddress& one) {
    return std::ranges::count(pointing.server_addresses, one) > 0;
  };
  if (host == base_host || pointing.server_addresses.empty() ||
      (!can_be_issued(base_host) && pointing.server_addresses.front().is_loopback()))
    return pointing.cause +
           " Give it an A record for this server's public address, and no record for any other.";
  if (!pointing.addresses.empty() && std::ranges::all_of(pointing.addresses, is_the_servers))
    return pointing.cause + " The address is right, so have the proxy there pass this host on to Linnet.";
  const std::string advice =
      fmt::format("{} Give it {}, and no other.", pointing.cause, records_for(pointing.server_addresses));
  return can_be_issued(base_host) ? fmt::format("{} Or make it a CNAME for {}.", advice, base_host) : advice;
}

CertificateStatus with_validity(std::string_view source, const http::Validity& validity, Instant now) {
  const bool is_valid = now < validity.expires_at;
  return {.state = is_valid ? State::valid : State::expired,
          .source = source,
          .expires_at = validity.expires_at,
          .is_overdue = validity.expires_at - now < validity.lifetime() / 6,
          .message = fmt::format("Its certificate {} {}.", is_valid ? "is valid until" : "expired on",
                                 day_text(validity.expires_at))};
}

}  // namespace

std::string_view name_of(Pointing::State state) {
  constexpr auto names = std::to_array<std::string_view>({"here", "elsewhere", "missing", "unknown"});
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(CertificateStatus::State state) {
  constexpr auto names = std::to_array<std::string_view>(
      {"valid", "pending", "waiting", "failed", "expired", "missing", "external", "off"});
  return names.at(static_cast<std::size_t>(state));
}

Pointing HostStatuses::pointing_of(const std::string& host) {
  constexpr Seconds longest_age(10);
  std::unique_lock lock(mutex_);
  const SteadyTime now = std::chrono::steady_clock::now();
  std::erase_if(recent_, [&](const auto& one) { return now - one.second.first > longest_age; });
  if (const auto found = recent_.find(host); found != recent_.end()) return found->second.second;
  lock.unlock();
  Pointing pointing = parts_.probe.look_at(host);
  if (parts_.issuer != nullptr && pointing.state == Pointing::State::here &&
      parts_.issuer->wait_of(host).cause == Issuer::Wait::For::dns)
    parts_.issuer->end_wait(host);
  lock.lock();
  recent_[host] = {std::chrono::steady_clock::now(), pointing};
  return pointing;
}

HostStatus HostStatuses::of(const std::string& host) {
  Pointing pointing = pointing_of(host);
  // Nobody is to be told to copy a record that the base URL's host should not have.
  if (const Pointing base = pointing_of(parts_.book.base_host());
      !base.answering.empty() || base.leads_away())
    pointing.server_addresses = base.answering;
  if (site_.has_peers) std::ignore = parts_.book.catch_up_here();
  return {host, pointing, dns_advice(host, parts_.book.base_host(), pointing),
          certificate_of(host, pointing)};
}

std::optional<HostStatus> HostStatuses::of_www(const std::string& host) {
  const std::string www = "www." + host;
  if (host.starts_with("www.") || !can_be_issued(host) || !parts_.book.is_only_www(www) ||
      pointing_of(www).addresses.empty())
    return std::nullopt;
  return of(www);
}

Result<> HostStatuses::look_again(const std::string& host, bool retries) {
  for (const std::string& name : {host, "www." + host}) {
    if (name != host && !parts_.book.is_only_www(name)) continue;
    {
      const std::scoped_lock lock(mutex_);
      recent_.erase(name);
    }
    if (!retries) continue;
    const Instant now = parts_.clock.now();
    if (site_.has_peers) TRY(parts_.book.catch_up_here());
    TRY(parts_.book.change(name, now, [&](CertificateRecord& record) {
      return std::exchange(record.retry_at, Instant::min()) > now;
    }));
    if (parts_.issuer != nullptr) parts_.issuer->end_wait(name);
  }
  return Done{};
}

CertificateStatus HostStatuses::certificate_of(const std::string& host, const Pointing& pointing) const {
  const Instant now = parts_.clock.now();
  // A node that serves only the API may have no TLS of its own, while its peers get certificates.
  const bool is_issued = site_.has_acme || (site_.has_peers && parts_.files == nullptr &&
                                            parts_.book.find(parts_.book.base_host())->record.is_valid(now));
  if (is_issued && can_be_issued(host) &&
      (parts_.files == nullptr || !is_served_from_files(*parts_.files, host, now))) {
    CertificateStatus issued = issued_for(host, pointing);
    if (issued.state == State::valid || parts_.files == nullptr || !parts_.files->context()->file_for(host))
      return issued;
  }
  if (parts_.files == nullptr && site_.is_https)
    return {.state = State::external,
            .message = "The proxy or CDN in front of Linnet serves HTTPS, so it needs the certificate."};
  if (parts_.files == nullptr)
    return {.message =
                "This server has no HTTPS. Its operator can turn that on with --https HOST, or the setting "
                "tls.acme."};
  const std::optional<http::Certificate> file = parts_.files->context()->file_for(host);
  if (!file)
    return {.state = State::missing,
            .message = fmt::format("No certificate names it. The server's operator can put one in tls.dir{}.",
                                   site_.has_acme ? "" : ", or turn on tls.acme")};
  CertificateStatus status = with_validity("files", file->validity(), now);
  status.message += " It comes from a file, which the server's operator renews.";
  return status;
}

CertificateStatus HostStatuses::issued_for(const std::string& host, const Pointing& pointing) const {
  const Instant now = parts_.clock.now();
  const std::shared_ptr<const CertificateBook::Entry> entry = parts_.book.find(host);
  const CertificateRecord& record = entry->record;
  const Issuer::Wait wait = parts_.issuer == nullptr ? Issuer::Wait() : parts_.issuer->wait_of(host);
  const bool is_readable = record.has_certificate() && parts_.book.key_of(record);
  const bool awaits_dns = pointing.leads_away() && host != parts_.book.base_host();
  const bool is_ordering = record.ordering_until > now;
  const Instant next_try = std::max({record.retry_at, earliest_order(record),
                                     wait.cause == Issuer::Wait::For::dns ? Instant::min() : wait.until});

  CertificateStatus status = is_readable ? with_validity("acme", record.validity, now) : CertificateStatus();
  const bool is_valid = status.state == State::valid;
  if (is_valid) status.renews_at = record.renews_at;
  if (is_valid && now < record.renews_at && record.error.empty()) {
    status.message +=
        awaits_dns ? " It cannot be renewed unless the host points here." : " Linnet renews it by itself.";
    return status;
  }
  status.error = record.error;
  if (next_try > now && !awaits_dns) status.next_try_at = next_try;
  const auto say = [&](State without_certificate, std::string_view advice) {
    if (!is_readable) status.state = without_certificate;
    status.message += fmt::format("{}{}", is_readable ? " " : "", advice);
    return status;
  };
  if (awaits_dns)
    return say(State::waiting, "Linnet will order a certificate as soon as the host points here.");
  if (!record.error.empty() && !is_ordering)
    return say(State::failed,
               record.failures == 0
                   ? "Linnet cannot order a certificate just now, and keeps trying. The server's operator "
                     "can check its way to the internet, and the tls.acme settings."
                   : "The last order failed, and Linnet will try again. The host must reach this server on "
                     "port 80 from the internet, and no CAA record may forbid the authority.");
  if (next_try > now && !is_ordering)
    return say(State::waiting, "The next order has to wait, to keep within the authority's rate limits.");
  return say(State::pending, "Linnet is ordering a certificate, which usually takes under a minute.");
}

}  // namespace linnet
