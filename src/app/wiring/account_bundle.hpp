#pragma once

#include "app/wiring/foundation.hpp"
#include "app/wiring/link_bundle.hpp"
#include "usecases/accounts/admit_caller.hpp"
#include "usecases/accounts/erase_accounts.hpp"
#include "usecases/accounts/manage_domains.hpp"
#include "usecases/accounts/manage_invitations.hpp"
#include "usecases/accounts/manage_keys.hpp"
#include "usecases/accounts/manage_users.hpp"
#include "usecases/accounts/manage_workspaces.hpp"
#include "usecases/accounts/remove_domain.hpp"
#include "usecases/accounts/sign_in.hpp"

namespace linnet {

/// Who callers are, and their workspaces, keys and domains.
struct AccountBundle {
  AccountBundle(const Foundation& on, const AdminKey& admin_key, SafetyBundle& safety, LinkBundle& links);

  JwtVerifier jwts;
  OidcClient oidc;
  FirstRun first_run;
  Authenticator authenticator;
  CheckPassword passwords;

  AdmitCaller admit;
  SignIn sign_in;
  ManageUsers users;
  ManageInvitations invitations;
  ManageWorkspaces workspaces;
  ManageKeys keys;
  ManageDomains domains;
  RemoveDomain remove_domain;
  EraseAccounts erase;
};

}  // namespace linnet
