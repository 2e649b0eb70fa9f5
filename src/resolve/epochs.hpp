#pragma once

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
  /// Belongs to one reading thread.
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

  /// The writer calls this after it unlinks something, and keeps the result with it.
  std::uint64_t advance() { return current_.fetch_add(1); }
  /// What was unlinked in an epoch below this one can be freed.
  [[nodiscard]] std::uint64_t oldest_in_use() const;

 private:
  alignas(cache_line) std::atomic<std::uint64_t> current_{0};
  alignas(cache_line) mutable std::mutex mutex_;
  std::deque<Reader> readers_;
};

}  // namespace linnet
