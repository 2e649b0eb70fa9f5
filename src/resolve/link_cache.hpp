#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "base/system/memory.hpp"
#include "resolve/cache_entry.hpp"
#include "resolve/epochs.hpp"

namespace linnet {

/// Links in memory, bounded in bytes, and evicted by S3-FIFO so that a scan cannot push out popular ones.
///
/// Entries lie end to end in segments, and the two queues are lists of those. Evicting frees the oldest
/// segment whole, once the entries in it that were used are copied on. So memory never fragments.
///
/// One thread writes. Any other may call `find` and `prefetch` while it holds a pin of `epochs()`. They take
/// no lock. `find` may miss an entry that is being moved, so a miss is only final on the writer's thread.
class LinkCache {
 public:
  explicit LinkCache(std::size_t max_bytes);

  [[nodiscard]] Epochs& epochs() { return epochs_; }
  [[nodiscard]] const CacheEntry* find(DomainId domain, std::string_view key) const;
  [[nodiscard]] std::uint64_t hash_of(DomainId domain, std::string_view key) const;
  /// Starts to bring these keys' entries into the CPU's cache. Each `find` would wait for memory twice.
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
  /// A slot of the open-addressed table holds an entry's address, under the top bits of its hash.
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
  /// Parts of the hashes of keys that left their trial unused. Such a key gets no second trial.
  std::vector<std::uint16_t> ghosts_;
  std::deque<Retired> retired_;
};

}  // namespace linnet
