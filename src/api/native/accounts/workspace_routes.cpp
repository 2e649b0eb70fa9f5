#include "accounts/people.hpp"
#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_workspace(JsonWriter& out, const Workspace& workspace, const ApiCall& call) {
  begin_record(out, workspace).name("name").string(workspace.name);
  out.name("is_trusted").boolean(workspace.counts_as_trusted());
  return out.name("role").string(name_of(ManageWorkspaces::role_in(call, workspace).value_or(Role::viewer)));
}

Answer list_workspaces(const UseCases& /*use*/, ApiCall& call) {
  return list_records(call, ManageWorkspaces::list(call), write_workspace);
}

Answer add_workspace(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"name"});
  std::string name = fields.text("name").value_or("");
  CO_TRY(fields.outcome());
  CO_TRY_ASSIGN(const Workspace workspace, co_await use.manage_workspaces.create(call, std::move(name)));
  JsonWriter out;
  co_return object_response(201, write_workspace(out, workspace, call));
}

Answer edit_workspace(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"is_trusted"});
  const std::optional<bool> is_trusted = fields.boolean("is_trusted");
  CO_TRY(fields.outcome());
  CO_TRY_ASSIGN(const Workspace workspace,
                co_await use.manage_workspaces.set_trust(call, call.arguments.front(), is_trusted));
  JsonWriter out;
  co_return object_response(200, write_workspace(out, workspace, call));
}

}  // namespace

void add_workspace_routes(Routes& routes) {
  routes.add("GET", "/api/v1/workspaces", {Right::known, {"limit", "cursor"}, list_workspaces});
  routes.add("POST", "/api/v1/workspaces", {Right::administer, {}, add_workspace});
  routes.add("PATCH", "/api/v1/workspaces/{name}", {Right::administer, {}, edit_workspace});
}

}  // namespace linnet::api
