#include "resolve/link_cache.hpp"

#include <bit>

#include "base/crypto/crypto.hpp"

namespace linnet {
namespace {

constexpr std::size_t fewest_slots = 512;
/// Large enough for the largest entry.
constexpr std::size_t smallest_segment = 64 * std::size_t{1024};
/// Linux gives a process no address above 48 bits unless it asks for one.
constexpr std::uint64_t address_mask = (std::uint64_t{1} << 48) - 1;

const CacheEntry* entry_in(std::uint64_t slot) {
  return std::bit_cast<const CacheEntry*>(slot & address_mask);
}

std::uint64_t slot_for(const CacheEntry& entry, std::uint64_t hash) {
  return (hash & ~address_mask) | std::bit_cast<std::uint64_t>(&entry);
}

/// Moves `at` on to the first slot whose hash bits match, and returns its entry, or null at an empty slot.
/// Prefetches the entry's first four cache lines, so that reading its target waits for memory only once.
const CacheEntry* next_candidate(std::span<std::atomic<std::uint64_t>> table, std::uint64_t hash,
                                 std::size_t& at) {
  for (;; ++at) {
    const std::uint64_t slot = table[at & (table.size() - 1)].load();
    if (slot == 0) return nullptr;
    if ((slot ^ hash) > address_mask) continue;
    for (const std::size_t line : {0, 1, 2, 3}) __builtin_prefetch(entry_in(slot + line * cache_line));
    return entry_in(slot);
  }
}

std::uint16_t ghost_of(std::uint64_t hash) { return static_cast<std::uint16_t>(hash >> 48 | 1); }

}  // namespace

LinkCache::LinkCache(std::size_t max_bytes)
    : seed_(random_number()),
      max_bytes_(max_bytes),
      segment_bytes_(std::clamp(std::bit_floor(max_bytes / 32), smallest_segment, Pages::huge)) {
  clear();
}

const CacheEntry* LinkCache::find(DomainId domain, std::string_view key) const {
  const std::span<Slot> table = published_.load()->as<Slot>();
  const std::uint64_t hash = hash_of(domain, key);
  for (std::size_t at = hash;; ++at) {
    const CacheEntry* const entry = next_candidate(table, hash, at);
    if (entry == nullptr || (entry->domain() == domain && entry->key() == key)) return entry;
  }
}

void LinkCache::prefetch(std::span<const std::uint64_t> hashes) const {
  const std::span<Slot> table = published_.load()->as<Slot>();
  for (const std::uint64_t hash : hashes) __builtin_prefetch(&table[hash & (table.size() - 1)]);
  for (const std::uint64_t hash : hashes) {
    std::size_t at = hash;
    next_candidate(table, hash, at);
  }
}

void LinkCache::insert(const CacheItem& item) {
  const std::uint64_t hash = hash_of(item.domain, item.key);
  bool is_proven = ghosts_[hash % ghosts_.size()] == ghost_of(hash);
  if (const CacheEntry* const old = find(item.domain, item.key)) {
    if (old->destination() == item.destination && old->version() == item.version) {
      old->refresh_at(item.refresh_at);
      return;
    }
    is_proven = true;
    unlink(place_of(*old));
  }
  if (max_bytes_ == 0) return;

  if (size_ * 5 >= slots().size() * 3) replace_table(slots().size() * 2);
  const CacheEntry& entry = append(is_proven ? main_ : trial_, item);
  slots()[place_of(entry)] = slot_for(entry, hash);
  ++size_;
  while (bytes() > max_bytes_ && trial_.size() + main_.size() > 0) evict_segment();
}

void LinkCache::erase(DomainId domain, std::string_view key) {
  if (const CacheEntry* const entry = find(domain, key)) unlink(place_of(*entry));
}

void LinkCache::clear() {
  size_ = 0;
  replace_table(fewest_slots);
  for (Queue* const queue : {&trial_, &main_}) {
    for (Segment& segment : *queue) retire(std::move(segment.pages));
    queue->clear();
  }
}

void LinkCache::reclaim() {
  if (retired_.empty()) return;
  const std::uint64_t in_use = epochs_.oldest_in_use();
  while (!retired_.empty() && retired_.front().epoch < in_use) retired_.pop_front();
}

std::size_t LinkCache::bytes() const {
  return (trial_.size() + main_.size()) * segment_bytes_ + table_->size() +
         ghosts_.size() * sizeof(std::uint16_t);
}

std::uint64_t LinkCache::hash_of(DomainId domain, std::string_view key) const {
  return quick_hash(key, seed_ + static_cast<std::uint64_t>(domain));
}

std::size_t LinkCache::place_of(const CacheEntry& entry) const {
  const std::span<Slot> table = slots();
  std::size_t at = hash_of(entry) & (table.size() - 1);
  while (table[at] != 0 && entry_in(table[at]) != &entry) at = (at + 1) & (table.size() - 1);
  return at;
}

const CacheEntry& LinkCache::append(Queue& queue, const CacheItem& item) {
  const std::size_t size = CacheEntry::bytes_for(item);
  if (queue.empty() || queue.back().used + size > segment_bytes_)
    queue.push_back({std::make_unique<Pages>(segment_bytes_)});
  Segment& segment = queue.back();
  const std::span<char> room = segment.pages->as<char>().subspan(segment.used, size);
  segment.used += size;
  return CacheEntry::write(room, item);
}

void LinkCache::replace_table(std::size_t size) {
  std::unique_ptr<Pages> old = std::exchange(table_, std::make_unique<Pages>(size * sizeof(Slot)));
  if (size_ > 0) {
    for (const std::uint64_t slot : old->as<Slot>()) {
      if (slot != 0) slots()[place_of(*entry_in(slot))].store(slot, std::memory_order_relaxed);
    }
  }
  published_ = table_.get();
  retire(std::move(old));
  ghosts_.assign(size / 2, 0);
}

void LinkCache::unlink(std::size_t place) {
  const std::span<Slot> table = slots();
  const std::size_t mask = table.size() - 1;
  // Entries that probed past the hole move back into it, so the table needs no tombstones.
  std::size_t hole = place;
  for (std::size_t at = (hole + 1) & mask; table[at] != 0; at = (at + 1) & mask) {
    const std::uint64_t slot = table[at];
    if (((at - hash_of(*entry_in(slot))) & mask) >= ((at - hole) & mask))
      table[std::exchange(hole, at)] = slot;
  }
  table[hole] = 0;
  --size_;
}

void LinkCache::evict_segment() {
  const bool ends_trial = main_.empty() || trial_.size() * segment_bytes_ > max_bytes_ / 10;
  Queue& queue = ends_trial ? trial_ : main_;
  Segment segment = std::move(queue.front());
  queue.pop_front();

  for (std::size_t offset = 0; offset < segment.used;) {
    const auto& entry =
        *std::launder(reinterpret_cast<const CacheEntry*>(&segment.pages->as<char>()[offset]));
    offset += entry.bytes();
    const std::size_t place = place_of(entry);
    // The entry was erased or replaced, so the table no longer points to it.
    if (slots()[place] == 0) continue;
    const std::uint64_t hash = hash_of(entry);
    if (const int hits = entry.hits(); hits > 0) {
      const CacheEntry& copy = append(main_, entry.item());
      copy.set_hits(hits - 1);
      slots()[place] = slot_for(copy, hash);
    } else {
      if (ends_trial) ghosts_[hash % ghosts_.size()] = ghost_of(hash);
      unlink(place);
    }
  }
  retire(std::move(segment.pages));
}

void LinkCache::retire(std::unique_ptr<Pages> pages) {
  retired_.push_back({epochs_.advance(), std::move(pages)});
  reclaim();
}

}  // namespace linnet
