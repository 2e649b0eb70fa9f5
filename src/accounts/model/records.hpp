#pragma once

// What accounts are made of. Each record is stored as a JSON object of the fields that its `visit` names, so
// those names never change. It is indexed under its `lookups`. The audit log leaves out the `hidden` ones,
// which are secret or personal.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "accounts/model/lookup.hpp"
#include "base/system/clock.hpp"
#include "links/model/caller.hpp"

namespace linnet {

struct Record {
  RecordId id = 0;
  /// Whose it is, and whose audit log hears of it. Users and sessions are the first workspace's.
  WorkspaceId workspace = first_workspace;
  Instant created_at;

  static constexpr std::array<std::string_view, 0> hidden{};
  /// Whether its changes go into the audit log.
  static constexpr bool is_audited = true;
};

struct Workspace : Record {
  static constexpr std::string_view kind = "workspace";
  static constexpr std::array<std::string_view, 1> hidden{"name"};

  std::string name;
  /// Nobody can use it any more. Its record goes when its links have.
  bool is_being_erased = false;
  /// The first workspace is trusted whatever this says.
  bool is_trusted = false;
  /// In the first workspace: the admin whom a first run last made.
  RecordId founder = 0;
  bool requires_second_factor = false;
  /// The host of one of its domains, where people's new links go. Empty for the server's default domain.
  std::string default_host;

  [[nodiscard]] WorkspaceId workspace_id() const { return static_cast<WorkspaceId>(id); }
  [[nodiscard]] Lookups lookups() const { return {by::name(name)}; }

  [[nodiscard]] bool counts_as_trusted() const {
    return is_trusted || static_cast<WorkspaceId>(id) == first_workspace;
  }

  static void visit(auto& self, auto& field) {
    field("name", self.name);
    field("is_being_erased", self.is_being_erased);
    field("is_trusted", self.is_trusted);
    field("founder", self.founder);
    field("requires_second_factor", self.requires_second_factor);
    field("default_domain", self.default_host);
  }
};

struct User : Record {
  static constexpr std::string_view kind = "user";
  static constexpr auto hidden = std::to_array<std::string_view>(
      {"email", "former_email", "name", "password_hash", "subject", "other_subject"});

  /// A user who signs in elsewhere has a `subject`, the "sub" of their JWTs, and may have no email or
  /// password. Several users can have an address, but only one can have proven it.
  std::string email;
  bool is_email_proven = false;
  /// The address that somebody else has proven since. While there is one, the user is shut out.
  std::string former_email;
  /// The workspace whose invitation made the user, if a link that was copied by hand did.
  WorkspaceId origin{};
  std::string name;
  std::string password_hash;
  std::string subject;
  /// For a provider whose ID tokens and access tokens differ in it.
  std::string other_subject;
  bool is_admin = false;
  /// Becomes an admin once the address is proven.
  bool is_admin_pending = false;
  /// Is an admin only for as long as the provider's groups say so.
  bool is_admin_by_group = false;
  bool has_second_factor = false;
  /// Whether the provider asked for one at their last sign-in there.
  bool has_provider_factor = false;
  /// Whether a takeover has suspended keys of theirs.
  bool has_suspended_keys = false;
  /// The staff's workspace, once they have been put in it. If they leave, they stay out.
  WorkspaceId staff_workspace{};

  [[nodiscard]] bool is_shut_out() const { return !former_email.empty(); }
  /// The provider decides whether such a user gets in, so nothing else may let them.
  [[nodiscard]] bool has_only_provider() const { return !subject.empty() && password_hash.empty(); }
  /// What other people know the user by.
  [[nodiscard]] const std::string& label() const {
    if (!email.empty()) return email;
    return name.empty() ? subject : name;
  }

  [[nodiscard]] Lookups lookups() const {
    Lookups all;
    if (!email.empty()) all.push_back(by::email(email));
    if (!subject.empty()) all.push_back(by::subject(subject));
    if (!other_subject.empty()) all.push_back(by::subject(other_subject));
    if (is_admin && !is_shut_out()) all.push_back(by::admins());
    return all;
  }

