#include "links/codes/code_generator.hpp"

#include <algorithm>

#include "links/store/link_writer.hpp"

namespace linnet {
namespace {

constexpr std::uint64_t block_size = 1000;

/// 41 bits of milliseconds, 10 of node and 12 of sequence. A leased block stands in for the node, so nodes
/// need no numbers of their own, and a clock that steps back repeats nothing.
std::uint64_t snowflake(LinkId id, Instant now) {
  constexpr Instant epoch = std::chrono::sys_days(std::chrono::year(2026) / 1 / 1);
  const auto number = static_cast<std::uint64_t>(id);
  const auto time = static_cast<std::uint64_t>((now - epoch).count()) % (std::uint64_t{1} << 41);
  return time << 22 | (number / block_size % 1024) << 12 | number % block_size;
}

}  // namespace

CodeGenerator::CodeGenerator(LinkWriter& store)
    : store_(store), format_(store.code_scheme().format), counter_codes_(store.code_scheme()) {}

Future<Result<std::vector<LinkId>>> CodeGenerator::take_ids(std::size_t count, Instant now) {
  watch_clock(now);
  std::vector<LinkId> ids;
  while (!fill(ids, count)) CO_TRY(co_await leasing_.run());
  co_return ids;
}

/// A virtual machine that is put back to a snapshot with its memory starts nothing anew. The only sign is
/// that its time of day is then set forward.
void CodeGenerator::watch_clock(Instant now) {
  constexpr Seconds least_jump{10};
  const auto steady = std::chrono::steady_clock::now().time_since_epoch();
  const Milliseconds lead = now.time_since_epoch() - std::chrono::floor<Milliseconds>(steady);
  const std::scoped_lock lock(mutex_);
  if (lead - std::exchange(lead_, lead).value_or(lead) < least_jump) return;
  block_ = {};
  must_step_ = true;
}

bool CodeGenerator::fill(std::vector<LinkId>& ids, std::size_t count) {
  const std::scoped_lock lock(mutex_);
  while (ids.size() < count && block_.first < block_.end) ids.push_back(LinkId{block_.first++});
  return ids.size() == count;
}

Future<Result<>> CodeGenerator::lease_if_empty() {
  std::unique_lock lock(mutex_);
  if (block_.first < block_.end) co_return Done{};
  const std::uint64_t skipped = must_step_ ? counter_codes_.rollback_step() : 0;
  lock.unlock();
  CO_TRY_ASSIGN(const IdBlock block, co_await store_.lease_ids(skipped + block_size));
  lock.lock();
  if (skipped > 0) must_step_ = false;
  // If the clock has jumped meanwhile, this block may be one that was used before the snapshot.
  if (!must_step_) block_ = {block.first + skipped, block.end};
  co_return Done{};
}

Code CodeGenerator::code_for(LinkId id, Instant now) const {
  if (format_.generator == Generator::snowflake) return Code::trusted(format_.spell(snowflake(id, now), 1));
  return counter_codes_.code_of(id);
}

}  // namespace linnet
