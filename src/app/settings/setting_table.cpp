#include "app/settings/setting_table.hpp"

#include <unistd.h>

#include "api/base_url.hpp"
#include "app/machine.hpp"
#include "app/settings/setting_kinds.hpp"
#include "app/settings/setting_rules.hpp"
#include "safety/limits/rate_table.hpp"

namespace linnet {
namespace {

using namespace setting;

constexpr Count most_threads = 256;

SettingDefinition limit(std::string_view key, Limit& field) {
  return number(key, field.most, {0, RateTable::greatest_limit});
}

std::string default_data_directory(const Environment& environment) {
  const auto folder = [&](const std::string& variable) {
    const auto found = environment.find(variable);
    return found != environment.end() && found->second.starts_with('/') ? found->second : "";
  };
  if (const std::string data = folder("XDG_DATA_HOME"); !data.empty()) return data + "/linnet";
  const std::string home = folder("HOME").empty() ? home_directory() : folder("HOME");
  return home.empty() ? "" : home + "/.local/share/linnet";
}

SettingDefinition data_directory(std::string_view key, std::string& field, const Environment& environment) {
  return {key, SettingKind::text, {default_data_directory(environment)}, [&field](const SettingValue& value) {
            field = value.front();
            return field.empty() ? invalid("No folder is named. Give one with --data.") : Result<>();
          }};
}

SettingDefinition listen_address(std::string_view key, http::Endpoint& field) {
  return {key, SettingKind::text, {"127.0.0.1:8080"}, [&field](const SettingValue& value) -> Result<> {
            TRY_ASSIGN(field, http::Endpoint::parse(value.front()));
            return Done{};
          }};
}

SettingDefinition trusted_proxies(std::string_view key, http::TrustedProxies& field) {
  const SettingValue usual{"private", "cloudflare"};
  return {key, SettingKind::list, usual, [&field, usual](const SettingValue& value) -> Result<> {
            TRY_ASSIGN(field, http::TrustedProxies::parse(value));
            // The default means the same when it is spelt out, as in a file that "linnet config" wrote.
            if (value == usual) field.doubt_all_but_loopback();
            return Done{};
          }};
}

SettingDefinition kafka_properties(std::string_view key, kafka::Properties& field) {
  return {key, SettingKind::secret_list, {}, [&field](const SettingValue& value) -> Result<> {
            for (const std::string& item : value) {
              TRY_ASSIGN(field.emplace_back(), kafka::parse_property(item));
            }
            return Done{};
          }};
}

SettingDefinition ignores_case(std::string_view key, LetterCase& field) {
  return {key,
          SettingKind::boolean,
          {field == LetterCase::ignored ? "true" : "false"},
          [key, &field](const SettingValue& value) {
            bool is_ignored = false;
            Result<> read = boolean(key, is_ignored).apply(value);
            field = is_ignored ? LetterCase::ignored : LetterCase::matters;
            return read;
          }};
}

SettingDefinition schemes(std::string_view key, std::vector<std::string>& field) {
  SettingDefinition definition = list(key, field, scheme);
  definition.apply = [read = definition.apply](const SettingValue& value) {
    return value.empty() ? invalid("The list is empty, so no link could be created.") : read(value);
  };
  return definition;
}

SettingDefinition log_format(std::string_view key, LogFormat& field) {
  return {key, SettingKind::text, {"auto"}, [&field](const SettingValue& value) -> Result<> {
            const std::vector<std::string> names{"auto", "json", "text"};
            TRY_ASSIGN(const std::size_t chosen, parse_choice(value.front(), names));
            const bool is_text =
                names[chosen] == "auto" ? isatty(STDERR_FILENO) == 1 : names[chosen] == "text";
            field = is_text ? LogFormat::text : LogFormat::json;
            return Done{};
          }};
}

SettingDefinition redirect_type(std::string_view key, RedirectType& field) {
  return {key,
          SettingKind::number,
          {std::to_string(static_cast<int>(field))},
          [&field](const SettingValue& value) -> Result<> {
            const auto type = to_redirect_type(parse_integer<int>(value.front()).value_or(0));
            if (!type) return invalid("{} is none of 301, 302, 307 and 308.", quote(value.front()));
            field = *type;
            return Done{};
          }};
}

SettingDefinition shards(std::string_view key, std::vector<postgres::ShardUrls>& field) {
  return {key, SettingKind::secret_list, {}, [&field](const SettingValue& value) -> Result<> {
            TRY_ASSIGN(field, shard_urls(value));
            return Done{};
          }};
}

SettingDefinition group_rules(std::string_view key, std::vector<GroupRule>& field) {
  return {key, SettingKind::list, {}, [&field](const SettingValue& value) -> Result<> {
            for (const std::string& item : value) {
              TRY_ASSIGN(field.emplace_back(), GroupRule::parse(item));
            }
            return Done{};
          }};
}

SettingDefinition member_role(std::string_view key, Role& field) {
  return {
      key, SettingKind::text, {std::string(name_of(field))}, [&field](const SettingValue& value) -> Result<> {
        constexpr std::array roles{Role::owner, Role::editor, Role::viewer};
        TRY_ASSIGN(const std::size_t chosen, parse_choice(value.front(), {"owner", "editor", "viewer"}));
        field = roles.at(chosen);
        return Done{};
      }};
}

}  // namespace

std::vector<SettingDefinition> setting_table(Settings& s, const Environment& environment) {
  constexpr Count hour = 3600;
  constexpr Count year = 365 * 24 * hour;
  constexpr Count tebibyte = 1 << 20;
  constexpr Bounds percent{0, 100};
  constexpr Bounds up_to_a_century{0, 36'525};
  constexpr std::uint64_t mebibytes = 1 << 20;
  constexpr Seconds seconds(1);
  constexpr std::chrono::days days(1);

  s.country_database = shipped_file("countries.mmdb");
  s.server.threads = std::min(usable_cpus(), most_threads);
  RateLimits& limits = s.safety.limits;
  return {
      optional("auth.admin_key", SettingKind::secret, s.admin_key, AdminKey::from_text),
      boolean("auth.anonymous", s.allows_anonymous),
      text("auth.audience", s.jwts.audience),
      secret("auth.encryption_key", s.encryption_key),
      text("auth.issuer", s.jwts.issuer),
      text("auth.jwks_url", s.jwts.jwks_url, http_url),
      text("auth.oidc_client_id", s.oidc.client_id),
      secret("auth.oidc_client_secret", s.oidc.client_secret),
      list("auth.oidc_domains", s.oidc.domains, domain_name),
      group_rules("auth.oidc_groups", s.oidc.groups),
      text("auth.oidc_groups_claim", s.oidc.groups_claim),
      text("auth.oidc_name", s.oidc.name),
      member_role("auth.oidc_role", s.oidc.staff_role),
      number("auth.oidc_session_hours", s.oidc.session_lifetime, {1, 24}, std::chrono::hours(1)),
      boolean("auth.oidc_signup", s.oidc.admits_strangers),
      boolean("auth.oidc_trust_email", s.oidc.trusts_email),
      text("auth.oidc_workspace", s.oidc.staff_workspace, workspace_name),
      text("backup.dir", s.backups.folder),
      number("backup.keep", s.backups.keep, {1, 1000}),
      number("cache.filter_mb", s.cache.filter_bytes, {0, tebibyte}, mebibytes),
      number("cache.max_age_seconds", s.cache.max_age, {1, year}, seconds),
      number("cache.memory_mb", s.cache.memory_bytes, {0, tebibyte}, mebibytes),
      list("cdn.ids", s.safety.cdn.ids, cdn_id),
      choice("cdn.kind", s.safety.cdn.kind, {"none", "cloudflare", "fastly", "http"}),
      secret("cdn.token", s.safety.cdn.token, cdn_token),
      list("cdn.urls", s.safety.cdn.urls, service_url),
      optional("clickhouse.url", SettingKind::secret, s.clickhouse_url, clickhouse::Url::parse),
      text("clicks.city_database", s.city_database),
      text("clicks.country_database", s.country_database),
      number("clicks.outbox_mb", s.clicks.outbox_bytes, {1, tebibyte}, mebibytes),
      choice("codes.alphabet", s.codes.alphabet, {"base62", "base58"}),
      choice("codes.generator", s.codes.generator, {"counter", "snowflake"}),
      number("codes.length", s.codes.length, {CodeFormat::shortest, CodeFormat::longest}),
      data_directory("data.dir", s.data_directory, environment),
      optional("http.base_url", SettingKind::text, s.base_url, api::BaseUrl::parse),
      list("http.cors_origins", s.cors_origins, browser_origin),
      number("http.drain_delay_seconds", s.drain_delay, {0, hour}, seconds),
      number("http.head_timeout_seconds", s.server.head_timeout, {1, hour}, seconds),
      number("http.idle_timeout_seconds", s.server.idle_timeout, {1, 24 * hour}, seconds),
      boolean("http.io_uring", s.server.uses_io_uring),
      listen_address("http.listen", s.listen),
      boolean("http.pin_threads", s.server.pins_threads),
      number("http.threads", s.server.threads, {1, most_threads}),
      trusted_proxies("http.trusted_proxies", s.server.proxies),
      number("kafka.batch_size", s.kafka.batch_size, {1, 1'000'000}),
      list("kafka.brokers", s.kafka.brokers, broker),
      text("kafka.group", s.kafka.group, kafka_name),
      kafka_properties("kafka.options", s.kafka.properties),
      text("kafka.topic", s.kafka.topic, kafka_name),
      limit("limits.anonymous_per_hour", limits.anonymous),
      limit("limits.anonymous_total_per_hour", limits.anonymous_total),
      text("limits.asn_database", limits.network_database),
      number("limits.challenge_percent", limits.challenge_percent, percent),
      boolean("limits.enabled", limits.is_enabled),
      limit("limits.imports_per_day", limits.imports),
      limit("limits.mails_per_day", limits.mails),
      limit("limits.mails_to_address_per_hour", limits.mails_to_address),
      limit("limits.network_per_hour", limits.network),
      limit("limits.redirects_per_minute", limits.redirects),
      limit("limits.repeats_per_minute", limits.repeats),
      limit("limits.reports_per_hour", limits.reports),
      limit("limits.resets_per_hour", limits.resets),
      limit("limits.target_domain_per_hour", limits.target_domain),
      limit("limits.token_per_day", limits.token),
      limit("limits.unknown_codes_per_minute", limits.unknown_codes),
      limit("limits.user_per_day", limits.user),
      limit("limits.user_without_factor_per_day", limits.user_without_factor),
      limit("limits.workspace_per_day", limits.workspace),
      limit("limits.wrong_keys_per_minute", limits.wrong_keys),
      number("links.archive_after_days", s.links.archive_after, up_to_a_century, days),
      ignores_case("links.case_insensitive", s.codes.letter_case),
      boolean("links.forward_query", s.links.forwards_query),
      number("links.max_url_length", s.links.targets.max_length, {16, TargetPolicy::greatest_max_length}),
      text("links.reserved_file", s.safety.reserved_file),
      schemes("links.schemes", s.links.targets.schemes),
      number("log.access_percent", s.telemetry.logged_percent, percent),
      log_format("log.format", s.log_format),
      choice("log.level", s.log_level, {"info", "warning", "error", "off"}),
      number("log.slow_ms", s.telemetry.slow, {1, hour * 1000}, Milliseconds(1)),
      text("mail.ca_file", s.mail.ca_file),
      optional("mail.from", SettingKind::text, s.mail.from, Mailbox::parse),
      choice("mail.tls", s.mail.tls, {"auto", "required", "off"}),
      optional("mail.url", SettingKind::secret, s.mail.server, SmtpUrl::parse),
      optional("metrics.listen", SettingKind::text, s.metrics_listen, http::Endpoint::parse),
      choice("node.role", s.role, {"all", "redirect", "api", "worker"}),
      number("redirect.cache_seconds", s.redirects.browser_time, {0, year}, seconds),
      number("redirect.cdn_seconds", s.redirects.cdn_time, {0, year}, seconds),
      redirect_type("redirect.default_type", s.links.default_redirect_type),
      text("redis.ca_file", s.redis_ca_file),
      optional("redis.url", SettingKind::secret, s.redis_url, redis::Url::parse),
      text("region.home_url", s.home_url, home_url),
      number("retention.day_days", s.clicks.retention.days, up_to_a_century, days),
      number("retention.hour_days", s.clicks.retention.hours, up_to_a_century, days),
      number("retention.minute_days", s.clicks.retention.minutes, up_to_a_century, days),
      number("retention.raw_days", s.clicks.retention.raw, up_to_a_century, days),
      list("safety.allow_files", s.safety.allow_files),
      boolean("safety.allow_private_targets", s.links.targets.allow_private),
      list("safety.block_files", s.safety.block_files),
      boolean("safety.dns_check", s.safety.checks_dns),
      list("safety.dns_servers", s.dns_servers, dns_server),
      secret("scan.api_key", s.safety.scan.api_key),
      number("scan.rescan_days", s.safety.scan.rescan_after, up_to_a_century, days),
      choice("scan.service", s.safety.scan.service, {"none", "safe_browsing", "web_risk"}),
      text("scan.url", s.safety.scan.url, service_url),
      number("store.readers", s.store.readers, {1, 64}),
      secret_list("store.replica_urls", s.store.replica_urls, replica_url),
      shards("store.shard_urls", s.store.shards),
      number("store.timeout_seconds", s.store.timeout, {1, 600}, seconds),
      secret("store.url", s.store.url, postgres_url),
      boolean("tls.acme", s.acme.is_on),
      text("tls.acme_ca_file", s.acme.ca_file),
      text("tls.acme_directory", s.acme.directory, https_url),
      text("tls.acme_email", s.acme.email, email_address),
      text("tls.acme_webroot", s.acme_webroot),
      text("tls.cert", s.certificates.chain),
      text("tls.dir", s.certificates.folder),
      text("tls.key", s.certificates.key),
      optional("tls.listen", SettingKind::text, s.tls_listen, http::Endpoint::parse),
      secret_list("traces.headers", s.telemetry.traces_fields, traces_header),
      number("traces.redirect_percent", s.telemetry.traced_redirect_percent, percent),
      text("traces.url", s.telemetry.traces_url, traces_url),
      boolean("webhooks.allow_private", s.webhooks_may_be_private),
  };
}

}  // namespace linnet
