#pragma once

// The read path below the memory cache: Redis, then the replicas, then the store.
//
// Redis and the replicas are "copies", which may lag. Each answers with the position in the change feed that
// it has reached, and RecentEdits refuses a link that is older than an edit that this node has heard of. "No
// such link" is believed only from the store, or from a replica that has reached this node's own position.
// Links that Redis lacked are written to it once they are found.

#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "base/observe/metrics.hpp"
#include "links/link_copies.hpp"
#include "resolve/recent_edits.hpp"
#include "resolve/replica_lag.hpp"

namespace linnet {

class LinkReader;

/// The copies of the link store that spare it reads. They must outlive the resolver.
struct LinkCopies {
  /// The shared cache, which is Redis. Null if there is none.
  SharedCache* shared = nullptr;
  std::vector<Replica*> replicas;
};

/// A new meter for the look-ups that `layer` answers, such as "memory" or "store".
Meter& lookup_meter(Metrics& metrics, std::string_view layer);

/// Reads links from the shared cache, else from a replica, else from the store. A copy that is slow, down or
/// behind is passed over.
///
/// It belongs to the resolver's thread.
class LinkTiers {
 public:
  /// Who a look-up is for, which decides what a copy may answer.
  enum class Reader : std::uint8_t {
    visitor,
    /// An API call. A link with a click limit is read from the store, since a copy may be behind on the
    /// clicks spent, which only the API shows.
    api,
    /// A visitor for whom the feed could not be read. Only the store can then say that there is no such link.
    without_feed,
  };

  LinkTiers(LinkReader& store, const LinkCopies& copies, const FeedPosition& position, ThreadPool& thread,
            Gate& gate, Metrics& metrics);

  /// Finds the link of each key, in order. No link is older than the changes that this node has heard of.
  Future<Result<Links>> find(std::vector<LinkKey> keys, Reader reader);

  void apply(const FeedPage& page);
  /// Notes a change that this node made, and that the feed has yet to bring.
  void apply(const Change& change);
  void measure_replicas();

 private:
  struct Tier {
    LinkCopy* copy;
    /// How long a look-up waits for the copy before it tries the next tier.
    Milliseconds patience;
    Meter* answers;
    /// Reads that outlasted `patience` and have not ended. While there are any, the tier is skipped.
    std::size_t overdue = 0;
  };

  /// The state of one `find`, as it goes from tier to tier.
  struct Search {
    std::vector<LinkKey> keys;
    Reader reader;
    Links links;
    /// The indexes in `keys` of those that have no answer yet.
    std::vector<std::size_t> open;
    /// Whether a replica was passed over for being slow.
    bool was_hasty = false;

    [[nodiscard]] std::vector<LinkKey> open_keys() const;
  };

  /// A copy's answer, or nothing if it did not come within the tier's patience.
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
