#include "api/native/audit_json.hpp"

namespace linnet::api {
namespace {

/// The name is looked up now, so that none outlasts its owner's erasure.
void write_actor(JsonWriter& out, CallerId id, const Directory& directory) {
  std::string_view kind = "removed";
  std::string_view name;
  if (id == anonymous_caller) kind = "anonymous";
  if (id == server_caller) kind = "server";
  if (id == admin_key_caller) kind = "admin_key";
  if (const auto* const key = directory.find<ApiKey>(id))
    std::tie(kind, name) = std::tie(ApiKey::kind, key->name);
  if (const auto* const user = directory.find<User>(id)) {
    kind = User::kind;
    name = user->email.empty() ? user->subject : user->email;
  }
  out.begin_object().name("id").count(static_cast<RecordId>(id)).name("kind").string(kind);
  out.name("name").string_or_null(name).end_object();
}

}  // namespace

void write_audit_entry(JsonWriter& out, const AuditEntry& entry, const LinksWithIds& links,
                       const Names& names) {
  out.begin_object()
      .name("id")
      .count(entry.id)
      .name("time")
      .time(entry.actor.at)
      .name("action")
      .string(entry.action);
  write_actor(out.name("actor"), entry.actor.id, names.directory);
  out.name("link");
  if (const auto link = links.find(entry.link); link != links.end()) {
    names.write_link(out.begin_object(), link->second);
    out.end_object();
  } else {
    out.null();
  }
  out.name("record_id").count_or_null(entry.record);
  out.name("before").raw_or_null(entry.before);
  out.name("after").raw_or_null(entry.after);
  out.end_object();
}

}  // namespace linnet::api
