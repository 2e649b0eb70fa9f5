#include "api/native/listing.hpp"
#include "api/routes.hpp"

namespace linnet::api {
namespace {

JsonWriter& write_workspace(JsonWriter& out, const OwnWorkspace& own, const ApiCall& /*call*/) {
  const Workspace& workspace = own.workspace;
  begin_record(out, workspace).name("name").string(workspace.name);
  out.name("is_trusted").boolean(workspace.counts_as_trusted());
  out.name("requires_second_factor").boolean(workspace.requires_second_factor);
  out.name("default_domain").string_or_null(workspace.default_host);
  return out.name("role").string(name_of(own.role));
}

Answer list_workspaces(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const IdPage wanted, read_id_page(call));
  CO_TRY_ASSIGN(const Page<OwnWorkspace> page, co_await use.manage_workspaces.list(call, wanted));
  co_return page_response(call, page, write_workspace);
}

Answer show_workspace(const UseCases& use, ApiCall& call) {
  return show_record(200, call, use.manage_workspaces.find(call, call.arguments.front()), write_workspace);
}

Answer add_workspace(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(std::string name, co_await call.read_text_field("name"));
  co_return co_await show_record(201, call, use.manage_workspaces.create(call, std::move(name)),
                                 write_workspace);
}

Answer edit_workspace(const UseCases& use, ApiCall& call) {
  CO_TRY_ASSIGN(const Json body, co_await call.read_object());
  Fields fields(body, {"is_trusted", "requires_second_factor", "default_domain"});
  const WorkspaceChanges changes{
      fields.boolean("is_trusted"), fields.boolean("requires_second_factor"),
      fields.is_null("default_domain") ? std::optional<std::string>("") : fields.text("default_domain")};
  CO_TRY(fields.outcome());
  co_return co_await show_record(
      200, call, use.manage_workspaces.change(call, call.arguments.front(), changes), write_workspace);
}

Answer leave_workspace(const UseCases& use, ApiCall& call) {
  return when_done(use.manage_workspaces.leave(call, call.arguments.front()));
}

}  // namespace

void add_workspace_routes(Routes& routes) {
  routes.add("GET", "/api/v1/workspaces", {Right::known, {"limit", "cursor"}, list_workspaces});
  routes.add("POST", "/api/v1/workspaces", {Right::administer, {}, add_workspace});
  routes.add("GET", "/api/v1/workspaces/{name}", {Right::known, {}, show_workspace});
  routes.add("PATCH", "/api/v1/workspaces/{name}", {Right::known, {}, edit_workspace});
  routes.add("DELETE", "/api/v1/workspaces/{name}/membership", {Right::known, {}, leave_workspace});
}

}  // namespace linnet::api
