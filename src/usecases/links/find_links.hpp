#pragma once

#include "base/async/future.hpp"
#include "links/links_by_id.hpp"
#include "usecases/call_context.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Reads links through the shared cache, and is as fresh as the store. It is null if there is no such cache.
using FindCopies = std::function<Future<Result<Links>>(std::vector<LinkKey>)>;

/// Finds a caller's links by their names. Another workspace's link is not found, and nor is one on a domain
/// that the caller's key is kept from.
class FindLinks {
 public:
  FindLinks(LinkReader& store, FindCopies find_copies)
      : store_(store), find_copies_(std::move(find_copies)) {}

  /// Answers each name in order.
  Future<Result<std::vector<Result<Link>>>> look_up(const CallContext& call, std::vector<LinkName> names);
  Future<Result<Link>> get(const CallContext& call, LinkName name);
  Future<Result<Link>> get_even_deleted(const CallContext& call, LinkName name);
  /// For ids out of a workspace's clicks or audit entries that the caller has been allowed to see. Of a link
  /// that has moved to another workspace, it gives only the name.
  Future<Result<LinksWithIds>> mentioned(WorkspaceId workspace, std::vector<LinkId> ids);

 private:
  [[nodiscard]] LinkKey key_of(const LinkName& name) const;

  LinkReader& store_;
  FindCopies find_copies_;
};

}  // namespace linnet
