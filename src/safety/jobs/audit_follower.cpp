#include "safety/jobs/audit_follower.hpp"

#include <set>

namespace linnet {

Future<Result<std::uint64_t>> AuditFollower::start(std::optional<std::uint64_t> first) {
  CO_TRY_ASSIGN(const auto mark, co_await store_.mark(job_));
  if (const std::optional<std::uint64_t>& known = mark) co_return *known;
  Result<std::uint64_t> end = first.value_or(0);
  if (!first) end = co_await store_.audit_end();
  if (!end) co_return end;
  const Result<> noted = co_await store_.set_mark(job_, *end);
  co_return noted ? end : noted.error();
}

Future<Result<bool>> AuditFollower::step(Instant now, Work work) {
  constexpr std::size_t most_entries = 2000;
  constexpr std::size_t most_links = 100;
  CO_TRY_ASSIGN(const std::uint64_t mark, co_await start());
  const std::uint64_t past = std::max(mark, reached_);
  CO_TRY_ASSIGN(const auto entries, co_await store_.audit_after(past, most_entries));

  std::uint64_t last = past;
  std::set<LinkId> ids;
  for (const AuditEntry& entry : entries) {
    // One from a node whose clock is far ahead is not waited for.
    if (ids.size() == most_links || std::chrono::abs(now - entry.actor.at) < delay_) break;
    if (entry.link != LinkId{} && is_wanted_(entry)) ids.insert(entry.link);
    last = entry.id;
  }
  if (last == past) co_return false;

  std::vector<LinkId> wanted(ids.begin(), ids.end());
  CO_TRY_ASSIGN(auto found, co_await links_.find_by_id(std::move(wanted)));
  std::vector<Link> links;
  for (std::optional<Link>& link : found) {
    if (link) links.push_back(std::move(*link));
  }
  Result<> done;
  if (!links.empty()) done = co_await work(std::move(links));
  // Each mark is a write, and many jobs may follow one stream of creates.
  if (done && (!ids.empty() || last - mark >= most_entries)) done = co_await store_.set_mark(job_, last);
  CO_TRY(done);
  reached_ = last;
  co_return ids.size() == most_links || entries.size() == most_entries;
}

}  // namespace linnet
