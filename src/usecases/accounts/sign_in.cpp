#include "usecases/accounts/sign_in.hpp"

#include "accounts/people.hpp"
#include "usecases/accounts/revising.hpp"

namespace linnet {

Future<Result<SignedIn>> SignIn::with_password(const CallContext& call, PasswordAttempt attempt) {
  CO_TRY_ASSIGN(const User* const user, co_await passwords_.check(call, std::move(attempt)));
  const auto starting =
      revise<SignedIn>(accounts_, call, Right::none, [&](Revision& revision) -> Result<SignedIn> {
        const auto* const latest = revision.directory.find<User>(user->id);
        if (latest == nullptr || latest->password_hash != user->password_hash)
          return make_error(ErrorCode::unauthorized, "The password has just been changed.");
        return SignedIn{*latest, start_session(revision, latest->id)};
      });
  co_return co_await starting;
}

Future<Result<SignedIn>> SignIn::set_up(const CallContext& call, FirstAdmin wanted) {
  // The token is checked before the password is hashed, which is slow.
  CO_TRY(first_run_.check(wanted.token, *call.directory, call.now));
  CO_TRY_ASSIGN(const std::string hash, co_await passwords_.hash_new(std::move(wanted.password)));
  const auto making =
      revise<SignedIn>(accounts_, call, Right::none, [&](Revision& revision) -> Result<SignedIn> {
        auto user = revision.make<User>(first_workspace);
        user.email = wanted.email;
        user.name = wanted.name;
        user.password_hash = hash;
        TRY_ASSIGN(const User admin, first_run_.make_admin(revision, wanted.token, std::move(user)));
        return SignedIn{admin, start_session(revision, admin.id)};
      });
  co_return co_await making;
}

Future<Result<SignedIn>> SignIn::arrive(const CallContext& call, OidcClient::Arrival arrival) {
  CO_TRY_ASSIGN(const Identity identity, co_await oidc_.arrive(std::move(arrival)));
  const auto admitting =
      revise<SignedIn>(accounts_, call, Right::none, [&](Revision& revision) -> Result<SignedIn> {
        TRY_ASSIGN(const User user, admit_identity(revision, identity, oidc_.options().admits_strangers));
        return SignedIn{user, start_session(revision, user.id)};
      });
  co_return co_await admitting;
}

Future<Result<>> SignIn::sign_out(const CallContext& call, std::string token) {
  return revise<Done>(
      accounts_, call, Right::known, [token = std::move(token)](Revision& revision) -> Result<> {
        const auto* const session = with_token<Session>(revision.directory, token, revision.now);
        if (session == nullptr) return invalid("This token is not a session's. An owner can revoke a key.");
        revision.remove(*session);
        return Done{};
      });
}

}  // namespace linnet
