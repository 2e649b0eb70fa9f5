#pragma once

#include <cstdint>
#include <vector>

namespace linnet {

/// A Bloom filter: a compact set of hashes that never misses one that was added, and wrongly claims under 1%
/// of the others.
///
/// It grows by adding layers, each larger and stricter than the last. For one thread.
class BloomFilter {
 public:
  explicit BloomFilter(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  /// Returns false, with nothing added, if the filter would have to grow past `max_bytes`.
  [[nodiscard]] bool add(std::uint64_t hash);
  [[nodiscard]] bool may_contain(std::uint64_t hash) const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Layer {
    std::vector<bool> bits;
    unsigned probes;
    std::size_t room;

    [[nodiscard]] std::size_t bit(std::uint64_t hash, unsigned probe) const;
    [[nodiscard]] bool has(std::uint64_t hash) const;
  };

  bool grow();

  std::size_t max_bytes_;
  std::size_t bytes_ = 0;
  std::vector<Layer> layers_;
};

}  // namespace linnet
