#include "backends/postgres/slot_map.hpp"

#include <algorithm>
#include <cstring>

#include "base/crypto/crypto.hpp"

namespace linnet::postgres {

Slot slot_of(const LinkKey& key) {
  return static_cast<Slot>(quick_hash(key.code, static_cast<std::uint64_t>(key.domain)) % slot_count);
}

Slot slot_of_claim(const ClaimKey& key) {
  if (const std::optional<LinkKey> link = key.link_key()) return slot_of(*link);
  const std::string hash = sha256(key.name);
  return static_cast<Slot>(
      (static_cast<unsigned char>(hash[0]) * 256U + static_cast<unsigned char>(hash[1])) % slot_count);
}

SlotMap SlotMap::from(std::string_view bytes) {
  SlotMap map;
  std::memcpy(map.shards_.data(), bytes.data(), std::min(bytes.size(), slot_count));
  return map;
}

std::string_view SlotMap::bytes() const {
  return {reinterpret_cast<const char*>(shards_.data()), slot_count};
}

std::vector<ShardNumber> SlotMap::holders() const {
  std::array<bool, 256> holds{};
  for (const ShardNumber shard : shards_) holds.at(static_cast<std::size_t>(shard)) = true;
  std::vector<ShardNumber> holders;
  for (std::size_t number = 0; number < holds.size(); ++number) {
    if (holds.at(number)) holders.push_back(static_cast<ShardNumber>(number));
  }
  return holders;
}

std::size_t SlotMap::count(ShardNumber shard) const { return std::ranges::count(shards_, shard); }

SlotMask SlotMap::mask_of(ShardNumber shard) const {
  SlotMask mask(slot_count, 0);
  std::ranges::transform(shards_, mask.begin(),
                         [&](ShardNumber holder) { return static_cast<char>(holder == shard); });
  return mask;
}

void SlotMap::give(const SlotMask& slots, ShardNumber shard) {
  for (std::size_t slot = 0; slot < slot_count; ++slot) {
    if (slots.at(slot) != 0) shards_.at(slot) = shard;
  }
}

void SlotMap::learn(const SlotMap& other) {
  std::ranges::transform(shards_, other.shards_, shards_.begin(), std::ranges::max);
}

/// Shards are filled in rising order, and no shard's share grows when more are added. So those with too many
/// slots always come before those with too few.
std::vector<SlotMove> plan_moves(SlotMap map, std::span<const ShardNumber> wanted) {
  const auto surplus = [&](ShardNumber shard) {
    const auto place = static_cast<std::size_t>(std::ranges::find(wanted, shard) - wanted.begin());
    const std::size_t share =
        place == wanted.size() ? 0 : (slot_count - place + wanted.size() - 1) / wanted.size();
    return static_cast<std::ptrdiff_t>(map.count(shard)) - static_cast<std::ptrdiff_t>(share);
  };
  std::vector<SlotMove> moves;
  for (const ShardNumber to : wanted) {
    for (const ShardNumber from : map.holders()) {
      const std::ptrdiff_t count = std::min(surplus(from), -surplus(to));
      if (from >= to || count <= 0) continue;
      SlotMask slots = map.mask_of(from);
      std::ptrdiff_t taken = 0;
      for (char& slot : slots) slot = static_cast<char>(slot != 0 && ++taken <= count);
      map.give(slots, to);
      moves.push_back({from, to, std::move(slots)});
    }
  }
  return moves;
}

std::shared_ptr<const SlotMap> KnownSlots::map() const {
  const std::scoped_lock lock(mutex_);
  return map_;
}

void KnownSlots::learn(const SlotMap& news) {
  const std::scoped_lock lock(mutex_);
  SlotMap next = *map_;
  next.learn(news);
  if (next != *map_) map_ = std::make_shared<const SlotMap>(next);
}

}  // namespace linnet::postgres
