#pragma once

#include <optional>

#include "base/async/future.hpp"
#include "links/model/link.hpp"
#include "links/model/page.hpp"

namespace linnet {

/// A link's place among its workspace's, by age.
struct AgePlace {
  Instant created_at;
  LinkId id{};

  static AgePlace of(const Link& link) { return {link.created_at, link.id}; }
  auto operator<=>(const AgePlace&) const = default;
};

struct AgeQuery {
  WorkspaceId workspace{};
  /// It is not included.
  AgePlace past;
  bool is_descending = false;
  std::size_t limit = 0;
};

/// An entry of a workspace's audit log. It has more than the id, which a store that went back in time gives
/// out again.
struct AuditMark {
  std::uint64_t id = 0;
  Instant at;
  LinkId link{};

  bool operator==(const AuditMark&) const = default;
};

struct LinkChanges {
  /// Those that were created, changed, or moved in or out. Some may be told of twice.
  std::vector<LinkId> links;
  /// Where to go on from.
  AuditMark mark;
  bool has_more = false;
  /// A link was erased, or the store no longer has the mark that was given. Whatever was copied from it must
  /// go.
  bool voids_copies = false;
};

/// Answers questions about many links. Each may take long, and holds up no redirect. Any thread may call. An
/// outage is `unavailable`.
class LinkCatalog {
 public:
  virtual ~LinkCatalog() = default;

  /// A workspace's rows in order, with its tombstones and those of extra aliases.
  virtual Future<Result<std::vector<Link>>> by_age(AgeQuery query) = 0;
  /// Once `has_more` is false, the answers have told of every write that was answered before the last call.
  /// With no mark, it gives only the newest one.
  virtual Future<Result<LinkChanges>> changes_in(WorkspaceId workspace, std::optional<AuditMark> after) = 0;

  /// Of every workspace, tombstones included, in order of id.
  virtual Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) = 0;

  /// The key of every link and tombstone, a page at a time, and some maybe twice. The first cursor is empty.
  virtual Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) = 0;
};

}  // namespace linnet
