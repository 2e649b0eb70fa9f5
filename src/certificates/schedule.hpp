// When certificates are ordered. The limits are those that Let's Encrypt publishes at
// https://letsencrypt.org/docs/rate-limits/, or a little under them.
#pragma once

#include <map>

#include "certificates/certificate_record.hpp"
#include "links/model/ids.hpp"

namespace linnet {

inline constexpr std::chrono::days week{7};

/// When to renew, where the authority does not say.
Instant usual_renewal(const http::Validity& validity);

/// The span in which an authority wants a certificate renewed (RFC 9773).
struct RenewalWindow {
  Instant start;
  Instant end;
};
/// `planned` if that lies in the window, and otherwise a time in it that `random` picks. Never so late that a
/// few failures would cost the certificate.
Instant renewal_in(RenewalWindow window, const http::Validity& validity, Instant planned,
                   std::uint64_t random);
/// How long to wait before asking for the window again. `wanted` is the authority's Retry-After, or zero.
Milliseconds pause_between_asks(Seconds wanted, const http::Validity& validity);

/// The wait after the record's latest failure.
Milliseconds back_off(const CertificateRecord& record, Instant now);

/// The first time at which an order keeps within the limits for one host, and the authority's own word.
Instant earliest_order(const CertificateRecord& record);

/// The limits that hosts share. It is built from all their records. For one thread.
class OrderBudget {
 public:
  explicit OrderBudget(Instant now) : now_(now) {}

  void count(const std::string& host, WorkspaceId workspace, const CertificateRecord& record);
  /// Whether an order may be made now. If so, it is counted.
  bool take(const std::string& host, WorkspaceId workspace, bool is_renewal);

 private:
  Instant now_;
  /// In the last three hours.
  std::int64_t orders_ = 0;
  std::map<WorkspaceId, std::int64_t> orders_by_workspace_;
  /// In the last week, by registered domain.
  std::map<std::string, std::int64_t> first_certificates_;
};

}  // namespace linnet
