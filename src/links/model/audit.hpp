#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/system/clock.hpp"
#include "links/model/ids.hpp"

namespace linnet {

/// Who made a change, and when.
struct Actor {
  CallerId id{};
  Instant at;
};

struct AuditEntry {
  /// Given by the store, in the order that entries were made.
  std::uint64_t id = 0;
  WorkspaceId workspace{};
  Actor actor;
  /// What kind of thing, and what befell it, as in "link.updated".
  std::string action;
  /// What it befell: a link, or else an account's record.
  LinkId link{};
  std::uint64_t record = 0;
  /// JSON objects of the fields that changed, or empty.
  std::string before;
  std::string after;

  /// Takes two JSON objects, either of which may be empty text. Of a `hidden` field it keeps only that it
  /// changed.
  void set_changes(std::string_view old_record, std::string_view new_record,
                   const std::vector<std::string_view>& hidden);
};

struct AuditQuery {
  WorkspaceId workspace{};
  /// Zero for all of the workspace's entries.
  LinkId link{};
  /// Entries past this id, in the order asked for. Zero starts at the start.
  std::uint64_t past = 0;
  std::size_t limit = 100;
  bool is_oldest_first = false;
};

}  // namespace linnet
