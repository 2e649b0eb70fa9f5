#include "usecases/accounts/manage_invitations.hpp"

#include "accounts/people.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {

Result<std::vector<const Invitation*>> ManageInvitations::list(const CallContext& call) {
  TRY(call.require(Right::manage));
  return call.directory->owned_by<Invitation>(call.caller.workspace);
}

Future<Result<Issued<Invitation>>> ManageInvitations::send(const CallContext& call, std::string email,
                                                           std::string role) {
  return revise<Issued<Invitation>>(accounts_, call, Right::manage,
                                    [email = std::move(email), role = std::move(role)](Revision& revision) {
                                      return invite(revision, email, role);
                                    });
}

Future<Result<>> ManageInvitations::revoke(const CallContext& call, std::string id) {
  return remove_own_record<Invitation>(accounts_, call, Right::manage, std::move(id));
}

Result<const Invitation*> ManageInvitations::find(const CallContext& call, std::string_view token) {
  const auto* const invitation = with_token<Invitation>(*call.directory, token, call.now);
  if (invitation == nullptr) return no_such_invitation();
  return invitation;
}

Future<Result<Joined>> ManageInvitations::join(const CallContext& call, JoinRequest request) {
  CO_TRY_ASSIGN(const Invitation* const invitation, find(call, request.token));
  Acceptance acceptance{
      .token = request.token, .user = call.directory->find<User>(call.caller.id), .name = request.name};
  if (acceptance.user == nullptr && call.directory->named<User>(invitation->email) != nullptr) {
    request.attempt.email = invitation->email;
    CO_TRY_ASSIGN(acceptance.user, co_await passwords_.check(call, std::move(request.attempt)));
  } else if (acceptance.user == nullptr) {
    CO_TRY_ASSIGN(acceptance.password_hash,
                  co_await passwords_.hash_new(std::move(request.attempt.password)));
  }
  const auto joining =
      revise<Joined>(accounts_, call, Right::none, [&](Revision& revision) -> Result<Joined> {
        Joined joined{.invitation = *invitation};
        TRY_ASSIGN(joined.user, accept_invitation(revision, acceptance));
        if (request.starts_session) joined.session = start_session(revision, joined.user.id);
        return joined;
      });
  co_return co_await joining;
}

}  // namespace linnet
