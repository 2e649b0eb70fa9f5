#include "safety/limiter.hpp"

#include <algorithm>

namespace linnet {
namespace {

struct Wording {
  std::string_view label;
  std::string_view what;
};

/// In the order of LimitName.
constexpr auto wordings = std::to_array<Wording>({{"anonymous", "new links from your address"},
                                                  {"network", "new links from your network"},
                                                  {"user", "new links by one user"},
                                                  {"token", "new links by one key"},
                                                  {"workspace", "new links in one workspace"},
                                                  {"target_domain", "new links to that domain"},
                                                  {"redirects", "visits from your address"},
                                                  {"unknown_codes", "visits to unknown links"},
                                                  {"wrong_keys", "wrong keys from your address"},
                                                  {"reports", "reports from your address"},
                                                  {"imports", "imported links in one workspace"},
                                                  {"challenges", "uses of a challenge"}});

}  // namespace

Limiter::Limiter(const RateLimits& limits, const SipKey& secret, SharedCounters* shared, Metrics& metrics)
    : limits_{limits.anonymous,  limits.network,       limits.user,      limits.token,
              limits.workspace,  limits.target_domain, limits.redirects, limits.unknown_codes,
              limits.wrong_keys, limits.reports,       limits.imports,   {1, std::chrono::hours(1)}},
      seed_(siphash(secret, 1)),
      shared_(shared) {
  if (!limits.is_enabled) limits_ = {};
  for (std::size_t i = 0; i < limit_count; ++i)
    refusals_.at(i) = &metrics.counter("linnet_rate_limited_total", "Refusals by each rate limit.",
                                       fmt::format("limit=\"{}\"", wordings.at(i).label));
}

Charge Limiter::charge(LimitName name, std::string_view subject, std::uint32_t wanted) const {
  const auto index = static_cast<std::size_t>(name);
  return {quick_hash(subject, seed_ + index), limits_[index], wanted};
}

Grant Limiter::take_here(LimitName name, const IpAddress& address, Instant now, std::uint32_t wanted) {
  const Charge its = charge(name, address.customer(), wanted);
  if (its.limit.most == 0) return {wanted};
  const Grant grant = visitors_.take(its, now);
  // Asked only at the limit, which spares every other visit the search.
  return grant.used >= its.limit.most && address.is_private() ? Grant{wanted} : grant;
}

Seconds Limiter::wait_for(LimitName name, const IpAddress& address, Instant now) {
  const Grant grant = take_here(name, address, now, 0);
  return grant.used >= limits_.at(static_cast<std::size_t>(name)).most ? grant.time_left : Seconds(0);
}

/// This node always counts too, so that it knows where things stood when the shared counters fail.
Future<std::vector<Grant>> Limiter::take(std::vector<Charge> charges, Instant now) {
  std::vector<Grant> grants;
  std::vector<Charge> shared;
  for (const Charge& one : charges) {
    grants.push_back(creators_.take(one, now));
    if (shared_ != nullptr && one.limit.most > 0)
      shared.push_back({one.key, one.limit, grants.back().granted});
  }
  if (shared.empty()) co_return grants;
  const auto agreed = co_await shared_->take(std::move(shared));
  for (std::size_t i = 0, next = 0; agreed && i < charges.size(); ++i) {
    if (charges[i].limit.most == 0) continue;
    const Grant& all = (*agreed)[next++];
    grants[i] = {all.granted, std::max(all.used, grants[i].used),
                 all.used >= grants[i].used ? all.time_left : grants[i].time_left};
  }
  co_return grants;
}

Error Limiter::refusal(LimitName name, Seconds wait) {
  const auto index = static_cast<std::size_t>(name);
  refusals_.at(index)->add();
  wait = std::max(wait, Seconds(1));
  return {
      ErrorCode::rate_limited,
      fmt::format("There have been too many {}. Try again in {} s.", wordings.at(index).what, wait.count()),
      wait};
}

}  // namespace linnet
