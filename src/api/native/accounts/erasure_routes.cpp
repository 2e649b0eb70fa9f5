#include "accounts/people.hpp"
#include "api/native/accounts/account_calls.hpp"
#include "api/native/accounts/account_routes.hpp"

namespace linnet::api {
namespace {

/// An erasure first shuts its subject out, then empties the links, and last removes the record. So if it is
/// cut short, the same call finishes it.
class ErasureRoutes {
 public:
  ErasureRoutes(Accounts& accounts, LinkService& links, ClickStore& clicks)
      : accounts_(&accounts), links_(&links), clicks_(&clicks) {}

  [[nodiscard]] Answer erase_workspace(const ApiCall& call) const {
    const auto* const workspace = call.directory->named<Workspace>(call.arguments.front());
    if (workspace == nullptr) return missing("workspace", call);
    return erase<Workspace>(call, workspace->id, close_workspace,
                            ErasureQuery{.workspace = id_of(*workspace)});
  }

  [[nodiscard]] Answer erase_user(const ApiCall& call) const {
    const auto* const user =
        call.directory->find<User>(parse_integer<RecordId>(call.arguments.front()).value_or(0));
    if (user == nullptr) return missing("user", call);
    const std::string_view fate = call.parameter("links");
    if (!fate.empty() && fate != "erase" && fate != "keep")
      return ready<Reply>(invalid("\"links\" must be erase or keep."));
    const auto close = [](Revision& revision, const User& one) {
      close_user(revision, one);
      return Result<>();
    };
    return erase<User>(call, user->id, close,
                       fate == "keep" ? ErasureQuery() : ErasureQuery{.creator = CallerId{user->id}});
  }

 private:
  static Answer missing(std::string_view kind, const ApiCall& call) {
    return ready<Reply>(
        make_error(ErrorCode::not_found, "There is no {} {}.", kind, quote(call.arguments.front())));
  }

  template <class Kind>
  [[nodiscard]] Future<Result<>> revise_if_there(const ApiCall& call, RecordId id,
                                                 Result<> (*work)(Revision&, const Kind&)) const {
    return accounts_->revise(call.caller, call.now, [=](Revision& revision) {
      const Kind* const record = revision.directory.find<Kind>(id);
      return record == nullptr ? Result<>() : work(revision, *record);
    });
  }

  template <class Kind>
  static Result<> remove(Revision& revision, const Kind& record) {
    revision.remove(record);
    return Done{};
  }

  template <class Kind>
  [[nodiscard]] Answer erase(const ApiCall& call, RecordId id, Result<> (*close)(Revision&, const Kind&),
                             ErasureQuery query) const {
    const Result<> closed = co_await revise_if_there<Kind>(call, id, close);
    if (!closed) co_return closed.error();
    if (query.workspace || query.creator) {
      const auto erasing = links_->erase_all(call.caller, query, [this](std::vector<LinkId> ids) {
        return clicks_->erase(std::move(ids), links_->cautious_now());
      });
      const Result<> erased = co_await erasing;
      if (!erased) co_return erased.error();
    }
    for (const Domain* const domain :
         call.directory->owned_by<Domain>(query.workspace.value_or(WorkspaceId{}))) {
      const Result<> forgotten = co_await clicks_->forget_misses(domain->domain_id());
      if (!forgotten) co_return forgotten.error();
    }
    const Result<> removed = co_await revise_if_there<Kind>(call, id, remove<Kind>);
    if (!removed) co_return removed.error();
    co_return no_content();
  }

  Accounts* accounts_;
  LinkService* links_;
  ClickStore* clicks_;
};

}  // namespace

void add_erasure_routes(Routes& routes, Accounts& accounts, LinkService& links, ClickStore& clicks) {
  const ErasureRoutes self(accounts, links, clicks);
  routes.add("DELETE", "/api/v1/workspaces/{name}",
             {Right::administer, {}, std::bind_front(&ErasureRoutes::erase_workspace, self)});
  routes.add("DELETE", "/api/v1/users/{id}",
             {Right::administer, {"links"}, std::bind_front(&ErasureRoutes::erase_user, self)});
}

}  // namespace linnet::api
