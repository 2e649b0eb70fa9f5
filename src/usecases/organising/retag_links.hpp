#pragma once

#include <optional>
#include <string>

#include "usecases/clicks/manage_shares.hpp"
#include "usecases/organising/edit_jobs.hpp"

namespace linnet {

/// Renames, merges or removes a tag, by an edit of each of the caller's links that has it, deleted ones
/// included.
class RetagLinks {
 public:
  RetagLinks(const LinkPolicy& policy, ListLinks& lists, EditJobs& jobs, ManageShares& shares)
      : policy_(policy), lists_(lists), jobs_(jobs), shares_(shares) {}

  /// With no other name, the tag goes. Fails as `not_found` if no link has it. Both are UTF-8.
  Future<Result<StartedEdit>> replace(const CallContext& call, std::string tag,
                                      std::optional<std::string> name, Waiting waiting);

 private:
  const LinkPolicy& policy_;
  ListLinks& lists_;
  EditJobs& jobs_;
  ManageShares& shares_;
};

}  // namespace linnet
