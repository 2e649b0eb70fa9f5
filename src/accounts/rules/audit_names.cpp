#include "accounts/rules/audit_names.hpp"

#include "accounts/model/sign_in_records.hpp"

namespace linnet {
namespace {

template <class Kind>
std::string field_of(AccountReader& reader, RecordId id, std::string Kind::* field) {
  return reader.find<Kind>(id).value_or(Kind()).*field;
}

std::string user_name(AccountReader& reader, RecordId id) {
  return reader.find<User>(id).value_or(User()).label();
}

/// A field of the record, if the entry has it in the clear.
Json logged(const AuditEntry& entry, std::string_view field) {
  return Json::parse(entry.after.empty() ? entry.before : entry.after).value_or(Json())[field];
}

RecordId user_in(AccountReader& reader, const AuditEntry& entry) {
  if (const auto user = logged(entry, "user").integer()) return static_cast<RecordId>(*user);
  if (const auto membership = reader.find<Membership>(entry.record)) return membership->user;
  return reader.find<Removed>(entry.record).value_or(Removed()).user;
}

std::string subject_name(AccountReader& reader, const AuditEntry& entry, std::string_view kind) {
  const RecordId id = entry.record;
  if (kind == User::kind) return user_name(reader, id);
  if (kind == Membership::kind || kind == Passkey::kind) return user_name(reader, user_in(reader, entry));
  if (kind == Workspace::kind) return field_of(reader, id, &Workspace::name);
  if (kind == Domain::kind) return field_of(reader, id, &Domain::host);
  if (kind == ApiKey::kind || kind == Invitation::kind || kind == SharedReport::kind) {
    if (const auto removed = reader.find<Removed>(id)) return removed->name;
    if (kind == SharedReport::kind) return field_of(reader, id, &SharedReport::name);
    return kind == ApiKey::kind ? field_of(reader, id, &ApiKey::name)
                                : field_of(reader, id, &Invitation::email);
  }
  const Json name = logged(entry, kind == HostRule::kind ? "pattern" : "host");
  return name.string() == nullptr ? "" : *name.string();
}

void prefetch(AccountReader& reader, std::span<const AuditEntry> entries) {
  std::vector<RecordId> ids;
  for (const AuditEntry& entry : entries)
    ids.insert(ids.end(), {static_cast<RecordId>(entry.actor.id), entry.record});
  reader.prefetch<User>(ids);
  reader.prefetch<ApiKey>(ids);
  reader.prefetch<Removed>(ids);
}

}  // namespace

AuditName name_of_caller(AccountReader& reader, CallerId id) {
  if (id == anonymous_caller) return {"anonymous"};
  if (id == server_caller) return {"server"};
  if (id == provider_caller) return {"provider"};
  if (id == admin_key_caller) return {"admin_key"};
  if (const auto user = reader.find<User>(id)) return {std::string(User::kind), user->label()};
  if (const auto key = reader.find<ApiKey>(id)) return {std::string(ApiKey::kind), key->name};
  if (const auto removed = reader.find<Removed>(id)) return {removed->was, removed->name};
  return {"removed"};
}

AuditNames names_in(AccountReader& reader, std::span<const AuditEntry> entries, AuditReader who) {
  prefetch(reader, entries);
  AuditNames all;
  for (const AuditEntry& entry : entries) {
    EntryNames& names = all[entry.id];
    names.actor = name_of_caller(reader, entry.actor.id);
    if (entry.record == 0) continue;
    const std::string kind(cut(entry.action, '.').before);
    const bool is_servers =
        kind == User::kind || kind == Passkey::kind ||
        (kind == Workspace::kind && entry.record != static_cast<RecordId>(entry.workspace));
    const bool is_hidden = is_servers && who != AuditReader::admin;
    if (is_hidden) names.actor.name.clear();
    names.subject = {kind, is_hidden ? "" : subject_name(reader, entry, kind)};
  }
  return all;
}

}  // namespace linnet
