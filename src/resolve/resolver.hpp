#pragma once

// Turns a code into its destination. HTTP threads read the memory cache through a Reader. On a miss they call
// `resolve`, which moves to the resolver's thread, the only one that changes the cache. That thread also
// follows the change feed, the store's numbered list of changes to links, and evicts what has changed.
//
// No false 404. The Bloom filter, a negative entry (a remembered "no such link") or a read under way may each
// be older than a link that another node has just created. So before it says "unknown", `resolve` waits for a
// read of the feed that began after the request did, and looks again. If the feed cannot be read, it asks the
// replicas and the store directly.
//
// No stale fill. A change may arrive while a link is being read, when the cache has nothing to evict, and the
// read may then bring back the old version. So a change raises `least_version` of the Load under way, and a
// result below that version is read again. So is any result that overlapped a gap in the feed.

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <random>
#include <vector>

#include "base/async/gate.hpp"
#include "base/async/thread_pool.hpp"
#include "base/system/clock.hpp"
#include "resolve/cache_options.hpp"
#include "resolve/code_filter.hpp"
#include "resolve/feed_follower.hpp"
#include "resolve/link_cache.hpp"
#include "resolve/link_tiers.hpp"

namespace linnet {

/// The roles of the store that a resolver reads.
struct ResolverStore {
  LinkReader& reader;
  /// For the keys that fill the Bloom filter.
  LinkCatalog& catalog;
  ChangeFeed& feed;
};

/// What a resolver uses besides its store. Each part may be absent.
struct ResolverPeers {
  LinkCopies copies;
  /// Settles once this node has loaded the given version of the accounts. The feed waits for that, since a
  /// new link may be on a new domain.
  std::function<Future<Result<>>(std::uint64_t)> reach_accounts;
};

/// Finds where a code leads: in the memory cache, or else past the Bloom filter in the LinkTiers.
///
/// All of its changing state belongs to a thread of its own. The public functions are for any thread, and
/// their futures must have settled before it is destroyed.
class Resolver {
 public:
  /// A link's destination, or nothing if no such link existed when the request arrived.
  using Answer = Result<std::optional<Destination>>;

  /// One HTTP thread's lock-free access to the cache. Only that thread may use it, and the resolver must
  /// outlive it.
  class Reader {
   public:
    explicit Reader(Resolver& resolver);

    /// Calls `use` with the link's DestinationView, which is valid only during that call. Returns false if
    /// the link is not cached. Takes no lock, and allocates nothing unless it starts a refresh.
    template <class Use>
    bool with_cached(DomainId domain, std::string_view key, Instant now, const Use& use) {
      const Epochs::Pin pin = resolver_.cache_.epochs().pin(reader_);
      const CacheEntry* const entry = resolver_.cache_.find(domain, key);
      if (entry == nullptr) return false;
      resolver_.note_hit(*entry, now, hits_);
      use(entry->destination());
      return true;
    }

    /// Notes a key that is likely to be asked for soon.
    void expect(DomainId domain, std::string_view key) {
      expected_.push_back(resolver_.cache_.hash_of(domain, key));
    }
    /// Prefetches the entries of all keys given to `expect` into the CPU's cache, and forgets the keys.
    void fetch_expected();

   private:
    Resolver& resolver_;
    Epochs::Reader& reader_;
    Meter& hits_;
    std::vector<std::uint64_t> expected_;
  };

  /// `position` is the feed's end, read before this call.
  Resolver(const ResolverStore& store, const FeedPosition& position, const CacheOptions& options,
           const Clock& clock, const Log& log, Metrics& metrics, ResolverPeers peers = {});
  ~Resolver();

  /// Tries the keys in order, and answers with the destination of the first that has a link.
  Future<Answer> resolve(std::vector<LinkKey> keys);

  /// Settles once this node has heard of every change that was made before the call.
  Future<Result<>> catch_up();

  /// A future that becomes ready after `span`, with the resolver's thread as the timer.
  Future<Done> pause(Milliseconds span) { return sleep_on(thread_, span); }

  /// Finds whole links for the API, as LinkReader::find does, but from Redis or a replica where those are
  /// current.
  Future<Result<Links>> find(std::vector<LinkKey> keys);

  /// Applies a change that this node made. Settles once this node will serve no older version of the link.
  Future<Done> evict(Change change);

 private:
  /// A read of one key that is under way, and the requests that wait for it.
  struct Load {
    std::vector<Promise<Answer>> waiting;
    /// A result below this version was overtaken by a change, and is read again.
    std::uint32_t least_version = 0;
  };

  void note_hit(const CacheEntry& entry, Instant now, Meter& hits) {
    hits.add();
    entry.note_hit();
    if (entry.claim_refresh(now)) refresh({entry.domain(), std::string(entry.key())}).detach();
  }

  Future<Answer> first_known(const std::vector<LinkKey>& keys);
  Future<Answer> find_without_feed(const std::vector<LinkKey>& keys);
  [[nodiscard]] bool is_known_absent(const LinkKey& key);
  Future<Answer> load(const LinkKey& key);
  Future<Done> load_for_all(LinkKey key);
  Future<Answer> read_and_remember(const LinkKey& key);
  Future<Done> refresh(LinkKey key);
  std::optional<Destination> remember(const LinkKey& key, const std::optional<Link>& link);
  void note_first_visit(const Link& link, Instant now);
  Future<Result<>> apply(const FeedPage& page);
  void apply(const Change& change);
  void tick();

  LinkReader& store_;
  ResolverPeers peers_;
  CacheOptions options_;
  const Clock& clock_;
  Metrics& metrics_;
  Meter& hits_;
  Meter& filter_hits_;
  Meter& negative_hits_;
  Meter& store_failures_;
  Meter& false_positives_;
  Histogram& first_visits_;
  Meter& cached_links_;
  Meter& cached_bytes_;

  Gate gate_;
  LinkCache cache_;
  CodeFilter filter_;
  LinkTiers tiers_;
  FeedFollower feed_;
  absl::flat_hash_map<LinkKey, Load> loads_;
  /// The negative entries: keys that had no link, each with the time until which that is believed.
  absl::flat_hash_map<LinkKey, Instant> absent_until_;
  Instant started_at_ = clock_.now();
  /// The ids of new links that were resolved lately, so that `first_visits_` seldom counts a link twice.
  std::array<LinkId, 4096> young_links_{};
  std::uint64_t feed_gaps_ = 0;
  bool is_polling_ = false;
  std::minstd_rand chance_;
  ThreadPool thread_;
};

}  // namespace linnet
