#pragma once

#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "base/observe/metrics.hpp"
#include "links/link_copies.hpp"
#include "resolve/recent_edits.hpp"
#include "resolve/replica_lag.hpp"

namespace linnet {

class LinkReader;

/// The copies that spare the store its reads. They must outlive the resolver.
struct LinkCopies {
  /// May be null.
  SharedCache* shared = nullptr;
  std::vector<Replica*> replicas;
};

Meter& lookup_meter(Metrics& metrics, std::string_view layer);

/// Reads links from the shared cache, else from a replica, else from the store. A copy that is slow, down or
/// behind is passed over.
///
/// It belongs to the resolver's thread.
class LinkTiers {
 public:
  enum class Reader : std::uint8_t {
    visitor,
    /// A copy may be behind on the clicks that a link has spent, which only the API shows.
    api,
    /// A visitor for whom the feed could not be read. Only the store can then say that there is no such link.
    without_feed,
  };

  LinkTiers(LinkReader& store, const LinkCopies& copies, const FeedPosition& position, ThreadPool& thread,
            Gate& gate, Metrics& metrics);

  /// Each link is as new as the changes that this node has heard of.
  Future<Result<Links>> find(std::vector<LinkKey> keys, Reader reader);

  void apply(const FeedPage& page);
  /// For a change that this node made, and that the feed has yet to bring.
  void apply(const Change& change);
  void measure_replicas();

 private:
  struct Tier {
    LinkCopy* copy;
    Milliseconds patience;
    Meter* answers;
    /// Reads that outlasted the patience, and have not ended.
    std::size_t overdue = 0;
  };

  /// One look-up, on its way down.
  struct Search {
    std::vector<LinkKey> keys;
    Reader reader;
    Links links;
    /// The places of the keys that have no answer yet.
    std::vector<std::size_t> open;
    /// Whether a replica was passed over for being slow.
    bool was_hasty = false;

    [[nodiscard]] std::vector<LinkKey> open_keys() const;
  };

  /// Absent if the copy was slow.
  using PromptAnswer = std::optional<Result<CopiedLinks>>;

  Future<Result<Links>> find_through_copies(Search search);
  Future<Done> try_tier(Tier& tier, Search& search);
  Future<Done> wait_for_replicas(Search& search);
  void take(const Tier& tier, CopiedLinks copied, const FeedPosition& known, Search& search);
  Future<PromptAnswer> ask_patiently(Tier& tier, std::vector<LinkKey> keys);

  LinkReader& store_;
  SharedCache* shared_cache_;
  ThreadPool& thread_;
  Gate& gate_;
  Meter& store_answers_;
  Meter& stale_answers_;
  std::optional<Tier> shared_;
  std::vector<Tier> replicas_;
  std::deque<ReplicaLag> lags_;
  std::size_t turn_ = 0;
  FeedPosition position_;
  RecentEdits edits_;
};

}  // namespace linnet
