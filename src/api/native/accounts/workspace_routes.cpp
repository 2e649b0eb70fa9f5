#include "accounts/people.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"

namespace linnet::api {
namespace {

std::optional<Role> role_in(const Workspace& workspace, const ApiCall& call) {
  if (call.caller.is_admin || call.caller.workspace == id_of(workspace)) return call.caller.role;
  const Membership* const membership =
      call.directory->membership(static_cast<RecordId>(call.caller.id), id_of(workspace));
  return membership == nullptr ? std::nullopt : std::optional(membership->role);
}

JsonWriter& write_workspace(JsonWriter& out, const Workspace& workspace, const ApiCall& call) {
  begin_record(out, workspace).name("name").string(workspace.name);
  return out.name("role").string(name_of(role_in(workspace, call).value_or(Role::viewer)));
}

Reply list(const ApiCall& call) {
  return list_records(call, call.directory->select<Workspace>([&](const Workspace& one) {
    return role_in(one, call).has_value();
  }),
                      write_workspace);
}

Reply create(Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"name"});
  const std::string name = fields.text("name").value_or("");
  if (!fields.outcome()) return fields.outcome().error();
  const auto workspace = create_workspace(revision, name);
  if (!workspace) return workspace.error();
  JsonWriter out;
  return json_response(201, write_workspace(out, *workspace, call).end_object().take());
}

}  // namespace

void add_workspace_routes(Routes& routes, Accounts& accounts) {
  routes.add("GET", "/api/v1/workspaces", showing(Right::known, {"limit", "cursor"}, list));
  routes.add("POST", "/api/v1/workspaces", changing(Right::administer, accounts, create));
}

}  // namespace linnet::api
