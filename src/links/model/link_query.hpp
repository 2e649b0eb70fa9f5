#pragma once

#include "links/model/link.hpp"
#include "links/model/page.hpp"

namespace linnet {

enum class LinkOrder : std::uint8_t {
  /// These two go by `created_at`, and then by id.
  newest,
  oldest,
  /// From A to Z, whatever the letter case.
  code,
  /// By the clicks that links had before their import, most first. It leaves out the links with none, and has
  /// only one page.
  earlier_clicks,
};

struct TagCount {
  std::string tag;
  std::uint64_t links = 0;

  bool operator==(const TagCount&) const = default;
};

/// Which of a workspace's links to list, and how.
struct LinkQuery {
  WorkspaceId workspace{};
  /// Looked for in the code, target, title and tags, in any letter case. Like `tag`, empty matches all.
  std::string text;
  std::string tag;
  /// When absent, all but the deleted.
  std::optional<LinkStatus> status;
  std::optional<DomainId> domain;
  /// For statuses, and to tell links that a wrong clock dated ahead. Without it, every date is believed.
  Instant now;
  std::string cursor;
  std::size_t limit = 100;
  LinkOrder order = LinkOrder::newest;
  /// If there are any ids here, only their links.
  std::vector<LinkId> among;
  /// For `status`, which goes by `shown_status`.
  BlockTest is_blocked;
};

}  // namespace linnet
