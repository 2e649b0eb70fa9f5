#include "accounts/directory.hpp"

#include "accounts/model/record_json.hpp"
#include "base/text/text.hpp"

namespace linnet {

bool Directory::holds(const StoredRecord& record) {
  return record.kind == Domain::kind || record.kind == HostRule::kind || record.kind == Webhook::kind ||
         (record.kind == Workspace::kind && record.id == static_cast<RecordId>(first_workspace));
}

Result<std::shared_ptr<const Directory>> Directory::build(const Directory* earlier,
                                                          const std::vector<StoredRecord>& changes) {
  const Error damage = unavailable("The link store's accounts are damaged.");
  const auto made =
      earlier == nullptr ? std::make_shared<Directory>() : std::make_shared<Directory>(*earlier);
  const bool changes_rules = std::ranges::count(changes, HostRule::kind, &StoredRecord::kind) > 0;
  Rules rules;
  if (changes_rules) rules.records = made->rules();
  for (const StoredRecord& change : changes) {
    if (holds(change) && !made->apply(change, rules)) return damage;
  }
  for (const auto& [id, rule] : rules.records) rules.lists.add(rule.pattern, rule.blocks);
  if (changes_rules) made->rules_ = std::make_shared<const Rules>(std::move(rules));
  made->default_domain_ = made->domain(default_domain);
  if (made->default_domain_ == nullptr) return damage;
  return std::shared_ptr<const Directory>(made);
}

bool Directory::apply(const StoredRecord& change, Rules& rules) {
  const auto& [kind, id, fields] = change;
  if (fields.empty()) {
    if (kind == HostRule::kind) rules.records.erase(id);
    if (kind == Webhook::kind) webhooks_.erase(id);
    return true;
  }
  const Result<Json> object = Json::parse(fields);
  if (!object) return false;
  if (kind == Domain::kind) put(from_stored<Domain>(id, *object));
  if (kind == HostRule::kind) rules.records[id] = from_stored<HostRule>(id, *object);
  if (kind == Webhook::kind)
    webhooks_[id] = std::make_shared<const Webhook>(from_stored<Webhook>(id, *object));
  if (kind == Workspace::kind) first_workspace_ = from_stored<Workspace>(id, *object);
  return true;
}

void Directory::put(Domain domain) {
  const DomainId id = domain.domain_id();
  if (const Domain* const old = this->domain(id)) {
    served_by_host_.erase(old->host);
    std::erase(domains_by_workspace_[old->workspace], id);
  }
  const auto kept = std::make_shared<const Domain>(std::move(domain));
  domains_[kept->id] = kept;
  domains_by_workspace_[kept->workspace].push_back(id);
  if (id == default_domain) return;
  has_custom_domains_ = true;
  if (!kept->is_removed) served_by_host_[kept->host] = kept.get();
}

const Domain* Directory::domain(DomainId id) const {
  const auto* const found = domains_.find(static_cast<RecordId>(id));
  return found == nullptr ? nullptr : found->get();
}

std::vector<const Domain*> Directory::domains_of(WorkspaceId workspace) const {
  std::vector<const Domain*> domains;
  if (const std::vector<DomainId>* const ids = domains_by_workspace_.find(workspace)) {
    for (const DomainId id : *ids) domains.push_back(domain(id));
  }
  std::ranges::sort(domains, {}, &Domain::id);
  return domains;
}

std::vector<const Domain*> Directory::custom_domains() const {
  std::vector<const Domain*> all;
  served_by_host_.for_each([&](const Domain* one) { all.push_back(one); });
  return all;
}

bool Directory::has_domain_under(std::string_view host) const {
  bool has_one = false;
  domains_.for_each([&](const auto& one) { has_one = has_one || is_under(one->host, host); });
  return has_one;
}

std::vector<const Webhook*> Directory::webhooks() const {
  std::vector<const Webhook*> all;
  webhooks_.for_each([&](const auto& one) { all.push_back(one.get()); });
  std::ranges::sort(all, {}, &Webhook::id);
  return all;
}

}  // namespace linnet
