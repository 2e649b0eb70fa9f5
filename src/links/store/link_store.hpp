#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/async/future.hpp"
#include "base/result.hpp"
#include "links/codes/code_format.hpp"
#include "links/codes/stems.hpp"
#include "links/model/audit.hpp"
#include "links/model/feed_position.hpp"
#include "links/model/link.hpp"
#include "links/model/page.hpp"

namespace linnet {

/// The ids from `first` up to, but without, `end`.
struct IdBlock {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

struct NewLink {
  Link link;
  bool has_alias = false;
  /// Answer with the workspace's earliest link that `can_be_reused` for this one, if there is any.
  bool reuse_existing = false;
  /// Otherwise it has the default, and any type would do.
  bool chose_redirect_type = false;
  /// For a caller who may not read what others made.
  bool reuses_only_own = false;
  /// Set within a store whose databases hold the link and its stem apart, once the stem is claimed.
  bool has_claimed_stem = false;
};

/// Whether an earlier link does all that a new one was asked to.
inline bool can_be_reused(const Link& earlier, const NewLink& wanted) {
  const Link& link = wanted.link;
  return earlier.workspace == link.workspace && earlier.domain == link.domain &&
         earlier.target == link.target && earlier.status_at(link.created_at) == LinkStatus::active &&
         earlier.options.behaviour() == link.options && link.options.max_clicks == 0 &&
         (!wanted.reuses_only_own || earlier.creator == link.creator) &&
         (link.lifecycle.expires_at == Lifecycle::never ||
          earlier.lifecycle.expires_at == link.lifecycle.expires_at) &&
         (!wanted.chose_redirect_type || earlier.redirect_type == link.redirect_type) &&
         (!wanted.has_alias || earlier.code == link.code);
}

struct CreateItem {
  /// Where the item stood in its call, and a digest of it. They matter only under an idempotency key.
  std::uint32_t position = 0;
  std::string fingerprint;
  /// Absent for an item that was refused. It is still compared with what its key has recorded.
  std::optional<NewLink> new_link;
};

struct CreateBatch {
  static constexpr std::chrono::hours key_lifetime{24};

  CallerId caller{};
  /// Empty if there is none.
  std::string idempotency_key;
  Instant now;
  std::vector<CreateItem> items;
};

struct Created {
  Link link;
  bool was_reused = false;
  /// The link is as an earlier call with the same idempotency key was told of it.
  bool is_replay = false;
};

enum class LinkOrder : std::uint8_t {
  newest,
  oldest,
  /// From A to Z, whatever the letter case.
  code,
  /// Only the links that have some, most first, and only one page of them.
  earlier_clicks,
};

struct TagCount {
  std::string tag;
  std::uint64_t links = 0;

  bool operator==(const TagCount&) const = default;
};

struct LinkQuery {
  WorkspaceId workspace{};
  /// Looked for in the code, target, title and tags, in any letter case. Like `tag`, empty matches all.
  std::string text;
  std::string tag;
  /// When absent, all but the deleted.
  std::optional<LinkStatus> status;
  std::optional<DomainId> domain;
  Instant now;
  std::string cursor;
  std::size_t limit = 100;
  LinkOrder order = LinkOrder::newest;
  /// If there are any, only these.
  std::vector<LinkId> among;
};

/// A link was created, or changed to this version.
struct Change {
  LinkKey key;
  std::uint32_t version = 0;
};

/// A visit's wish for one of a link's `max_clicks`.
struct ClickRequest {
  static constexpr Seconds receipt_lifetime{30};

