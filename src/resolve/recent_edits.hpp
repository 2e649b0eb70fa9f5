#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>

#include "links/model/change.hpp"
#include "links/model/link.hpp"

namespace linnet {

/// Tells whether a link from a lagging copy (Redis or a replica) is older than an edit that this node has
/// heard of. It remembers a bounded number of edits, and trusts no copy that lags by more. For one thread.
class RecentEdits {
 public:
  explicit RecentEdits(FeedPosition start, std::size_t most = 100'000)
      : most_(most), known_since_(std::move(start)) {}

  /// Remembers an edit that is at `position` in the feed, or before it. A create is ignored, since no copy
  /// can have an older version.
  void add(const Change& change, const FeedPosition& position) {
    if (change.version <= 1) return;
    const std::size_t hash = hash_(change.key);
    std::uint32_t& least = least_versions_[hash];
    least = std::max(least, change.version);
    edits_.push_back({hash, change.version, position});
    if (edits_.size() <= most_) return;

    const Edit oldest = std::move(edits_.front());
    edits_.pop_front();
    known_since_.reach(oldest.position);
    if (least_versions_[oldest.hash] <= oldest.version) least_versions_.erase(oldest.hash);
  }

  /// Forgets all edits after a gap in the feed. Only copies that have reached `position` are trusted from
  /// then on.
  void restart(const FeedPosition& position) { *this = RecentEdits(position, most_); }

  /// Whether `version` of a link may be used, when it comes from a copy at the feed position `copy`.
  [[nodiscard]] bool allows(const LinkKey& key, std::uint32_t version, const FeedPosition& copy) const {
    const auto least = least_versions_.find(hash_(key));
    return copy.covers(known_since_) && (least == least_versions_.end() || version >= least->second);
  }

 private:
  struct Edit {
    std::size_t hash;
    std::uint32_t version;
    FeedPosition position;
  };

  absl::Hash<LinkKey> hash_;
  std::size_t most_;
  FeedPosition known_since_;
  /// The newest version that each edited key is known to have, by the key's hash. A collision costs only a
  /// read of the store.
  absl::flat_hash_map<std::size_t, std::uint32_t> least_versions_;
  std::deque<Edit> edits_;
};

}  // namespace linnet
