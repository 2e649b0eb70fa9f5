#include "accounts/people.hpp"

#include "accounts/domains.hpp"
#include "accounts/identity/oidc.hpp"
#include "base/crypto/crypto.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

void end_sessions(Revision& revision, RecordId user) {
  revision.remove_all(
      revision.directory.select<Session>([&](const Session& one) { return one.user == user; }));
}

Result<> give_own_workspace(Revision& revision, RecordId user) {
  TRY_ASSIGN(const auto workspace, create_workspace(revision, "user-" + to_hex(random_bytes(6))));
  set_role(revision, user, id_of(workspace), Role::owner);
  return Done{};
}

}  // namespace

Result<Workspace> create_workspace(Revision& revision, std::string_view name) {
  constexpr std::size_t longest = 64;
  const auto is_plain = [](char c) { return (is_alphanumeric(c) && !is_upper(c)) || is_one_of(c, "-_"); };
  if (name.empty() || name.size() > longest || !std::ranges::all_of(name, is_plain))
    return invalid("A workspace's name is 1 to {} small letters, digits, - and _.", longest);
  if (revision.directory.named<Workspace>(name) != nullptr)
    return make_error(ErrorCode::conflict, "There is a workspace named {} already.", quote(name));
  auto workspace = revision.make<Workspace>(first_workspace);
  workspace.name = name;
  revision.put(workspace);
  return workspace;
}

Result<> close_workspace(Revision& revision, const Workspace& workspace) {
  const WorkspaceId id = id_of(workspace);
  if (id == first_workspace) return invalid("The first workspace cannot be erased.");
  const Directory& directory = revision.directory;
  revision.remove_all(directory.owned_by<Membership>(id));
  revision.remove_all(directory.owned_by<ApiKey>(id));
  revision.remove_all(directory.owned_by<Invitation>(id));
  revision.remove_all(directory.owned_by<Claim>(id));
  revision.remove_all(directory.owned_by<Webhook>(id));
  for (const Domain* const domain : directory.owned_by<Domain>(id)) remove_domain(revision, *domain);
  Workspace closed = workspace;
  closed.is_being_erased = true;
  revision.put(closed);
  return Done{};
}

Result<std::string> check_email(std::string_view email) {
  TRY_ASSIGN(auto text, check_name("An email address", email));
  const auto [name, host] = cut(text, '@');
  if (name.empty() || host.empty() || contains(host, '@') || contains(text, ' '))
    return invalid("{} is not an email address.", quote(email));
  return fold_case(text);
}

Result<> check_new_password(std::string_view password) {
  constexpr std::size_t shortest = 8;
  if (!is_utf8(password) || code_points(password).size() < shortest)
    return invalid("A password must have {} or more characters.", shortest);
  return Done{};
}

Result<Role> check_member_role(std::string_view name) {
  if (const auto role = parse_role(name); role && role != Role::creator) return *role;
  return invalid("\"role\" must be owner, editor or viewer.");
}

Result<User> save_user(Revision& revision, User user) {
  const Directory& directory = revision.directory;
  if (!user.email.empty() || user.subject.empty()) {
    TRY_ASSIGN(auto email, check_email(user.email));
    user.email = std::move(email);
  }
  TRY_ASSIGN(auto name, check_name("A name", user.name));
  user.name = std::move(name);
  for (const User* const other :
       {directory.named<User>(user.email), directory.user_with_subject(user.subject)}) {
    if (other != nullptr && other->id != user.id)
      return make_error(ErrorCode::conflict, "Another user has this {}.",
                        other->email == user.email ? "email address" : "subject");
  }
  if (const auto* const old = directory.find<User>(user.id);
      old != nullptr && old->password_hash != user.password_hash)
    end_sessions(revision, user.id);
  revision.put(user);
  return user;
}

void set_role(Revision& revision, RecordId user, WorkspaceId workspace, std::optional<Role> role) {
  const Membership* const old = revision.directory.membership(user, workspace);
  if (!role) {
    if (old != nullptr) revision.remove(*old);
    return;
  }
  Membership membership = old != nullptr ? *old : revision.make<Membership>(workspace);
  membership.user = user;
  membership.role = *role;
  revision.put(membership);
}

void close_user(Revision& revision, const User& user) {
  const Directory& directory = revision.directory;
  end_sessions(revision, user.id);
  revision.remove_all(directory.memberships_of(user.id));
  revision.remove_all(directory.select<ApiKey>([&](const ApiKey& key) { return key.user == user.id; }));
  revision.remove_all(
      directory.select<Invitation>([&](const Invitation& one) { return one.email == user.email; }));
  User emptied;
  static_cast<Record&>(emptied) = static_cast<const Record&>(user);
  revision.put(emptied);
}

