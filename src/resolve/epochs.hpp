#pragma once

// Epoch-based reclamation, which lets threads read the LinkCache without a lock.
//
// An epoch here is a value of one counter, and has nothing to do with a store's epoch. A reader pins the
// current epoch before it follows any pointer, and unpins when it is done. The writer first unlinks memory,
// so that no new reader can reach it, and then calls `advance`, which returns the memory's epoch. Only a
// reader that pinned that epoch or an earlier one can still hold the memory, so it can be freed once
// `oldest_in_use` is higher.

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

#include "base/observe/metrics.hpp"

namespace linnet {

/// Tells one writer when memory that it has unlinked is out of every reader's hands.
///
/// A reader writes only to its own cache line, so readers never slow each other. The pointers that readers
/// follow must be loaded and stored with sequential consistency.
class Epochs {
  static constexpr std::uint64_t idle = UINT64_MAX;

 public:
  /// One reading thread's pinned epoch. Only that thread may pin it.
  class alignas(cache_line) Reader {
    friend Epochs;
    std::atomic<std::uint64_t> entered_{idle};
  };

  struct Unpin {
    void operator()(Reader* reader) const { reader->entered_.store(idle, std::memory_order_release); }
  };
  using Pin = std::unique_ptr<Reader, Unpin>;

  /// Any thread may call. The reader lives as long as this object.
  Reader& add_reader();

  /// Whatever the reader reaches stays valid while the pin lives. A reader holds one pin at a time.
  [[nodiscard]] Pin pin(Reader& reader) const {
    reader.entered_.store(current_.load());
    return Pin(&reader);
  }

  /// Starts a new epoch, and returns the one that ended. The writer calls this after it unlinks memory, and
  /// keeps the result with that memory.
  std::uint64_t advance() { return current_.fetch_add(1); }
  /// The lowest epoch that any reader has pinned. Memory that was unlinked in a lower epoch can be freed.
  [[nodiscard]] std::uint64_t oldest_in_use() const;

 private:
  alignas(cache_line) std::atomic<std::uint64_t> current_{0};
  alignas(cache_line) mutable std::mutex mutex_;
  std::deque<Reader> readers_;
};

}  // namespace linnet
