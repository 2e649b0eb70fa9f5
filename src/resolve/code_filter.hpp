#pragma once

#include <optional>

#include "base/async/future.hpp"
#include "base/async/gate.hpp"
#include "base/observe/log.hpp"
#include "base/observe/metrics.hpp"
#include "links/codes/code.hpp"
#include "resolve/bloom_filter.hpp"

namespace linnet {

class LinkCatalog;

/// A Bloom filter of every code in the store, which answers for most unknown codes without a read. It fills
/// itself by scanning the store in the background, and learns of new codes through `add`. Until the scan
/// ends, and past its memory cap, it rules nothing out.
///
/// Only the resolver's thread may use it.
class CodeFilter {
 public:
  CodeFilter(LinkCatalog& store, std::size_t max_bytes, Gate& gate, const Log& log, Metrics& metrics);

  [[nodiscard]] bool rules_out(const LinkKey& key) const;
  [[nodiscard]] bool is_in_use() const { return is_whole_ && filter_; }
  void add(const LinkKey& key);

  /// Forgets everything. `keep_building` then starts again.
  void reset();
  /// Goes on with the scan from where it stopped. Does nothing if the scan is complete or already running.
  Future<Done> keep_building();

 private:
  [[nodiscard]] std::uint64_t hash_of(const LinkKey& key) const;

  LinkCatalog& store_;
  std::size_t max_bytes_;
  Gate& gate_;
  const Log& log_;
  Meter& ready_meter_;
  Meter& bytes_meter_;
  std::uint64_t seed_;

  /// Absent if the filter is turned off, or has outgrown its cap.
  std::optional<BloomFilter> filter_;
  std::string cursor_;
  /// Lets the scan discard a page that it asked for before a reset.
  std::uint64_t resets_ = 0;
  bool is_reading_ = false;
  bool is_whole_ = false;
};

}  // namespace linnet
