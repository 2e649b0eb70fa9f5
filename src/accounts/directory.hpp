#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <memory>
#include <tuple>

#include "accounts/stored_accounts.hpp"
#include "links/targets/host_lists.hpp"

namespace linnet {

/// All accounts at one moment. They are few beside links, so every node holds them in memory, and no request
/// waits for the store to learn who it is from or which domain it is for. It never changes, and any thread
/// may use it. Each pointer that it gives is null if there is no such record.
class Directory {
 public:
  /// Of `earlier` with these changes. Fails if a record is damaged.
  static Result<std::shared_ptr<const Directory>> build(const Directory* earlier,
                                                        const StoredAccounts& changes);

  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] RecordId next_id() const { return next_id_; }

  template <class Kind, class Id>
  [[nodiscard]] const Kind* find(Id id) const {
    const auto found = table<Kind>().find(static_cast<RecordId>(id));
    return found == table<Kind>().end() ? nullptr : found->second.get();
  }

  /// Oldest first.
  template <class Kind, class IsWanted>
  [[nodiscard]] std::vector<const Kind*> select(const IsWanted& is_wanted) const {
    std::vector<const Kind*> records;
    for (const auto& [id, record] : table<Kind>()) {
      if (is_wanted(*record)) records.push_back(record.get());
    }
    return records;
  }
  template <class Kind>
  [[nodiscard]] std::vector<const Kind*> owned_by(WorkspaceId workspace) const {
    return select<Kind>([&](const Kind& record) { return record.workspace == workspace; });
  }

  /// A workspace by its name, a user by their email, a domain by its host, a rule by its pattern, and
  /// anything else by its token's hash.
  template <class Kind>
  [[nodiscard]] const Kind* named(std::string_view name) const {
    const auto& ids = std::get<Table<Kind>>(tables_).ids_by_name;
    const auto found = ids.find(name);
    return found == ids.end() ? nullptr : find<Kind>(found->second);
  }

  [[nodiscard]] const User* user_with_subject(std::string_view subject) const;
  /// Oldest first.
  [[nodiscard]] std::vector<const Membership*> memberships_of(RecordId user) const;
  [[nodiscard]] const Membership* membership(RecordId user, WorkspaceId workspace) const;

  [[nodiscard]] bool has_custom_domains() const { return table<Domain>().size() > 1; }
  /// One that is being served. The host is in lower case, with no port or final dot.
  [[nodiscard]] const Domain* custom_domain(std::string_view host) const {
    const auto* const domain = named<Domain>(host);
    return domain != nullptr && !domain->is_removed ? domain : nullptr;
  }
  /// The one whose links a host serves: its own, or else the one that it is with "www." in front, unless it
  /// is the base URL's.
  [[nodiscard]] const Domain* domain_serving(std::string_view host, std::string_view base_host) const {
    constexpr std::string_view www = "www.";
    const Domain* const own = custom_domain(host);
    return own == nullptr && host.starts_with(www) && host != base_host
               ? custom_domain(host.substr(www.size()))
               : own;
  }
  [[nodiscard]] const Domain& the_default_domain() const { return *default_domain_; }

  [[nodiscard]] const HostLists& host_lists() const { return host_lists_; }
  /// Such a caller has no limit on creates, and its links are live at once.
  [[nodiscard]] bool trusts(const Caller& caller) const;

 private:
  /// Directories share the records that they have in common.
  template <class Kind>
  struct Table {
    std::map<RecordId, std::shared_ptr<const Kind>> records;
    absl::flat_hash_map<std::string_view, RecordId> ids_by_name;
  };

  template <class Kind>
  [[nodiscard]] const std::map<RecordId, std::shared_ptr<const Kind>>& table() const {
    return std::get<Table<Kind>>(tables_).records;
  }

  template <class Kind>
  static bool apply(Table<Kind>& table, const StoredAccounts& changes);

  std::uint64_t version_ = 0;
  RecordId next_id_ = 0;
  std::tuple<Table<Workspace>, Table<User>, Table<Membership>, Table<ApiKey>, Table<Session>,
             Table<Invitation>, Table<Domain>, Table<Claim>, Table<Webhook>, Table<HostRule>>
      tables_;
  absl::flat_hash_map<std::string_view, const User*> users_by_subject_;
  absl::flat_hash_map<RecordId, std::vector<const Membership*>> memberships_by_user_;
  HostLists host_lists_;
  const Domain* default_domain_ = nullptr;
};

}  // namespace linnet