  static void visit(auto& self, auto& field) {
    field("email", self.email);
    field("is_email_proven", self.is_email_proven);
    field("former_email", self.former_email);
    field("origin", self.origin);
    field("name", self.name);
    field("password_hash", self.password_hash);
    field("subject", self.subject);
    field("other_subject", self.other_subject);
    field("is_admin", self.is_admin);
    field("is_admin_pending", self.is_admin_pending);
    field("is_admin_by_group", self.is_admin_by_group);
    field("has_second_factor", self.has_second_factor);
    field("has_provider_factor", self.has_provider_factor);
    field("has_suspended_keys", self.has_suspended_keys);
    field("staff_workspace", self.staff_workspace);
  }
};

struct Membership : Record {
  static constexpr std::string_view kind = "membership";

  RecordId user = 0;
  Role role = Role::viewer;
  /// Whether the provider's groups gave the role. If so, `own_role` names the one to go back to, or is empty.
  bool is_by_group = false;
  std::string own_role;

  [[nodiscard]] Lookups lookups() const {
    Lookups all{by::workspace(workspace), by::user(user), by::member(user, workspace)};
    if (role == Role::owner) all.push_back(by::owners_of(workspace));
    return all;
  }

  static void visit(auto& self, auto& field) {
    field("user", self.user);
    field("role", self.role);
    field("is_by_group", self.is_by_group);
    field("own_role", self.own_role);
  }
};

/// What is shown once, and kept as its hash.
struct TokenRecord : Record {
  static constexpr auto hidden =
      std::to_array<std::string_view>({"token_hash", "email", "name", "sealed_secret"});

  std::string token_hash;
  Instant expires_at = Instant::max();

  static void visit(auto& self, auto& field) {
    field("token_hash", self.token_hash);
    field("expires_at", self.expires_at);
  }
};

struct ApiKey : TokenRecord {
  static constexpr std::string_view kind = "key";

  std::string name;
  /// The key's first letters, to know it by.
  std::string prefix;
  Role role = Role::viewer;
  bool is_admin = false;
  /// Zero if it is not limited to one.
  DomainId domain{};
  /// Who made it, or made the key that did. Zero if no user did.
  RecordId user = 0;
  /// What YOURLS' signatures are made with, encrypted. Empty unless the key was made for that.
  std::string sealed_secret;
  /// Its maker was taken over at the provider, and no admin has said since that they are still the same
  /// person.
  bool is_suspended = false;

  [[nodiscard]] Lookups lookups() const {
    Lookups all{by::token(token_hash), by::workspace(workspace)};
    if (user != 0) all.push_back(by::user(user));
    if (!sealed_secret.empty()) all.push_back(by::signers());
    return all;
  }

  static void visit(auto& self, auto& field) {
    TokenRecord::visit(self, field);
    field("sealed_secret", self.sealed_secret);
    field("name", self.name);
    field("prefix", self.prefix);
    field("is_suspended", self.is_suspended);
    field("role", self.role);
    field("is_admin", self.is_admin);
    field("domain", self.domain);
    field("user", self.user);
  }
};

struct Invitation : TokenRecord {
  static constexpr std::string_view kind = "invitation";

  std::string email;
  Role role = Role::viewer;
  /// The user who made it, or else the key. Zero if that is not known.
  RecordId inviter = 0;
  /// An admin's is accepted by a sign-in at the provider, with no further consent.
  bool is_by_admin = false;
  /// "queued", "sent", "failed" or "limited". Empty if the server sends no mail.
  std::string mail;

  [[nodiscard]] Lookups lookups() const {
    return {by::token(token_hash), by::workspace(workspace), by::email(email), by::user(inviter)};
  }

  static void visit(auto& self, auto& field) {
    TokenRecord::visit(self, field);
    field("email", self.email);
    field("role", self.role);
    field("inviter", self.inviter);
    field("is_by_admin", self.is_by_admin);
    field("mail", self.mail);
  }
};

/// What the audit log still needs of a key, a membership, an invitation or a report that has ended. It has
/// that record's id, and goes when its user or its workspace is erased.
struct Removed : Record {
  static constexpr std::string_view kind = "removed";
  static constexpr bool is_audited = false;

  /// The kind that it was.
  std::string was;
  /// A key's or a report's name, or an invitation's address.
  std::string name;
  /// A key's maker, a member, or who accepted an invitation.
  RecordId user = 0;

