#include "safety/jobs/bans.hpp"

namespace linnet {

Future<Result<Bans::Step>> Bans::ban_some(LinkId past, CallerId by,
                                          std::function<bool(const Link&)> is_meant) {
  // Other writes wait behind each group of bans.
  constexpr std::size_t most_banned = 200;
  const auto links = co_await links_.links_after(past, 2000);
  if (!links) co_return links.error();
  Step step;
  std::vector<Future<Result<Link>>> bans;
  for (const Link& link : *links) {
    if (bans.size() == most_banned) break;
    step.past = link.id;
    if (link.lifecycle.state != LinkState::banned && !link.is_erased() && is_meant(link))
      bans.push_back(links_.set_state(by, link, [](const Link&) { return LinkState::banned; }));
  }
  step.banned = bans.size();
  Result<Step> outcome = step;
  for (const Future<Result<Link>>& ban : bans) {
    const Result<Link> banned = co_await ban;
    if (!banned) outcome = banned.error();
  }
  co_return outcome;
}

Future<Result<std::size_t>> Bans::ban_links_of(CallerId creator, CallerId by) {
  std::set<CallerId> creators{creator};
  const auto directory = accounts_.directory();
  for (const ApiKey* const key :
       directory->select<ApiKey>([&](const ApiKey& one) { return CallerId{one.user} == creator; }))
    creators.insert(CallerId{key->id});
  const std::function<bool(const Link&)> is_theirs = [&](const Link& link) {
    return creators.contains(link.creator);
  };
  std::size_t count = 0;
  for (std::optional<LinkId> past = LinkId{}; past;) {
    const Result<Step> step = co_await ban_some(past.value_or(LinkId{}), by, is_theirs);
    if (!step) co_return step.error();
    count += step->banned;
    past = step->past;
  }
  co_return count;
}

Future<Result<bool>> Bans::sweep() {
  constexpr LinkId end{std::numeric_limits<std::int64_t>::max()};
  const auto directory = accounts_.directory();
  const auto due = directory->select<HostRule>(
      [&](const HostRule& rule) { return rule.banned_by != CallerId{} && !swept_rules_.contains(rule.id); });
  if (due.empty()) co_return false;
  const HostRule& rule = *due.front();
  const std::string job = fmt::format("ban {}", rule.id);
  const auto mark = co_await store_.mark(job);
  if (!mark) co_return mark.error();

  HostLists alone;
  alone.add(rule.pattern, true);
  const std::function<bool(const Link&)> is_covered = [&](const Link& link) {
    return std::ranges::any_of(link.destinations(), [&](const std::string& one) {
      return alone.match(one).blocks && directory->host_lists().match(one).blocks;
    });
  };
  const Result<Step> step = co_await ban_some(LinkId{mark->value_or(0)}, rule.banned_by, is_covered);
  if (!step) co_return step.error();
  if (!step->past) swept_rules_.insert(rule.id);
  const Result<> noted = co_await store_.set_mark(job, static_cast<std::uint64_t>(step->past.value_or(end)));
  co_return noted.has_value();
}

}  // namespace linnet
