#pragma once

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

/// What a resolver has besides its store. Each part may be absent.
struct ResolverPeers {
  LinkCopies copies;
  /// Settles once this node has the accounts of a version, since a new link may be on a new domain.
  std::function<Future<Result<>>(std::uint64_t)> reach_accounts;
};

/// Finds where a code leads: in the memory cache, or else past the Bloom filter in the LinkTiers.
///
/// All of its changing state belongs to a thread of its own. The public functions are for any thread, and
/// their futures must have settled before it is destroyed.
class Resolver {
 public:
  /// Nothing means that no such link existed when the request arrived.
  using Answer = Result<std::optional<Destination>>;

  /// One HTTP thread's way into the cache.
  class Reader {
   public:
    explicit Reader(Resolver& resolver);

    /// Calls `use` with the link's DestinationView, if it is cached. Takes no lock and allocates nothing.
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
    /// Has the CPU fetch all their entries at once, and forgets them.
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

  /// The link of the first key that has one.
  Future<Answer> resolve(std::vector<LinkKey> keys);

  /// Lends its thread as a timer.
  Future<Done> pause(Milliseconds span) { return sleep_on(thread_, span); }

  /// LinkReader::find, through the copies.
  Future<Result<Links>> find(std::vector<LinkKey> keys);

  /// Settles once no older version of the link will be served.
  Future<Done> evict(Change change);

 private:
  /// One read of the store, and all who wait for it.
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
  absl::flat_hash_map<LinkKey, Instant> absent_until_;
  Instant started_at_ = clock_.now();
  /// Some that were resolved lately, so that one which is read again is seldom counted again.
  std::array<LinkId, 4096> young_links_{};
  std::uint64_t feed_gaps_ = 0;
  bool is_polling_ = false;
  std::minstd_rand chance_;
  ThreadPool thread_;
};

}  // namespace linnet