  LinkKey key;
  Instant now;
  /// Names one form that one visitor sent. A repeat within its lifetime is granted, and spends nothing. It
  /// may be empty.
  std::string receipt;
};

struct Spending {
  bool is_granted = false;
  /// As it is afterwards.
  Link link;
  bool is_repeat = false;
};

/// The links of a workspace, or those that one caller created, past an id.
struct ErasureQuery {
  std::optional<WorkspaceId> workspace;
  std::optional<CallerId> creator;
  LinkId past{};
};

struct ErasureStep {
  /// Those that were erased before are among them.
  std::vector<Link> links;
  /// Where to go on from. Absent at the end.
  std::optional<LinkId> past;
};

using Links = std::vector<std::optional<Link>>;
using StemHolders = std::vector<std::optional<StemHolder>>;

/// What a page of the feed may lack, because some of a store's databases did not answer.
enum class FeedLack : std::uint8_t { nothing, links, accounts };

struct FeedPage {
  std::vector<Change> changes;
  /// Where to go on from.
  FeedPosition position;
  bool has_more = false;
  /// The feed no longer reaches back to the position asked for: anything may have changed.
  bool has_gap = false;
  /// As AccountStore counts it. Zero in a store that no other node changes.
  std::uint64_t accounts_version = 0;
  FeedLack lacks = FeedLack::nothing;
};

/// Where links are kept. Any thread may call. A write is durable, and in the feed, before it is answered,
/// and a read sees every write that was answered before it was asked. An outage is `unavailable`.
class LinkStore {
 public:
  /// Gives a link's new form, or refuses. It may run more than once, on any thread.
  using Edit = std::function<Result<Link>(Link)>;

  virtual ~LinkStore() = default;

  [[nodiscard]] virtual const CodeScheme& code_scheme() const = 0;

  /// No id is ever leased twice. A database may have been put back to a snapshot while it was stopped, so the
  /// first lease after it starts takes a `rollback_step`.
  virtual Future<Result<IdBlock>> lease_ids(std::uint64_t count) = 0;

  /// Answers each item in order: nothing if its code is taken, its stem is another's or it has no link, and
  /// nothing was recorded for it. If the key has recorded another fingerprint for any item, the whole batch
  /// is refused. A generated code whose shard is down counts as taken.
  virtual Future<Result<std::vector<std::optional<Created>>>> create(CreateBatch batch) = 0;

  /// Answers each key in order, tombstones included.
  virtual Future<Result<Links>> find(std::vector<LinkKey> keys) = 0;
  virtual Future<Result<Links>> find_by_id(std::vector<LinkId> ids) = 0;

  /// Answers each of the stems in order.
  virtual Future<Result<StemHolders>> stem_holders(std::vector<LinkKey> stems) = 0;
  /// Gives each link's stem to that link if nobody holds it, and answers with who does. The links are on the
  /// default domain. A create does this by itself.
  virtual Future<Result<std::vector<StemHolder>>> claim_stems(std::vector<Link> links, Claimant claimant) = 0;

  /// In rising order, tombstones included.
  virtual Future<Result<std::vector<LinkId>>> ids_with_tag(WorkspaceId workspace, std::string tag) = 0;

  /// Of the links that are not deleted, in the order of the tags' bytes.
  virtual Future<Result<std::vector<TagCount>>> tags(WorkspaceId workspace,
                                                     std::optional<DomainId> domain) = 0;

  /// Nothing if there is no such link. No other write comes between the read and the write.
  virtual Future<Result<std::optional<Link>>> edit(LinkKey key, Actor actor, Edit edit) = 0;

  /// Takes one of an active link's `max_clicks`. Nothing if there is no such link.
  virtual Future<Result<std::optional<Spending>>> spend_click(ClickRequest request) = 0;

  /// Leaves only tombstones, here and in the audit log, of some of the links.
  virtual Future<Result<ErasureStep>> erase(ErasureQuery query, Actor actor) = 0;

  /// Compresses some of the links that expired before a time, and says how many. They read as before, except
  /// that a search no longer looks into their targets and titles.
  virtual Future<Result<std::size_t>> archive(Instant expired_before) = 0;

  /// Each create and edit has an entry, made in its own transaction.
  virtual Future<Result<std::vector<AuditEntry>>> audit(AuditQuery query) = 0;

  virtual Future<Result<Page<Link>>> list(LinkQuery query) = 0;

  /// Of every workspace, tombstones included, in order of id.
  virtual Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) = 0;

  /// The key of every link and tombstone, a page at a time, and some maybe twice. The first cursor is empty.
  virtual Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) = 0;

  /// Differs between a store and a copy of it, whose feed has the same positions for other changes.
  virtual Future<Result<std::string>> lineage() = 0;

  virtual Future<Result<FeedPosition>> feed_end() = 0;
  /// `limit` is for each database. One link's changes come in order, except while its slot moves.
  virtual Future<Result<FeedPage>> read_feed(FeedPosition after, std::size_t limit) = 0;
};

}  // namespace linnet
