#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/system/clock.hpp"
#include "certificates/host_probe.hpp"

namespace linnet {

class CertificateBook;
class Issuer;
namespace http {
class Certificates;
}

struct CertificateStatus {
  enum class State : std::uint8_t { valid, pending, waiting, failed, expired, missing, external, off };

  State state = State::off;
  /// "acme" or "files". Empty while there is no certificate.
  std::string_view source;
  /// Each is Instant::min() if there is none.
  Instant expires_at = Instant::min();
  Instant renews_at = Instant::min();
  Instant next_try_at = Instant::min();
  /// Whether it has under a sixth of its life left, and so should have been renewed.
  bool is_overdue = false;
  std::string error;
  /// What a person should know and do.
  std::string message;
};

/// Whether visitors can reach a host, in words for its owner.
struct HostStatus {
  std::string host;
  Pointing dns;
  std::string dns_message;
  CertificateStatus certificate;
};

std::string_view name_of(Pointing::State state);
std::string_view name_of(CertificateStatus::State state);

/// Tells how hosts stand. Any thread that may block may call.
class HostStatuses {
 public:
  /// All of it must outlive this object.
  struct Parts {
    const HostProbe& probe;
    CertificateBook& book;
    /// Null on a node that orders nothing.
    Issuer* issuer;
    /// Null on a node without TLS.
    const http::Certificates* files;
    const Clock& clock;
  };
  struct Site {
    bool is_https = false;
    bool has_acme = false;
    bool has_peers = false;
  };

  HostStatuses(const Parts& parts, Site site) : parts_(parts), site_(site) {}

  /// What it says of DNS may be some seconds old.
  HostStatus of(const std::string& host);
  /// Of the host with "www." in front, if that has an address and stands for it.
  std::optional<HostStatus> of_www(const std::string& host);
  /// Forgets what DNS said of a host and its "www.". With `retries`, it also ends their back-off.
  Result<> look_again(const std::string& host, bool retries);

 private:
  Pointing pointing_of(const std::string& host);
  [[nodiscard]] CertificateStatus certificate_of(const std::string& host, const Pointing& pointing) const;
  [[nodiscard]] CertificateStatus issued_for(const std::string& host, const Pointing& pointing) const;

  Parts parts_;
  Site site_;
  std::mutex mutex_;
  std::map<std::string, std::pair<SteadyTime, Pointing>> recent_;
};

}  // namespace linnet
