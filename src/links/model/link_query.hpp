#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "links/model/link.hpp"

namespace linnet {

/// What a list is sorted by. Equals go by age. Texts are compared in lower case.
enum class LinkOrder : std::uint8_t {
  /// By `created_at`, and then by id. A link that a wrong clock dated ahead counts as older than all others,
  /// or it would
  /// head the list until its date came.
  age,
  code,
  title,
  target,
  /// People's clicks of all time, with those from before an import.
  clicks,
  /// The same, with the bots'.
  visits,
};

/// One word of a search. A link has it if its text has any of the spellings, or if it is on the domain.
struct SearchWord {
  /// As `fold_for_search` gives them, and with no zero byte.
  std::vector<std::string> spellings;
  std::optional<DomainId> domain;
};

/// The links that have any of some tags, or all of them, in any letter case.
struct TagChoice {
  std::vector<std::string> tags;
  bool needs_all = false;
};

/// The block lists at one moment. Any thread may call the functions.
struct BlockLists {
  /// Null while there are no lists.
  BlockTest blocks_link;
  /// Nothing if that depends on a destination's path.
  std::function<std::optional<bool>(std::string_view)> blocks_host;
  /// Changes when the lists do.
  std::uint64_t version = 0;
};

/// Which of a workspace's links are meant. A link must meet every part.
struct LinkFilter {
  WorkspaceId workspace{};
  std::vector<SearchWord> words;
  /// These two do nothing while they have no tags.
  TagChoice with_tags;
  TagChoice without_tags;
  /// As `shown_status` gives it. When absent, all but the deleted.
  std::optional<LinkStatus> status;
  /// Where there is no `status`, the deleted too.
  bool takes_deleted = false;
  std::optional<DomainId> domain;
  /// Both are included.
  Instant created_from = Instant::min();
  Instant created_until = Instant::max();
  bool drops_expired = false;
  bool drops_exhausted = false;
  /// If present, only these links.
  std::optional<std::vector<LinkId>> among;
  /// These two are for statuses.
  Instant now;
  BlockLists block_lists;
};

/// Which part of a list is wanted, in which order.
struct PageWanted {
  static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

  LinkOrder order = LinkOrder::age;
  bool is_descending = true;
  /// The page starts after the cursor, or else after so many links.
  std::string cursor;
  std::size_t skip = 0;
  std::size_t limit = 100;
  bool has_total = false;
};

}  // namespace linnet
