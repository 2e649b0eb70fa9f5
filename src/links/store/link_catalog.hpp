#pragma once

#include "base/async/future.hpp"
#include "links/model/link_query.hpp"

namespace linnet {

/// Answers questions about many links. Each may take long, and holds up no redirect. Any thread may call. An
/// outage is `unavailable`.
class LinkCatalog {
 public:
  virtual ~LinkCatalog() = default;

  virtual Future<Result<Page<Link>>> list(LinkQuery query) = 0;

  /// Of every workspace, tombstones included, in order of id.
  virtual Future<Result<std::vector<Link>>> links_after(LinkId past, std::size_t limit) = 0;

  /// The key of every link and tombstone, a page at a time, and some maybe twice. The first cursor is empty.
  virtual Future<Result<Page<LinkKey>>> scan_keys(std::string cursor, std::size_t limit) = 0;

  /// In rising order, tombstones included.
  virtual Future<Result<std::vector<LinkId>>> ids_with_tag(WorkspaceId workspace, std::string tag) = 0;

  /// Of the links that are not deleted, in the order of the tags' bytes.
  virtual Future<Result<std::vector<TagCount>>> tags(WorkspaceId workspace,
                                                     std::optional<DomainId> domain) = 0;
};

}  // namespace linnet
