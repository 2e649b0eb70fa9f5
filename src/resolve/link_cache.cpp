#include "resolve/link_cache.hpp"

#include <bit>

#include "base/crypto.hpp"

namespace linnet {
namespace {

constexpr std::size_t fewest_slots = 256;
constexpr std::size_t reclaim_after = 128;
/// Linux gives a process no address above 48 bits unless it asks for one.
constexpr std::uint64_t address_mask = (std::uint64_t{1} << 48) - 1;

CacheEntry* entry_in(std::uint64_t slot) { return std::bit_cast<CacheEntry*>(slot & address_mask); }

std::uint16_t ghost_of(std::uint64_t hash) { return static_cast<std::uint16_t>(hash >> 48) | 1; }

}  // namespace

void LinkCache::Queue::push(CacheEntry& entry) {
  entry.older = newest;
  entry.newer = nullptr;
  (newest != nullptr ? newest->newer : oldest) = &entry;
  newest = &entry;
  bytes += entry.bytes();
}

void LinkCache::Queue::remove(CacheEntry& entry) {
  (entry.older != nullptr ? entry.older->newer : oldest) = entry.newer;
  (entry.newer != nullptr ? entry.newer->older : newest) = entry.older;
  bytes -= entry.bytes();
}

LinkCache::LinkCache(std::size_t max_bytes) : seed_(random_number()), max_bytes_(max_bytes) {
  resize(fewest_slots);
}

LinkCache::~LinkCache() { clear(); }

const CacheEntry* LinkCache::find(DomainId domain, std::string_view key) const { return probe(domain, key); }

CacheEntry* LinkCache::probe(DomainId domain, std::string_view key) const {
  const Table& table = *published_.load();
  const std::uint64_t hash = hash_of(domain, key);
  for (std::size_t at = hash;; ++at) {
    const std::uint64_t slot = table[at & (table.size() - 1)].load();
    if (slot == 0) return nullptr;
    if ((slot ^ hash) > address_mask) continue;
    // The target is read next. Fetching it now makes one wait for memory out of several.
    for (const std::uint64_t offset : {cache_line, 2 * cache_line, 3 * cache_line})
      __builtin_prefetch(entry_in(slot + offset));
    CacheEntry* const entry = entry_in(slot);
    if (entry->domain() == domain && entry->key() == key) return entry;
  }
}

void LinkCache::insert(CacheEntry::Owner entry) {
  const std::uint64_t hash = hash_of(*entry);
  entry->is_on_trial = ghosts_[hash % ghosts_.size()] != ghost_of(hash);
  if (CacheEntry* const old = probe(entry->domain(), entry->key())) {
    entry->is_on_trial = old->is_on_trial;
    entry->hits = old->hits.load();
    remove(*old);
  }
  if (size_ * 5 >= table_->size() * 3) resize(table_->size() * 2);
  while (size_ > 0 && bytes() + entry->bytes() > max_bytes_) evict_one();
  if (bytes() + entry->bytes() > max_bytes_) return;

  CacheEntry& kept = *entry.release();
  queue_of(kept).push(kept);
  place(*table_, kept);
  ++size_;
}

void LinkCache::erase(DomainId domain, std::string_view key) {
  if (CacheEntry* const entry = probe(domain, key)) remove(*entry);
}

void LinkCache::clear() {
  for (Queue* const queue : {&trial_, &main_}) {
    for (CacheEntry* entry = queue->oldest; entry != nullptr; entry = entry->newer)
      unlinked_.emplace_back(entry);
    *queue = {};
  }
  size_ = 0;
  resize(fewest_slots);
}

void LinkCache::reclaim() {
  if (!unlinked_.empty()) retired_.push_back({epochs_.advance(), std::exchange(unlinked_, {}), nullptr});
  if (retired_.empty()) return;
  const std::uint64_t in_use = epochs_.oldest_in_use();
  while (!retired_.empty() && retired_.front().epoch < in_use) retired_.pop_front();
}

std::size_t LinkCache::bytes() const {
  return trial_.bytes + main_.bytes + table_->size() * sizeof(std::uint64_t) +
         ghosts_.size() * sizeof(std::uint16_t);
}

std::uint64_t LinkCache::hash_of(DomainId domain, std::string_view key) const {
  return quick_hash(key, seed_ + static_cast<std::uint64_t>(domain));
}

void LinkCache::place(Table& table, const CacheEntry& entry) const {
  const std::uint64_t hash = hash_of(entry);
  const std::size_t mask = table.size() - 1;
  std::size_t at = hash & mask;
  while (table[at] != 0) at = (at + 1) & mask;
  table[at] = (hash & ~address_mask) | std::bit_cast<std::uint64_t>(&entry);
}

void LinkCache::resize(std::size_t slots) {
  auto table = std::make_unique<Table>(slots);
  for (const Queue* const queue : {&trial_, &main_}) {
    for (const CacheEntry* entry = queue->oldest; entry != nullptr; entry = entry->newer)
      place(*table, *entry);
  }
  published_ = table.get();
  retired_.push_back({epochs_.advance(), {}, std::exchange(table_, std::move(table))});
  ghosts_.assign(slots / 2, 0);
  reclaim();
}

void LinkCache::remove(CacheEntry& entry) {
  Table& table = *table_;
  const std::size_t mask = table.size() - 1;
  std::size_t hole = hash_of(entry) & mask;
  while (entry_in(table[hole]) != &entry) hole = (hole + 1) & mask;
  // Entries that probed past the hole move back into it, so the table needs no tombstones.
  for (std::size_t at = (hole + 1) & mask; table[at] != 0; at = (at + 1) & mask) {
    const std::uint64_t slot = table[at];
    if (((at - hash_of(*entry_in(slot))) & mask) >= ((at - hole) & mask))
      table[std::exchange(hole, at)] = slot;
  }
  table[hole] = 0;

  queue_of(entry).remove(entry);
  --size_;
  unlinked_.emplace_back(&entry);
  if (unlinked_.size() >= reclaim_after) reclaim();
}

void LinkCache::evict_one() {
  while (true) {
    const bool ends_trial = main_.oldest == nullptr || trial_.bytes > max_bytes_ / 10;
    CacheEntry& entry = ends_trial ? *trial_.oldest : *main_.oldest;
    const std::uint8_t hits = entry.hits;
    if (hits == 0) {
      if (const std::uint64_t hash = hash_of(entry); ends_trial)
        ghosts_[hash % ghosts_.size()] = ghost_of(hash);
      remove(entry);
      return;
    }
    queue_of(entry).remove(entry);
    entry.hits = static_cast<std::uint8_t>(hits - 1);
    entry.is_on_trial = false;
    main_.push(entry);
  }
}

}  // namespace linnet