  [[nodiscard]] Lookups lookups() const {
    Lookups all{by::workspace(workspace)};
    if (user != 0) all.push_back(by::user(user));
    if (was == Invitation::kind) all.push_back(by::email(name));
    return all;
  }

  static void visit(auto& self, auto& field) {
    field("was", self.was);
    field("name", self.name);
    field("user", self.user);
  }
};

/// There is one for each host that was ever served, so that its codes stay taken whoever has it next. The
/// default domain's has no host.
struct Domain : Record {
  static constexpr std::string_view kind = "domain";

  std::string host;
  bool is_removed = false;
  /// Where visitors go in place of a page. Each may be empty.
  std::string root_url;
  std::string not_found_url;
  std::string expired_url;
  /// Who may choose aliases: "open" (or empty), "owners" or "none".
  std::string alias_policy;

  [[nodiscard]] DomainId domain_id() const { return static_cast<DomainId>(id); }
  [[nodiscard]] Lookups lookups() const { return {by::name(host), by::workspace(workspace)}; }

  static void visit(auto& self, auto& field) {
    field("host", self.host);
    field("is_removed", self.is_removed);
    field("root_url", self.root_url);
    field("not_found_url", self.not_found_url);
    field("expired_url", self.expired_url);
    field("alias_policy", self.alias_policy);
  }
};

/// A workspace's wish for a host, until it has proved that the host is its own.
struct Claim : Record {
  static constexpr std::string_view kind = "claim";

  std::string host;
  std::string proof;

  [[nodiscard]] std::string record_name() const { return "_linnet." + host; }
  [[nodiscard]] Lookups lookups() const { return {by::name(host), by::workspace(workspace)}; }

  static void visit(auto& self, auto& field) {
    field("host", self.host);
    field("proof", self.proof);
  }
};

struct Webhook : Record {
  static constexpr std::string_view kind = "webhook";
  /// A URL often has a token in it.
  static constexpr auto hidden = std::to_array<std::string_view>({"secret", "url"});

  std::string url;
  std::string secret;
  std::vector<std::string> events;

  [[nodiscard]] Lookups lookups() const { return {by::workspace(workspace)}; }

  static void visit(auto& self, auto& field) {
    field("url", self.url);
    field("secret", self.secret);
    field("events", self.events);
  }
};

/// A read-only report that anybody with its token can see. It is of one link if it has a code, and otherwise
/// of the workspace's links, as far as it has a tag or a domain.
struct SharedReport : TokenRecord {
  static constexpr std::string_view kind = "share";
  static constexpr auto hidden =
      std::to_array<std::string_view>({"token_hash", "password_hash", "name", "tag"});

  /// Its heading, or empty.
  std::string name;
  std::string code;
  std::string tag;
  /// Zero for every domain.
  DomainId domain{};
  /// Empty if it needs no password.
  std::string password_hash;

  [[nodiscard]] std::string_view scope_name() const {
    if (!code.empty()) return "link";
    if (!tag.empty()) return "tag";
    return domain == DomainId{} ? "workspace" : "domain";
  }

  [[nodiscard]] Lookups lookups() const { return {by::token(token_hash), by::workspace(workspace)}; }

  static void visit(auto& self, auto& field) {
    TokenRecord::visit(self, field);
    field("name", self.name);
    field("code", self.code);
    field("tag", self.tag);
    field("domain", self.domain);
    field("password_hash", self.password_hash);
  }
};

/// An entry of the block list or of the allow list, for the whole server.
struct HostRule : Record {
  static constexpr std::string_view kind = "rule";
  /// As `parse_pattern` gives it.
  std::string pattern;
  bool blocks = true;
  std::string reason;
  /// Who also had every link that it covers banned, for good. Zero if nobody did.
  CallerId banned_by{};

  [[nodiscard]] Lookups lookups() const { return {by::name(pattern), by::workspace(workspace)}; }

  static void visit(auto& self, auto& field) {
    field("pattern", self.pattern);
    field("blocks", self.blocks);
    field("reason", self.reason);
    field("banned_by", self.banned_by);
  }
};

}  // namespace linnet
