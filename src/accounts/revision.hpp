#pragma once

#include "accounts/directory.hpp"
#include "accounts/record_json.hpp"
#include "links/model/audit.hpp"

namespace linnet {

/// Changes to accounts that are made together, each with its audit entry. The directory does not show them.
class Revision {
 public:
  Revision(const Directory& before, const Caller& by, Instant time)
      : directory(before), caller(by), now(time), changes_{before.version() + 1, before.next_id()} {}

  const Directory& directory;
  const Caller caller;
  const Instant now;

  /// With a new id. It is not stored until it is `put`.
  template <class Kind>
  Kind make(WorkspaceId workspace) {
    Kind record;
    static_cast<Record&>(record) = {changes_.next_id++, workspace, now};
    return record;
  }

  /// Every node holds every record, so no workspace may make them without end.
  template <class Kind>
  Result<> require_room(std::size_t most) const {
    if (directory.owned_by<Kind>(caller.workspace).size() < most) return Done{};
    return invalid("A workspace can have {} {}s. Remove one first.", most, Kind::kind);
  }

  /// For something that befell a link outside the link store.
  void note(std::string action, const LinkRef& link) {
    entries_.push_back({0, link.workspace, {caller.id, now}, std::move(action), link.id});
  }

  template <class Kind>
  void put(const Kind& record) {
    const Kind* const old = directory.find<Kind>(record.id);
    change(record, old == nullptr ? "" : to_stored(*old), to_stored(record));
  }

  template <class Kind>
  void remove(const Kind& record) {
    change(record, to_stored(record), "");
  }
  template <class Kind>
  void remove_all(const std::vector<const Kind*>& records) {
    for (const Kind* const record : records) remove(*record);
  }

  [[nodiscard]] bool empty() const { return changes_.records.empty() && entries_.empty(); }
  [[nodiscard]] const StoredAccounts& changes() const { return changes_; }
  [[nodiscard]] const std::vector<AuditEntry>& entries() const { return entries_; }

 private:
  template <class Kind>
  void change(const Kind& record, const std::string& before, std::string after) {
    if (before == after) return;
    std::string_view verb = before.empty() ? "created" : "updated";
    if (after.empty()) verb = "deleted";
    // Signing in changes nothing that anybody has to answer for.
    if (Kind::kind != Session::kind) {
      entries_.push_back(
          {0, record.workspace, {caller.id, now}, fmt::format("{}.{}", Kind::kind, verb), {}, record.id});
      entries_.back().set_changes(before, after, {Kind::hidden.begin(), Kind::hidden.end()});
    }
    changes_.records.push_back({std::string(Kind::kind), record.id, std::move(after)});
  }

  StoredAccounts changes_;
  std::vector<AuditEntry> entries_;
};

}  // namespace linnet
