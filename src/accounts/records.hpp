#pragma once

// What accounts are made of. Each record is stored as a JSON object of the fields that its `visit` names, so
// those names never change. The audit log leaves out the `hidden` ones, which are secret or personal.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "base/system/clock.hpp"
#include "links/model/caller.hpp"

namespace linnet {

/// From one counter for all kinds. A workspace's is its WorkspaceId, a domain's its DomainId, and a user's or
/// a key's its CallerId.
using RecordId = std::uint64_t;

struct Record {
  RecordId id = 0;
  /// Whose it is, and whose audit log hears of it. Users and sessions are the first workspace's.
  WorkspaceId workspace = first_workspace;
  Instant created_at;

  static constexpr std::array<std::string_view, 0> hidden{};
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

  [[nodiscard]] bool counts_as_trusted() const {
    return is_trusted || static_cast<WorkspaceId>(id) == first_workspace;
  }

  static void visit(auto& self, auto& field) {
    field("name", self.name);
    field("is_being_erased", self.is_being_erased);
    field("is_trusted", self.is_trusted);
    field("founder", self.founder);
  }
};

struct User : Record {
  static constexpr std::string_view kind = "user";
  static constexpr auto hidden =
      std::to_array<std::string_view>({"email", "name", "password_hash", "subject"});

  /// A user who signs in elsewhere has a `subject`, the "sub" of their JWTs, and may have no email or
  /// password.
  std::string email;
  std::string name;
  std::string password_hash;
  std::string subject;
  bool is_admin = false;

  static void visit(auto& self, auto& field) {
    field("email", self.email);
    field("name", self.name);
    field("password_hash", self.password_hash);
    field("subject", self.subject);
    field("is_admin", self.is_admin);
  }
};

struct Membership : Record {
  static constexpr std::string_view kind = "membership";

  RecordId user = 0;
  Role role = Role::viewer;

  static void visit(auto& self, auto& field) {
    field("user", self.user);
    field("role", self.role);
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

  static void visit(auto& self, auto& field) {
    TokenRecord::visit(self, field);
    field("sealed_secret", self.sealed_secret);
    field("name", self.name);
    field("prefix", self.prefix);
    field("role", self.role);
    field("is_admin", self.is_admin);
    field("domain", self.domain);
    field("user", self.user);
  }
};

struct Session : TokenRecord {
  static constexpr std::string_view kind = "session";

  RecordId user = 0;

  static void visit(auto& self, auto& field) {
    TokenRecord::visit(self, field);
    field("user", self.user);
  }
};

struct Invitation : TokenRecord {
  static constexpr std::string_view kind = "invitation";

  std::string email;
  Role role = Role::viewer;

  static void visit(auto& self, auto& field) {
    TokenRecord::visit(self, field);
    field("email", self.email);
    field("role", self.role);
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

  static void visit(auto& self, auto& field) {
    field("url", self.url);
    field("secret", self.secret);
    field("events", self.events);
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

  static void visit(auto& self, auto& field) {
    field("pattern", self.pattern);
    field("blocks", self.blocks);
    field("reason", self.reason);
    field("banned_by", self.banned_by);
  }
};

}  // namespace linnet
