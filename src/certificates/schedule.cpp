#include "certificates/schedule.hpp"

#include "safety/checks/reputation.hpp"

namespace linnet {
namespace {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

/// The first time at which fewer than `most` of `times`, which are in order, lie within the last `span`.
Instant when_under(const std::vector<Instant>& times, std::size_t most, Milliseconds span) {
  return times.size() < most ? Instant::min() : times[times.size() - most] + span;
}

}  // namespace

Instant usual_renewal(const http::Validity& validity) {
  return validity.expires_at - validity.lifetime() / (validity.lifetime() < days(10) ? 2 : 3);
}

Instant renewal_in(RenewalWindow window, const http::Validity& validity, Instant planned,
                   std::uint64_t random) {
  const auto span = static_cast<std::uint64_t>(std::max(window.end - window.start, Milliseconds(1)).count());
  const bool fits = planned >= window.start && planned <= window.end;
  return std::min(fits ? planned : window.start + Milliseconds(random % span),
                  validity.expires_at - validity.lifetime() / 6);
}

Milliseconds pause_between_asks(Seconds wanted, const http::Validity& validity) {
  const Milliseconds tenth = std::max<Milliseconds>(validity.lifetime() / 10, Seconds(1));
  if (wanted <= Seconds(0)) return std::min<Milliseconds>(hours(6), tenth);
  return std::clamp<Milliseconds>(wanted, std::min<Milliseconds>(minutes(1), tenth), hours(24));
}

Milliseconds back_off(const CertificateRecord& record, Instant now) {
  constexpr std::uint32_t most_doublings = 7;
  Milliseconds wait = minutes(1);
  if (record.failures > 1)
    wait =
        std::min<Milliseconds>(minutes(10) * (1 << std::min(record.failures - 2, most_doublings)), hours(12));
  // This leaves one of the hour's orders for the moment at which the host is seen to point here.
  if (record.has_failed_blind) wait = std::max<Milliseconds>(wait, minutes(21));
  if (!record.is_valid(now)) return wait;
  return std::min(wait, std::max<Milliseconds>((record.validity.expires_at - now) / 4, Seconds(5)));
}

Instant earliest_order(const CertificateRecord& record) {
  constexpr std::size_t most_failures_an_hour = 4;
  constexpr std::size_t most_certificates_a_week = 5;
  std::vector<Instant> failed;
  std::ranges::set_difference(record.ordered, record.issued, std::back_inserter(failed));
  const Instant earliest = std::max(record.held_until, when_under(failed, most_failures_an_hour, hours(1)));
  if (record.issued.empty() || !record.has_certificate()) return earliest;
  // Five a week would not keep a host served with certificates as short as that, so their authority has no
  // such limit.
  const Milliseconds lifetime = record.validity.lifetime();
  if (lifetime < days(3)) return std::max(earliest, record.issued.back() + lifetime / 10);
  return std::max(earliest, when_under(record.issued, most_certificates_a_week, week));
}

void OrderBudget::count(const std::string& host, WorkspaceId workspace, const CertificateRecord& record) {
  const auto recent =
      std::ranges::count_if(record.ordered, [&](Instant time) { return time > now_ - hours(3); });
  orders_ += recent;
  if (recent > 0) orders_by_workspace_[workspace] += recent;
  if (record.first_issued_at != Instant::max() && record.first_issued_at > now_ - week)
    ++first_certificates_[registrable_domain(host)];
}

bool OrderBudget::take(const std::string& host, WorkspaceId workspace, bool is_renewal) {
  constexpr std::int64_t most_orders = 290;
  constexpr std::int64_t most_before_a_first_order = 200;
  constexpr std::int64_t most_for_a_workspace = 100;
  constexpr std::int64_t most_for_a_domain = 50;
  if (orders_ >= most_orders) return false;
  if (!is_renewal) {
    std::int64_t& of_domain = first_certificates_[registrable_domain(host)];
    if (orders_ >= most_before_a_first_order || orders_by_workspace_[workspace] >= most_for_a_workspace ||
        of_domain >= most_for_a_domain)
      return false;
    ++of_domain;
  }
  ++orders_;
  ++orders_by_workspace_[workspace];
  return true;
}

}  // namespace linnet
