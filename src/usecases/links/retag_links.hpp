#pragma once

#include "base/async/future.hpp"
#include "usecases/call_context.hpp"
#include "usecases/links/edit_links.hpp"
#include "usecases/links/list_links.hpp"
#include "usecases/store_roles.hpp"

namespace linnet {

/// Renames or removes a tag, by an edit of each of the caller's links that has it.
class RetagLinks {
 public:
  RetagLinks(ListLinks& lists, EditLinks& edits) : lists_(lists), edits_(edits) {}

  /// Fails as `not_found` if no link has the tag, and as a `conflict` if some link has the new name.
  Future<Result<>> rename(const CallContext& call, std::string tag, std::string name);
  Future<Result<>> remove(const CallContext& call, const std::string& tag) {
    return replace(call, normalise_tag(tag), std::nullopt);
  }

 private:
  /// With no other name, the tag goes.
  Future<Result<>> replace(const CallContext& call, std::string tag, std::optional<std::string> other);

  ListLinks& lists_;
  EditLinks& edits_;
};

}  // namespace linnet
