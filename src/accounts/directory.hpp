#pragma once

#include <map>
#include <memory>

#include "accounts/model/stored_accounts.hpp"
#include "accounts/shared_map.hpp"
#include "links/targets/host_lists.hpp"

namespace linnet {

/// The records that every node holds in memory, since redirects and clicks need them and must not wait for
/// the store: domains, host rules, webhooks and the first workspace. It never changes, and any thread may use
/// it. Each pointer that it gives is null if there is no such record.
class Directory {
 public:
  static bool holds(const StoredRecord& record);

  /// Of `earlier`, which may be null, with these changes. Fails if a record is damaged.
  static Result<std::shared_ptr<const Directory>> build(const Directory* earlier,
                                                        const std::vector<StoredRecord>& changes);

  [[nodiscard]] const Workspace& the_first_workspace() const { return first_workspace_; }

  [[nodiscard]] const Domain& the_default_domain() const { return *default_domain_; }
  [[nodiscard]] bool has_custom_domains() const { return has_custom_domains_; }
  /// Removed ones too.
  [[nodiscard]] const Domain* domain(DomainId id) const;
  /// Oldest first, and removed ones too.
  [[nodiscard]] std::vector<const Domain*> domains_of(WorkspaceId workspace) const;
  /// Of all workspaces, in no order.
  [[nodiscard]] std::vector<const Domain*> custom_domains() const;
  /// Whether any domain is this host or lies below it. It looks at every one.
  [[nodiscard]] bool has_domain_under(std::string_view host) const;

  /// One that is being served. The host is in lower case, with no port or final dot.
  [[nodiscard]] const Domain* custom_domain(std::string_view host) const {
    const Domain* const* const found = served_by_host_.find(host);
    return found == nullptr ? nullptr : *found;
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

  /// Oldest first.
  [[nodiscard]] const std::map<RecordId, HostRule>& rules() const { return rules_->records; }
  [[nodiscard]] const HostLists& host_lists() const { return rules_->lists; }

  [[nodiscard]] bool has_webhook(RecordId id) const { return webhooks_.find(id) != nullptr; }
  /// Oldest first.
  [[nodiscard]] std::vector<const Webhook*> webhooks() const;

 private:
  struct Rules {
    std::map<RecordId, HostRule> records;
    HostLists lists;
  };

  /// False if the record is damaged.
  bool apply(const StoredRecord& change, Rules& rules);
  void put(Domain domain);

  Workspace first_workspace_;
  /// A domain's record is never removed, and its host never changes.
  SharedMap<RecordId, std::shared_ptr<const Domain>> domains_;
  SharedMap<std::string_view, const Domain*> served_by_host_;
  SharedMap<WorkspaceId, std::vector<DomainId>> domains_by_workspace_;
  const Domain* default_domain_ = nullptr;
  bool has_custom_domains_ = false;
  std::shared_ptr<const Rules> rules_ = std::make_shared<const Rules>();
  SharedMap<RecordId, std::shared_ptr<const Webhook>> webhooks_;
};

}  // namespace linnet
