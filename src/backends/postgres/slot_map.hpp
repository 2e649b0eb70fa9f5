#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "links/codes/code.hpp"
#include "links/model/name_claim.hpp"

namespace linnet::postgres {

inline constexpr std::size_t slot_count = 1024;
/// With more, some would have over 5% more slots than the average.
inline constexpr std::size_t most_shards = 50;

/// What links are placed by, and moved by. The way to a slot never changes.
enum class Slot : std::uint16_t {};
Slot slot_of(const LinkKey& key);
/// A name that a link could have is on that link's slot, so that one transaction sees both.
Slot slot_of_claim(const ClaimKey& key);

/// Shards are numbered in the order that they were added.
enum class ShardNumber : std::uint8_t {};
/// It has the accounts, and every slot until it gives some away.
inline constexpr ShardNumber home{0};

/// For each slot, a byte that is 1 or 0.
using SlotMask = std::string;

/// Which shard holds each slot. A slot only ever moves to a shard with a higher number, so of two maps the
/// higher number is always the later news.
class SlotMap {
 public:
  /// Reads what `bytes` gives.
  static SlotMap from(std::string_view bytes);
  [[nodiscard]] std::string_view bytes() const;

  [[nodiscard]] ShardNumber operator[](Slot slot) const { return shards_.at(static_cast<std::size_t>(slot)); }
  /// In rising order.
  [[nodiscard]] std::vector<ShardNumber> holders() const;
  [[nodiscard]] std::size_t count(ShardNumber shard) const;
  [[nodiscard]] SlotMask mask_of(ShardNumber shard) const;

  void give(const SlotMask& slots, ShardNumber shard);
  void learn(const SlotMap& other);

  bool operator==(const SlotMap&) const = default;

 private:
  std::array<ShardNumber, slot_count> shards_{};
};

struct SlotMove {
  ShardNumber from;
  ShardNumber to;
  SlotMask slots;
};

/// The fewest moves that share the slots evenly among `wanted`, which are in rising order. After some of
/// them, the plan is the rest.
std::vector<SlotMove> plan_moves(SlotMap map, std::span<const ShardNumber> wanted);

/// All that a process has heard of the map. Any thread may call.
class KnownSlots {
 public:
  /// The pointer changes only when the map does.
  [[nodiscard]] std::shared_ptr<const SlotMap> map() const;
  void learn(const SlotMap& news);

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const SlotMap> map_ = std::make_shared<const SlotMap>();
};

}  // namespace linnet::postgres
