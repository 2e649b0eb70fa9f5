#pragma once

#include "usecases/links/create_links.hpp"
#include "usecases/links/find_links.hpp"

namespace linnet {

/// Creates a link like another, with all the checks of a create.
class DuplicateLink {
 public:
  DuplicateLink(FindLinks& links, CreateLinks& creating) : links_(links), creating_(creating) {}

  /// The order has one item, with what is to differ from the original.
  Future<Result<CreateAnswers>> duplicate(const CallContext& call, LinkName original, CreateOrder order);

 private:
  FindLinks& links_;
  CreateLinks& creating_;
};

}  // namespace linnet
