// Every way in goes through these: the native API, the other shorteners' APIs and imports. A use case takes
// the caller's CallContext, and enforces their rights, their key's domain, the alias policy and the safety
// checks. A route only translates.
#pragma once

#include "usecases/accounts/erase_accounts.hpp"
#include "usecases/accounts/join_workspace.hpp"
#include "usecases/accounts/manage_domains.hpp"
#include "usecases/accounts/manage_invitations.hpp"
#include "usecases/accounts/manage_keys.hpp"
#include "usecases/accounts/manage_users.hpp"
#include "usecases/accounts/manage_webhooks.hpp"
#include "usecases/accounts/manage_workspaces.hpp"
#include "usecases/accounts/remove_domain.hpp"
#include "usecases/clicks/erase_clicks.hpp"
#include "usecases/clicks/manage_shares.hpp"
#include "usecases/clicks/missed_visits.hpp"
#include "usecases/clicks/read_shared_report.hpp"
#include "usecases/clicks/read_stats.hpp"
#include "usecases/clicks/watch_clicks.hpp"
#include "usecases/imports/import_files.hpp"
#include "usecases/links/create_links.hpp"
#include "usecases/links/describe_links.hpp"
#include "usecases/links/edit_links.hpp"
#include "usecases/links/find_links.hpp"
#include "usecases/links/list_links.hpp"
#include "usecases/links/read_audit.hpp"
#include "usecases/links/try_alias.hpp"
#include "usecases/moderation/ban_links.hpp"
#include "usecases/moderation/manage_host_rules.hpp"
#include "usecases/moderation/report_abuse.hpp"
#include "usecases/moderation/review_reports.hpp"
#include "usecases/operating/check_server.hpp"
#include "usecases/organising/duplicate_link.hpp"
#include "usecases/organising/edit_many_links.hpp"
#include "usecases/organising/move_link.hpp"
#include "usecases/organising/retag_links.hpp"
#include "usecases/sign_in/admit_caller.hpp"
#include "usecases/sign_in/manage_factors.hpp"
#include "usecases/sign_in/manage_sessions.hpp"
#include "usecases/sign_in/prove_address.hpp"
#include "usecases/sign_in/provider_sign_in.hpp"
#include "usecases/sign_in/reset_password.hpp"
#include "usecases/sign_in/sign_in.hpp"

namespace linnet {

/// All that a caller can do. Any thread may call each of them.
struct UseCases {
  AdmitCaller& admit_caller;
  /// Where the calls that bring many links wait for their turn.
  FairQueue& bulk_lane;
  CreateLinks& create_links;
  TryAlias& try_alias;
  FindLinks& find_links;
  ListLinks& list_links;
  DescribeLinks& describe_links;
  EditLinks& edit_links;
  EditManyLinks& edit_many_links;
  RetagLinks& retag_links;
  DuplicateLink& duplicate_link;
  MoveLink& move_link;
  ReadAudit& read_audit;
  ImportFiles& import_files;
  ReadStats& read_stats;
  MissedVisits& missed_visits;
  WatchClicks& watch_clicks;
  EraseClicks& erase_clicks;
  ManageShares& manage_shares;
  ReadSharedReport& read_shared_report;
  ReportAbuse& report_abuse;
  ReviewReports& review_reports;
  ManageHostRules& manage_host_rules;
  BanLinks& ban_links;
  SignIn& sign_in;
  ProviderSignIn& provider_sign_in;
  ManageSessions& manage_sessions;
  ManageFactors& manage_factors;
  ResetPassword& reset_password;
  ProveAddress& prove_address;
  JoinWorkspace& join_workspace;
  ManageUsers& manage_users;
  ManageInvitations& manage_invitations;
  ManageWorkspaces& manage_workspaces;
  ManageKeys& manage_keys;
  ManageDomains& manage_domains;
  RemoveDomain& remove_domain;
  ManageWebhooks& manage_webhooks;
  EraseAccounts& erase_accounts;
  CheckServer& check_server;
};

}  // namespace linnet