Result<> admit_subject(Revision& revision, const std::string& subject) {
  if (revision.directory.user_with_subject(subject) != nullptr) return Done{};
  auto user = revision.make<User>(first_workspace);
  user.subject = subject;
  revision.put(user);
  return give_own_workspace(revision, user.id);
}

Result<User> admit_identity(Revision& revision, const Identity& identity, bool admits_strangers) {
  const Directory& directory = revision.directory;
  const std::string email = check_email(identity.email).value_or("");
  const User* const with_email = directory.named<User>(email);
  const User* known = directory.user_with_subject(identity.subject);
  if (known == nullptr && with_email != nullptr) {
    if (!with_email->subject.empty())
      return forbidden("{} belongs to another of the provider's accounts here. Ask an admin.", email);
    known = with_email;
  }
  const auto invitations = directory.select<Invitation>(
      [&](const Invitation& one) { return one.email == email && revision.now < one.expires_at; });
  if (known == nullptr && invitations.empty() && !admits_strangers) {
    return forbidden("{} Ask an owner to invite you.",
                     email.empty() ? "The provider gave no verified email address for you."
                                   : email + " has no account here.");
  }

  User user = known != nullptr ? *known : revision.make<User>(first_workspace);
  // Any owner can make a user with a free address, so whoever chose the password may not be the one who has
  // it.
  if (user.subject.empty() && !user.is_admin) user.password_hash.clear();
  user.subject = identity.subject;
  if (user.email.empty() && with_email == nullptr) user.email = email;
  if (user.name.empty()) user.name = check_name("A name", identity.name).value_or("");
  for (const Invitation* const invitation : invitations)
    set_role(revision, user.id, invitation->workspace, invitation->role);
  revision.remove_all(invitations);
  if (known == nullptr && invitations.empty()) {
    TRY(give_own_workspace(revision, user.id));
  }
  return save_user(revision, std::move(user));
}

Issued<Session> start_session(Revision& revision, RecordId user) {
  constexpr std::size_t most_of_user = 20;
  constexpr std::chrono::days lifetime{30};
  const auto held = revision.directory.select<Session>([&](const Session& one) { return one.user == user; });
  const RecordId crowded_out = held.size() >= most_of_user ? held.front()->id : 0;
  revision.remove_all(revision.directory.select<Session>(
      [&](const Session& one) { return one.expires_at <= revision.now || one.id == crowded_out; }));
  auto issued = issue<Session>(revision, first_workspace, "lns_", revision.now + lifetime);
  issued.record.user = user;
  revision.put(issued.record);
  return issued;
}

Result<Issued<Invitation>> invite(Revision& revision, std::string_view email, std::string_view role) {
  constexpr std::chrono::days lifetime{7};
  TRY_ASSIGN(auto address, check_email(email));
  TRY_ASSIGN(const auto checked_role, check_member_role(role));
  TRY(revision.require_room<Invitation>(1000));
  const WorkspaceId workspace = revision.caller.workspace;
  revision.remove_all(revision.directory.select<Invitation>([&](const Invitation& one) {
    return one.expires_at <= revision.now || (one.workspace == workspace && one.email == address);
  }));
  auto issued = issue<Invitation>(revision, workspace, "lni_", revision.now + lifetime);
  issued.record.email = std::move(address);
  issued.record.role = checked_role;
  revision.put(issued.record);
  return issued;
}

Result<User> accept_invitation(Revision& revision, const Acceptance& acceptance) {
  const auto* const invitation = with_token<Invitation>(revision.directory, acceptance.token, revision.now);
  if (invitation == nullptr) return no_such_invitation();
  Result<User> user = acceptance.user != nullptr ? *acceptance.user : revision.make<User>(first_workspace);
  if (acceptance.user == nullptr) {
    user->email = invitation->email;
    user->name = acceptance.name;
    user->password_hash = acceptance.password_hash;
    user = save_user(revision, *user);
    if (!user) return user;
  }
  set_role(revision, user->id, invitation->workspace, invitation->role);
  revision.remove(*invitation);
  return user;
}

Error no_such_invitation() {
  return make_error(ErrorCode::not_found,
                    "This invitation was used, was withdrawn or has expired. Ask for a new one.");
}

}  // namespace linnet
