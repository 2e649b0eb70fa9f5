#pragma once

// The memory cache of links.
//
// Eviction is S3-FIFO, so that a scan cannot push out popular links. A new entry joins the small trial queue.
// On reaching the front, it moves to the main queue if it was hit, and otherwise leaves only a "ghost", a few
// bits of its hash. A key with a ghost goes straight to the main queue next time. At the front of the main
// queue, an entry with hits goes round again with one hit fewer.
//
// Entries lie end to end in segments, which are blocks of memory of one size, and each queue is a list of
// segments. Eviction copies the survivors out of the oldest segment and then frees it whole, so memory never
// fragments. A hash table with linear probing points to the entries. Old segments and tables are "retired":
// kept until Epochs shows that no reader can hold them.

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "base/system/memory.hpp"
#include "resolve/cache_entry.hpp"
#include "resolve/epochs.hpp"

namespace linnet {

/// Links in memory, bounded in bytes.
///
/// One thread writes. Any other may call `find` and `prefetch`, which take no lock, while it holds a pin of
/// `epochs()`. `find` may miss an entry that is being moved, so a miss is only final on the writer's thread.
class LinkCache {
 public:
  explicit LinkCache(std::size_t max_bytes);

  [[nodiscard]] Epochs& epochs() { return epochs_; }
  [[nodiscard]] const CacheEntry* find(DomainId domain, std::string_view key) const;
  [[nodiscard]] std::uint64_t hash_of(DomainId domain, std::string_view key) const;
  /// Starts to load the slots and entries for these `hash_of` values into the CPU's cache. Otherwise each
  /// `find` would wait for memory twice.
  void prefetch(std::span<const std::uint64_t> hashes) const;

  /// Replaces the entry with the same key, if there is one.
  void insert(const CacheItem& item);
  void erase(DomainId domain, std::string_view key);
  void clear();
  /// Frees what was evicted and is no longer being read.
  void reclaim();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  /// A slot of the table: an entry's address in the low 48 bits, and the top 16 bits of its hash. Zero is
  /// empty.
  using Slot = std::atomic<std::uint64_t>;

  struct Segment {
    std::unique_ptr<Pages> pages;
    std::size_t used = 0;
  };
  using Queue = std::deque<Segment>;

  struct Retired {
    std::uint64_t epoch;
    std::unique_ptr<Pages> pages;
  };

  [[nodiscard]] std::uint64_t hash_of(const CacheEntry& entry) const {
    return hash_of(entry.domain(), entry.key());
  }
  [[nodiscard]] std::span<Slot> slots() const { return table_->as<Slot>(); }
  /// The place of the slot that holds `entry`, or of the empty one that ends the search for it.
  [[nodiscard]] std::size_t place_of(const CacheEntry& entry) const;
  const CacheEntry& append(Queue& queue, const CacheItem& item);
  void replace_table(std::size_t size);
  void unlink(std::size_t place);
  void evict_segment();
  void retire(std::unique_ptr<Pages> pages);

  Epochs epochs_;
  alignas(cache_line) std::atomic<const Pages*> published_{nullptr};
  std::uint64_t seed_;

  alignas(cache_line) std::size_t max_bytes_;
  std::size_t segment_bytes_;
  std::unique_ptr<Pages> table_;
  std::size_t size_ = 0;
  Queue trial_;
  Queue main_;
  /// The ghosts: 16 bits of the hash of each key that left the trial queue without a hit.
  std::vector<std::uint16_t> ghosts_;
  std::deque<Retired> retired_;
};

}  // namespace linnet
