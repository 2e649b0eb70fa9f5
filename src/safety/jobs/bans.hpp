#pragma once

#include <set>
#include "accounts/accounts.hpp"
#include "links/link_service.hpp"
#include "safety/store/moderation_store.hpp"

namespace linnet {

/// Bans many links at once. No index leads to them, so it reads them all. Any thread may call.
class Bans {
 public:
  Bans(const Accounts& accounts, ModerationStore& store, LinkService& links)
      : accounts_(accounts), store_(store), links_(links) {}

  /// Those that a user made, with any of their keys too, or that one key made. It says how many it banned.
  Future<Result<std::size_t>> ban_links_of(CallerId creator, CallerId by);

  /// Takes one step at banning the links of the rules that ask for it, which the rules block meanwhile. True
  /// if there may be more. For one call at a time.
  Future<Result<bool>> sweep();

 private:
  struct Step {
    std::size_t banned = 0;
    /// Absent at the end.
    std::optional<LinkId> past;
  };

  Future<Result<Step>> ban_some(LinkId past, CallerId by, std::function<bool(const Link&)> is_meant);

  const Accounts& accounts_;
  ModerationStore& store_;
  LinkService& links_;
  std::set<RecordId> swept_rules_;
};

}  // namespace linnet
