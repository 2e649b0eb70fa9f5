#include "accounts/directory.hpp"

#include "accounts/record_json.hpp"

namespace linnet {
namespace {

std::string_view look_up_name(const Record&) { return ""; }
std::string_view look_up_name(const Workspace& workspace) { return workspace.name; }
std::string_view look_up_name(const User& user) { return user.email; }
std::string_view look_up_name(const Domain& domain) { return domain.host; }
std::string_view look_up_name(const HostRule& rule) { return rule.pattern; }
std::string_view look_up_name(const TokenRecord& record) { return record.token_hash; }

}  // namespace

template <class Kind>
bool Directory::apply(Table<Kind>& table, const StoredAccounts& changes) {
  for (const auto& [kind, id, fields] : changes.records) {
    if (kind != Kind::kind) continue;
    if (const auto old = table.records.extract(id)) table.ids_by_name.erase(look_up_name(*old.mapped()));
    if (fields.empty()) continue;
    const Result<Json> object = Json::parse(fields);
    if (!object) return false;
    const Kind& record = *(table.records[id] = std::make_shared<const Kind>(from_stored<Kind>(id, *object)));
    if (!look_up_name(record).empty()) table.ids_by_name[look_up_name(record)] = id;
  }
  return true;
}

Result<std::shared_ptr<const Directory>> Directory::build(const Directory* earlier,
                                                          const StoredAccounts& changes) {
  const auto made = std::make_shared<Directory>();
  if (earlier != nullptr) made->tables_ = earlier->tables_;
  made->version_ = changes.version;
  made->next_id_ = changes.next_id;
  const bool is_whole =
      std::apply([&](auto&... tables) { return (apply(tables, changes) && ...); }, made->tables_);
  made->default_domain_ = made->find<Domain>(default_domain);
  if (!is_whole || made->default_domain_ == nullptr)
    return unavailable("The link store's accounts are damaged.");

  for (const auto& [id, user] : made->table<User>()) {
    if (!user->subject.empty()) made->users_by_subject_[user->subject] = user.get();
  }
  for (const auto& [id, membership] : made->table<Membership>())
    made->memberships_by_user_[membership->user].push_back(membership.get());
  for (const auto& [id, rule] : made->table<HostRule>()) made->host_lists_.add(rule->pattern, rule->blocks);
  return std::shared_ptr<const Directory>(made);
}

bool Directory::trusts(const Caller& caller) const {
  const auto* const workspace = find<Workspace>(caller.workspace);
  return caller.id != anonymous_caller &&
         (caller.is_admin || (workspace != nullptr && workspace->counts_as_trusted()));
}

const User* Directory::user_with_subject(std::string_view subject) const {
  const auto found = users_by_subject_.find(subject);
  return found == users_by_subject_.end() ? nullptr : found->second;
}

std::vector<const Membership*> Directory::memberships_of(RecordId user) const {
  const auto found = memberships_by_user_.find(user);
  return found == memberships_by_user_.end() ? std::vector<const Membership*>() : found->second;
}

const Membership* Directory::membership(RecordId user, WorkspaceId workspace) const {
  for (const Membership* const one : memberships_of(user)) {
    if (one->workspace == workspace) return one;
  }
  return nullptr;
}

}  // namespace linnet
