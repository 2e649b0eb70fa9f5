#include "clicks/enrich/mail_scanners.hpp"

#include "clicks/enrich/mail_networks.hpp"

namespace linnet {

bool MailScanners::is_scanner(const Visit& visit, std::uint32_t visitor) {
  constexpr Seconds at_once{2};
  if (!visit.referrer.empty() || !visit.user_agent.starts_with("Mozilla/") || !is_mail_network(visit.address))
    return false;
  if (!visit.looks_attended) return true;

  Trail& trail = trails_.at(visitor % trails_.size());
  if (trail.visitor != visitor) trail = {visitor};
  auto& [last, before] = trail.links;
  const bool is_third = visit.link.id != last.first && visit.link.id != before.first &&
                        before.first != LinkId{} && std::chrono::abs(visit.at - before.second) <= at_once;
  if (visit.link.id != last.first) before = last;
  last = {visit.link.id, visit.at};
  return is_third;
}

}  // namespace linnet
