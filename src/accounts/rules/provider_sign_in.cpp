#include "accounts/rules/provider_sign_in.hpp"

#include "accounts/factors/second_factors.hpp"
#include "accounts/rules/addresses.hpp"
#include "accounts/rules/invitations.hpp"
#include "accounts/rules/keys.hpp"
#include "accounts/rules/members.hpp"
#include "accounts/rules/sessions.hpp"
#include "accounts/rules/users.hpp"
#include "accounts/rules/workspaces.hpp"

namespace linnet {
namespace {

Error shut_out_error() {
  return forbidden("Somebody else has proven this account's email address, so it is closed. Ask an admin.");
}

bool is_at_allowed_domain(const Identity& identity, const OidcOptions& options) {
  return options.domains.empty() || std::ranges::count(options.domains, identity.domain) > 0;
}

bool is_in(const Identity& identity, const GroupRule& rule) {
  return std::ranges::count(identity.groups, rule.group) > 0;
}

/// It is made when its first member comes.
Result<WorkspaceId> workspace_named(Revision& revision, std::string_view name) {
  if (name.empty()) return first_workspace;
  if (const auto workspace = open_workspace(revision, name)) return workspace->workspace_id();
  TRY_ASSIGN(const Workspace made, create_workspace(revision, name));
  return made.workspace_id();
}

/// Whoever set these users up may not be the address's owner, who therefore gets none of their secrets, and
/// is asked before joining any of their workspaces.
void take_over(Revision& revision, User& user, const std::vector<User>& at_address) {
  for (const User& other : at_address) {
    for (const Membership& membership : revision.all<Membership>(by::user(other.id))) {
      if (other.id == user.id) set_role(revision, user, membership.workspace, std::nullopt);
      offer_membership(revision, membership, user.email);
    }
  }
  set_keys_suspended(revision, user, true);
  for (const Invitation& invitation : revision.all<Invitation>(by::user(user.id)))
    withdraw(revision, invitation);
  remove_second_factors(revision, user);
  set_password(revision, user, "");
  user.name.clear();
}

struct Match {
  /// Nothing for a stranger.
  std::optional<User> user;
  /// Whether they had no workspace of their own choosing before.
  bool is_new = true;
};

Result<Match> match_by_address(Revision& revision, const Identity& identity, const Browser& browser) {
  const std::vector<User> users = users_at(revision, identity.email);
  const Session session = session_with(revision, browser.session_token, revision.now).value_or(Session());
  const auto first_that = [&](const auto& fits) {
    const auto found = std::ranges::find_if(users, fits);
    return found == users.end() ? std::nullopt : std::optional(*found);
  };
  if (first_that([](const User& one) { return holds_address(one) && !one.subject.empty(); }))
    return forbidden("{} belongs to another of the provider's accounts here. Ask an admin.", identity.email);
  // No owner can have set up the first admin, or a user who has neither a subject nor a password.
  const RecordId founder = revision.get<Workspace>(first_workspace).founder;
  const auto is_theirs = [&](const User& one) {
    const bool is_signed_in = one.id == session.user && !awaits_factor(session, one.has_second_factor);
    return one.subject.empty() &&
           (one.is_email_proven || one.id == founder || one.password_hash.empty() || is_signed_in);
  };
  if (const auto own = first_that(is_theirs)) return Match{.user = own, .is_new = false};
  Match match{first_that([](const User& one) { return one.subject.empty(); })};
  if (match.user) take_over(revision, *match.user, users);
  return match;
}

Result<User> admit_stranger(Revision& revision, const Identity& identity, const Browser& browser,
                            const OidcOptions& options) {
  auto user = revision.make<User>(first_workspace);
  user.subject = identity.subject;
  user.email = identity.email;
  const bool is_open = (options.admits_strangers || !options.staff_workspace.empty()) &&
                       is_at_allowed_domain(identity, options);
  const bool is_welcome = is_open ||
                          std::ranges::any_of(options.groups, std::bind_front(is_in, std::cref(identity))) ||
                          !invitations_to(revision, identity.email, revision.now).empty();
  const Result<OpenedInvitation> opened = open_invitation(revision, browser.invitation_token, revision.now);
  if (opened && identity.email.empty()) {
    // The address is proven, if at all, when they accept.
    const OpenedInvitation as_copied{opened->invitation};
    TRY(require_room_at_address(revision, as_copied));
    TRY_ASSIGN(user, add_invited_user(revision, as_copied, std::move(user)));
    revision.act_as_provider();
    return user;
  }
  if (is_welcome || opened) return user;
  if (identity.email.empty())
    return forbidden(
        "The provider gave no verified email address for you. If you were invited, open the invitation's "
        "link and sign in from there. An admin who trusts the provider's addresses can set "
        "auth.oidc_trust_email.");
  return forbidden("{} has no account here. Ask an owner to invite you.", identity.email);
}

/// A user who has another address keeps it.
Result<> take_address(Revision& revision, User& user, const std::string& email) {
  if (email.empty()) return Done{};
  if (user.email.empty() && std::ranges::none_of(users_at(revision, email), holds_address))
    user.email = email;
  if (user.email != email || proven_user_at(revision, email)) return Done{};
  return prove_address(revision, user);
}

Result<> apply_groups(Revision& revision, User& user, const Identity& identity, const OidcOptions& options) {
  std::map<WorkspaceId, std::optional<Role>> roles;
  for (const Membership& membership : revision.all<Membership>(by::user(user.id))) {
    if (membership.is_by_group) roles[membership.workspace];
  }
  bool is_admin = false;
  for (const GroupRule& rule : options.groups) {
    if (!is_in(identity, rule)) continue;
    is_admin = is_admin || !rule.role;
    if (!rule.role) continue;
    TRY_ASSIGN(const WorkspaceId workspace,
               workspace_named(revision, rule.workspace.empty() ? options.staff_workspace : rule.workspace));
    roles[workspace] = std::max(roles[workspace], rule.role);
  }
  for (const auto& [workspace, role] : roles) set_group_role(revision, user, workspace, role);
  if (!user.is_admin || user.is_admin_by_group) user.is_admin = user.is_admin_by_group = is_admin;
  return Done{};
}

Result<> apply_admins_rules(Revision& revision, User& user, const Identity& identity,
                            const OidcOptions& options) {
  if (!options.staff_workspace.empty() && is_at_allowed_domain(identity, options)) {
    TRY_ASSIGN(const WorkspaceId staff, workspace_named(revision, options.staff_workspace));
    if (std::exchange(user.staff_workspace, staff) != staff && !role_in(revision, user.id, staff))
      set_role(revision, user, staff, options.staff_role);
  }
  TRY(apply_groups(revision, user, identity, options));
  if (!user.is_email_proven) return Done{};
  for (const Invitation& invitation : invitations_to(revision, user.email, revision.now)) {
    if (invitation.is_by_admin) accept_invitation(revision, invitation, user);
  }
  revision.act_as_provider();
  return Done{};
}

}  // namespace

Result<User> admit_identity(Revision& revision, const Identity& identity, const Browser& browser,
                            const OidcOptions& options) {
  revision.act_as_provider();
  Match match{.user = revision.one<User>(by::subject(identity.subject)), .is_new = false};
  if (!match.user) {
    TRY_ASSIGN(match, match_by_address(revision, identity, browser));
  }
  TRY_ASSIGN(User user,
             match.user ? Result<User>(*match.user) : admit_stranger(revision, identity, browser, options));
  if (user.is_shut_out()) return shut_out_error();
  if (user.subject.empty()) user.subject = identity.subject;
  if (user.name.empty()) user.name = identity.name;
  user.has_provider_factor = identity.has_second_factor;
  TRY(take_address(revision, user, identity.email));
  TRY(apply_admins_rules(revision, user, identity, options));
  if (match.is_new && options.admits_strangers && is_at_allowed_domain(identity, options) &&
      !revision.one<Membership>(by::user(user.id)))
    TRY(give_own_workspace(revision, user));
  return save_user(revision, std::move(user));
}

Result<User> admit_subject(Revision& revision, const std::string& subject, const std::string& in_id_tokens) {
  const std::optional<User> signed_in = revision.one<User>(by::subject(in_id_tokens));
  std::optional<User> known = revision.one<User>(by::subject(subject));
  if (known && !signed_in && !in_id_tokens.empty()) {
    revision.act_as(*known);
    known->other_subject = in_id_tokens;
    revision.put(*known);
  }
  if (!known) known = signed_in;
  if (known) return known->is_shut_out() ? Result<User>(shut_out_error()) : *known;
  auto user = revision.make<User>(first_workspace);
  user.subject = in_id_tokens.empty() ? subject : in_id_tokens;
  revision.act_as(user);
  revision.put(user);
  TRY(give_own_workspace(revision, user));
  return user;
}

}  // namespace linnet
