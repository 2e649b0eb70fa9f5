#include "usecases/accounts/manage_workspaces.hpp"

#include "accounts/rules/domains.hpp"
#include "accounts/rules/members.hpp"
#include "accounts/rules/users.hpp"
#include "accounts/rules/workspaces.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {
namespace {

Error no_such_workspace(std::string_view name) {
  return make_error(ErrorCode::not_found, "You have no workspace named {}.", quote(name));
}

Result<OwnWorkspace> own_workspace(AccountReader& reader, const Caller& caller, std::string_view name) {
  const std::optional<Workspace> workspace = reader.one<Workspace>(by::name(name));
  if (!workspace) return no_such_workspace(name);
  const bool is_present = caller.is_admin || caller.workspace == workspace->workspace_id();
  const std::optional<Role> role =
      is_present ? caller.role : role_in(reader, static_cast<RecordId>(caller.id), workspace->workspace_id());
  if (!role) return no_such_workspace(name);
  return OwnWorkspace{*workspace, *role};
}

Page<OwnWorkspace> page_of_all(AccountReader& reader, IdPage wanted) {
  const Page<Workspace> all = reader.page<Workspace>(by::nothing(), wanted);
  Page<OwnWorkspace> page{.next_cursor = all.next_cursor};
  for (const Workspace& workspace : all.items) page.items.push_back({workspace, Role::owner});
  return page;
}

Page<OwnWorkspace> page_of_own(AccountReader& reader, const Caller& caller, IdPage wanted) {
  std::map<RecordId, Role, std::greater<>> roles;
  if (caller.role) roles[static_cast<RecordId>(caller.workspace)] = *caller.role;
  for (const Membership& membership : reader.all<Membership>(by::user(static_cast<RecordId>(caller.id))))
    roles[static_cast<RecordId>(membership.workspace)] = membership.role;
  std::vector<RecordId> ids;
  for (const auto& [id, role] : roles) {
    if (wanted.cursor == 0 || id < wanted.cursor) ids.push_back(id);
  }
  Page<OwnWorkspace> page{.next_cursor =
                              ids.size() > wanted.limit ? std::to_string(ids[wanted.limit - 1]) : ""};
  ids.resize(std::min(ids.size(), wanted.limit));
  reader.prefetch<Workspace>(ids);
  for (const RecordId id : ids) {
    if (std::optional<Workspace> workspace = reader.find<Workspace>(id))
      page.items.push_back({std::move(*workspace), roles[id]});
  }
  return page;
}

Result<> require_owner(const Revision& revision, const OwnWorkspace& own) {
  Caller caller = revision.caller;
  caller.role = own.role;
  caller.lacks_second_factor =
      caller.is_user() && !caller.has_second_factor && own.workspace.requires_second_factor;
  if (!caller.may(Right::manage)) return lacking(Right::manage, caller);
  return Done{};
}

Result<> set_default_host(Revision& revision, OwnWorkspace& own, const std::string& given,
                          const WebUrl& base) {
  TRY(require_owner(revision, own));
  std::string host;
  if (const Result<Host> parsed = Host::parse(printable(given));
      !given.empty() && (!parsed || *parsed != base.host)) {
    TRY_ASSIGN(host, check_host_name(given));
  }
  const std::optional<Domain> domain = host.empty() ? std::nullopt : revision.one<Domain>(by::name(host));
  if (!host.empty() && (!domain || domain->is_removed || domain->workspace != own.workspace.workspace_id()))
    return invalid("The domain {} is not one of this workspace's, or is not verified yet.", quote(host));
  own.workspace.default_host = std::move(host);
  revision.put(own.workspace, own.workspace.workspace_id());
  return Done{};
}

Result<> set_requirement(Revision& revision, OwnWorkspace& own, bool is_required) {
  TRY(require_owner(revision, own));
  const Caller& caller = revision.caller;
  if (is_required && caller.is_user() && !caller.has_second_factor)
    return make_error(ErrorCode::conflict,
                      "Add a second factor to your own account first, or this would shut you out.");
  own.workspace.requires_second_factor = is_required;
  revision.put(own.workspace, own.workspace.workspace_id());
  return Done{};
}

}  // namespace

Future<Result<Page<OwnWorkspace>>> ManageWorkspaces::list(const CallContext& call, IdPage wanted) {
  if (call.caller.is_admin)
    return scan_records<Page<OwnWorkspace>>(accounts_, call, Right::known, [wanted](AccountReader& reader) {
      return page_of_all(reader, wanted);
    });
  return read_records<Page<OwnWorkspace>>(
      accounts_, call, Right::known,
      [&call, wanted](AccountReader& reader) { return page_of_own(reader, call.caller, wanted); });
}

Future<Result<OwnWorkspace>> ManageWorkspaces::find(const CallContext& call, std::string name) {
  return read_records<OwnWorkspace>(accounts_, call, Right::known,
                                    [&call, name = std::move(name)](AccountReader& reader) {
                                      return own_workspace(reader, call.caller, name);
                                    });
}

Future<Result<OwnWorkspace>> ManageWorkspaces::create(const CallContext& call, std::string name) {
  return revise<OwnWorkspace>(accounts_, call, Right::administer,
                              [name = std::move(name)](Revision& revision) -> Result<OwnWorkspace> {
                                TRY_ASSIGN(Workspace workspace, create_workspace(revision, name));
                                return OwnWorkspace{std::move(workspace), Role::owner};
                              });
}

Future<Result<OwnWorkspace>> ManageWorkspaces::change(const CallContext& call, std::string name,
                                                      WorkspaceChanges changes) {
  const Right right = changes.is_trusted.has_value() ? Right::administer : Right::known;
  return revise<OwnWorkspace>(
      accounts_, call, right,
      [&call, name = std::move(name),
       changes = std::move(changes)](Revision& revision) -> Result<OwnWorkspace> {
        TRY_ASSIGN(OwnWorkspace own, own_workspace(revision, revision.caller, name));
        if (changes.is_trusted == false && own.workspace.workspace_id() == first_workspace)
          return invalid("The first workspace is always trusted.");
        own.workspace.is_trusted = changes.is_trusted.value_or(own.workspace.is_trusted);
        revision.put(own.workspace);
        if (changes.default_host)
          TRY(set_default_host(revision, own, *changes.default_host, call.bases.front()));
        if (changes.requires_second_factor)
          TRY(set_requirement(revision, own, *changes.requires_second_factor));
        return own;
      });
}

Future<Result<std::string>> ManageWorkspaces::usual_host(const CallContext& call) {
  return read_records<std::string>(accounts_, call, Right::known, [&call](AccountReader& reader) {
    const Domain* const of_key = call.caller.domain ? call.directory->domain(*call.caller.domain) : nullptr;
    if (of_key != nullptr) return call.host_of(*of_key);
    return reader.find<Workspace>(call.caller.workspace).value_or(Workspace()).default_host;
  });
}

Future<Result<>> ManageWorkspaces::leave(const CallContext& call, std::string name) {
  return revise<Done>(accounts_, call, Right::known,
                      [name = std::move(name)](Revision& revision) -> Result<> {
                        TRY_ASSIGN(const User user, calling_user(revision, revision.caller));
                        const std::optional<Workspace> workspace = open_workspace(revision, name);
                        if (!workspace || !role_in(revision, user.id, workspace->workspace_id()))
                          return make_error(ErrorCode::not_found,
                                            "You are not a member of a workspace named {}.", quote(name));
                        return change_role(revision, user, workspace->workspace_id(), std::nullopt);
                      });
}

}  // namespace linnet
