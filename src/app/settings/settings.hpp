#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "accounts/identity/admin_key.hpp"
#include "accounts/identity/jwt_verifier.hpp"
#include "accounts/identity/oidc_options.hpp"
#include "api/node_role.hpp"
#include "app/data/daily_backup_options.hpp"
#include "app/node_kind.hpp"
#include "backends/clickhouse/url.hpp"
#include "backends/kafka/handle.hpp"
#include "backends/postgres/stores.hpp"
#include "backends/redis/address.hpp"
#include "base/observe/log.hpp"
#include "certificates/acme_options.hpp"
#include "clicks/capture/click_options.hpp"
#include "http/endpoint.hpp"
#include "http/server_options.hpp"
#include "links/codes/code_format.hpp"
#include "links/link_policy.hpp"
#include "mail/mail_options.hpp"
#include "resolve/cache_options.hpp"
#include "resolve/redirect_policy.hpp"
#include "safety/safety_options.hpp"
#include "telemetry/options.hpp"

namespace linnet {

/// Every setting, checked and in the form that its part of the server takes.
struct Settings {
  NodeRole role = NodeRole::all;
  std::string data_directory;
  DailyBackupOptions backups;
  /// With no URL, the store is embedded.
  postgres::StoreOptions store;
  /// With no final slash. Empty for a node in the home region.
  std::string home_url;
  std::optional<redis::Url> redis_url;
  std::string redis_ca_file;
  std::optional<clickhouse::Url> clickhouse_url;
  kafka::Options kafka;
  http::Endpoint listen;
  std::optional<http::Endpoint> metrics_listen;
  std::optional<http::Endpoint> tls_listen;
  http::CertificateFiles certificates;
  std::string acme_webroot;
  AcmeOptions acme;
  std::optional<WebUrl> base_url;
  http::ServerOptions server;
  Seconds drain_delay{};
  std::optional<AdminKey> admin_key;
  bool allows_anonymous = false;
  JwtOptions jwts;
  OidcOptions oidc;
  MailOptions mail;
  /// Empty for one that the store has.
  std::string encryption_key;
  std::vector<std::string> cors_origins;
  LinkPolicy links;
  CodeFormat codes;
  RedirectPolicy redirects;
  CacheOptions cache;
  ClickOptions clicks;
  std::string country_database;
  /// A file or a folder. Empty for the data directory.
  std::string city_database;
  std::vector<std::string> dns_servers;
  SafetyOptions safety;
  bool webhooks_may_be_private = false;
  LogLevel log_level = LogLevel::info;
  LogFormat log_format = LogFormat::text;
  TelemetryOptions telemetry;

  [[nodiscard]] NodeKind kind() const {
    const auto shared = home_url.empty() ? NodeKind::Place::home_region : NodeKind::Place::other_region;
    return {role, store.url.empty() ? NodeKind::Place::embedded : shared, clickhouse_url.has_value()};
  }
};

using Environment = std::map<std::string, std::string>;

/// Where settings come from. Each overrides those before it.
struct SettingSources {
  /// A TOML file. If empty, the one that LINNET_CONFIG names, if any.
  std::string file;
  Environment environment;
  /// Each is KEY=VALUE, from --set or from a flag.
  std::vector<std::string> assignments;
};

struct LoadedSettings {
  Settings settings;
  std::vector<std::string> warnings;
  /// The result as TOML, with secrets hidden and with where each value came from.
  std::string listing;
};

Result<LoadedSettings> load_settings(const SettingSources& sources);

}  // namespace linnet
