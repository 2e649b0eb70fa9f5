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
  out.name("is_trusted").boolean(workspace.is_trusted || id_of(workspace) == first_workspace);
  return out.name("role").string(name_of(role_in(workspace, call).value_or(Role::viewer)));
}

Reply list_workspaces(const ApiCall& call) {
  return list_records(call, call.directory->select<Workspace>([&](const Workspace& one) {
    return role_in(one, call).has_value();
  }),
                      write_workspace);
}

Reply create_workspace(Revision& revision, const ApiCall& call, const Json& body) {
  Fields fields(body, {"name"});
  const std::string name = fields.text("name").value_or("");
  if (!fields.outcome()) return fields.outcome().error();
  const auto workspace = create_workspace(revision, name);
  if (!workspace) return workspace.error();
  JsonWriter out;
  return json_response(201, write_workspace(out, *workspace, call).end_object().take());
}

Reply edit_workspace(Revision& revision, const ApiCall& call, const Json& body) {
  const auto* const found = revision.directory.named<Workspace>(call.arguments.front());
  if (found == nullptr)
    return make_error(ErrorCode::not_found, "There is no workspace {}.", quote(call.arguments.front()));
  Fields fields(body, {"is_trusted"});
  const std::optional<bool> is_trusted = fields.boolean("is_trusted");
  if (!fields.outcome()) return fields.outcome().error();
  if (is_trusted == false && id_of(*found) == first_workspace)
    return invalid("The first workspace is always trusted.");
  Workspace workspace = *found;
  workspace.is_trusted = is_trusted.value_or(workspace.is_trusted);
  revision.put(workspace);
  JsonWriter out;
  return json_response(200, write_workspace(out, workspace, call).end_object().take());
}

}  // namespace

void add_workspace_routes(Routes& routes, Accounts& accounts) {
  routes.add("GET", "/api/v1/workspaces", showing(Right::known, {"limit", "cursor"}, list_workspaces));
  routes.add("POST", "/api/v1/workspaces", changing(Right::administer, accounts, create_workspace));
  routes.add("PATCH", "/api/v1/workspaces/{name}", changing(Right::administer, accounts, edit_workspace));
}

}  // namespace linnet::api
