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

/// Knows which codes the store cannot have, as of the changes that it was told of. It fills itself from
/// the store in the background. Until then, and past its memory cap, it rules nothing out.
///
/// It belongs to the resolver's thread.
class CodeFilter {
 public:
  CodeFilter(LinkCatalog& store, std::size_t max_bytes, Gate& gate, const Log& log, Metrics& metrics);

  [[nodiscard]] bool rules_out(const LinkKey& key) const;
  [[nodiscard]] bool is_in_use() const { return is_whole_ && filter_; }
  void add(const LinkKey& key);

  /// Forgets everything. `keep_building` then starts again.
  void reset();
  /// Reads on from where an outage stopped it, unless it is whole or reading already.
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

  /// Absent once it has outgrown its cap.
  std::optional<BloomFilter> filter_;
  std::string cursor_;
  std::uint64_t resets_ = 0;
  bool is_reading_ = false;
  bool is_whole_ = false;
};

}  // namespace linnet
