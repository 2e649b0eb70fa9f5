// What a store is given to create links, and what it answers.
#pragma once

#include "links/model/link.hpp"

namespace linnet {

/// The ids from `first` up to, but without, `end`.
struct IdBlock {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// A link that is to be stored, unless an earlier one can be reused.
struct NewLink {
  Link link;
  bool has_alias = false;
  /// Answer with the workspace's earliest link that `can_be_reused` for this one, if there is any.
  bool reuse_existing = false;
  /// If the caller did not, the link has the default type, and a link of any type can be reused.
  bool chose_redirect_type = false;
  /// For a caller who may not read what others made.
  bool reuses_only_own = false;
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

/// The items of one call.
struct CreateBatch {
  static constexpr std::chrono::hours key_lifetime{24};

  CallerId caller{};
  /// Empty if there is none.
  std::string idempotency_key;
  Instant now;
  std::vector<CreateItem> items;
};

/// The link that an item was answered with.
struct Created {
  Link link;
  bool was_reused = false;
  /// The link is as an earlier call with the same idempotency key was told of it.
  bool is_replay = false;
};

/// For each item of a batch, in order: its link, or nothing if none was made.
using Outcomes = std::vector<std::optional<Created>>;

}  // namespace linnet
