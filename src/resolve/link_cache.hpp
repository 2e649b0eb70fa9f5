#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <vector>

#include "resolve/cache_entry.hpp"
#include "resolve/epochs.hpp"

namespace linnet {

/// Links in memory, bounded in bytes, and evicted by S3-FIFO so that a scan cannot push out popular ones.
///
/// One thread writes. Any other may call `find` while it holds a pin of `epochs()`. It takes no lock, and
/// may miss an entry that is being moved, so a miss is only final on the writer's thread.
class LinkCache {
 public:
  explicit LinkCache(std::size_t max_bytes);
  ~LinkCache();

  [[nodiscard]] Epochs& epochs() { return epochs_; }
  [[nodiscard]] const CacheEntry* find(DomainId domain, std::string_view key) const;

  /// Replaces the entry with the same key, if there is one.
  void insert(CacheEntry::Owner entry);
  void erase(DomainId domain, std::string_view key);
  void clear();
  /// Frees what was removed and is no longer being read.
  void reclaim();

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const;

 private:
  /// An open-addressed table. A slot holds an entry's address, under the top bits of its hash.
  using Table = std::vector<std::atomic<std::uint64_t>>;

  /// Owns its entries.
  struct Queue {
    CacheEntry* oldest = nullptr;
    CacheEntry* newest = nullptr;
    std::size_t bytes = 0;

    void push(CacheEntry& entry);
    void remove(CacheEntry& entry);
  };

  struct Retired {
    std::uint64_t epoch;
    std::vector<CacheEntry::Owner> entries;
    std::unique_ptr<Table> table;
  };

  [[nodiscard]] std::uint64_t hash_of(DomainId domain, std::string_view key) const;
  [[nodiscard]] std::uint64_t hash_of(const CacheEntry& entry) const {
    return hash_of(entry.domain(), entry.key());
  }
  [[nodiscard]] CacheEntry* probe(DomainId domain, std::string_view key) const;
  void place(Table& table, const CacheEntry& entry) const;
  void resize(std::size_t slots);
  void remove(CacheEntry& entry);
  void evict_one();
  Queue& queue_of(const CacheEntry& entry) { return entry.is_on_trial ? trial_ : main_; }

  Epochs epochs_;
  alignas(cache_line) std::atomic<const Table*> published_{nullptr};
  std::uint64_t seed_;

  alignas(cache_line) std::size_t max_bytes_;
  std::unique_ptr<Table> table_;
  std::size_t size_ = 0;
  Queue trial_;
  Queue main_;
  /// Parts of the hashes of keys that left their trial unused. Such a key gets no second trial.
  std::vector<std::uint16_t> ghosts_;
  std::vector<CacheEntry::Owner> unlinked_;
  std::deque<Retired> retired_;
};

}  // namespace linnet
