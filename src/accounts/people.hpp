#pragma once

// The rules for workspaces, users and their roles.

#include "accounts/keys.hpp"

namespace linnet {

inline WorkspaceId id_of(const Workspace& workspace) { return static_cast<WorkspaceId>(workspace.id); }

Result<Workspace> create_workspace(Revision& revision, std::string_view name);
/// Takes away all that it has but its links, so that nobody can make more.
Result<> close_workspace(Revision& revision, const Workspace& workspace);

/// In lower case.
Result<std::string> check_email(std::string_view email);
Result<> check_new_password(std::string_view password);
/// One that a person can have.
Result<Role> check_member_role(std::string_view name);

/// Checks and stores a new or changed user. A new password ends their sessions.
Result<User> save_user(Revision& revision, User user);
/// With no role, they leave the workspace.
void set_role(Revision& revision, RecordId user, WorkspaceId workspace, std::optional<Role> role);
/// Takes away all that tells who they are or lets them in. The empty record stays until their links are
/// erased.
void close_user(Revision& revision, const User& user);

/// For somebody whom the issuer of JWTs vouches for: a user, with a workspace of their own.
Result<> admit_subject(Revision& revision, const std::string& subject);

struct Identity;
/// The user that a provider's word leads to: by their subject, or else by their verified address, for which
/// any invitations are accepted.
Result<User> admit_identity(Revision& revision, const Identity& identity, bool admits_strangers);

Issued<Session> start_session(Revision& revision, RecordId user);

/// To the caller's workspace.
Result<Issued<Invitation>> invite(Revision& revision, std::string_view email, std::string_view role);

struct Acceptance {
  std::string token;
  /// One who is there already, or else a new user is made of the rest.
  const User* user = nullptr;
  std::string name;
  std::string password_hash;
};

/// Uses the invitation up. Answers with who joined.
Result<User> accept_invitation(Revision& revision, const Acceptance& acceptance);

Error no_such_invitation();

}  // namespace linnet
