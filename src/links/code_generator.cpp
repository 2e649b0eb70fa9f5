#include "links/code_generator.hpp"

#include <algorithm>

namespace linnet {
namespace {

constexpr std::uint64_t block_size = 1000;

/// A restart wastes the rest of its lease, so where codes are few, leases are short.
std::uint64_t lease_size_for(std::uint64_t codes) {
  return std::clamp<std::uint64_t>(codes / 1'000'000, 1, block_size);
}

/// 41 bits of milliseconds, 10 of node and 12 of sequence. A leased block stands in for the node, so nodes
/// need no numbers of their own, and a clock that steps back repeats nothing.
std::uint64_t snowflake(LinkId id, Instant now) {
  constexpr Instant epoch = std::chrono::sys_days(std::chrono::year(2026) / 1 / 1);
  const auto number = static_cast<std::uint64_t>(id);
  const auto time = static_cast<std::uint64_t>((now - epoch).count()) % (std::uint64_t{1} << 41);
  return time << 22 | (number / block_size % 1024) << 12 | number % block_size;
}

}  // namespace

CodeGenerator::CodeGenerator(LinkStore& store)
    : store_(store),
      format_(store.code_scheme().format),
      counter_codes_(store.code_scheme()),
      lease_size_(lease_size_for(counter_codes_.count())) {}

Future<Result<std::vector<LinkId>>> CodeGenerator::take_ids(std::size_t count) {
  std::vector<LinkId> ids;
  while (auto lease_ended = fill(ids, count)) {
    const Future<Result<>>& lease = *lease_ended;
    const Result<> leased = co_await lease;
    if (!leased) co_return leased.error();
  }
  co_return ids;
}

std::optional<Future<Result<>>> CodeGenerator::fill(std::vector<LinkId>& ids, std::size_t count) {
  std::unique_lock lock(mutex_);
  while (ids.size() < count && block_.first < block_.end) ids.push_back(LinkId{block_.first++});
  if (ids.size() == count) return std::nullopt;

  auto lease_ended = waiting_.emplace_back().future();
  const bool is_first = waiting_.size() == 1;
  lock.unlock();
  if (is_first) lease().detach();
  return lease_ended;
}

Future<Done> CodeGenerator::lease() {
  const Result<IdBlock> block = co_await store_.lease_ids(lease_size_);
  std::vector<Promise<Result<>>> waiting;
  {
    const std::scoped_lock lock(mutex_);
    if (block) block_ = *block;
    waiting.swap(waiting_);
  }
  for (auto& promise : waiting) promise.set(block ? Result<>() : block.error());
  co_return Done{};
}

Result<Code> CodeGenerator::code_for(LinkId id, Instant now) const {
  if (format_.generator == Generator::snowflake) return Code::trusted(format_.spell(snowflake(id, now), 1));
  if (auto code = counter_codes_.code_of(id)) return std::move(*code);
  return unavailable("Every code of {} characters is used. Only links with an alias can be created.",
                     format_.length);
}

}  // namespace linnet
