#include "app/settings/setting_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "api/base_url.hpp"
#include "app/machine.hpp"
#include "app/settings/service_settings.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "safety/limits/rate_table.hpp"

namespace linnet {
namespace {

template <class Value>
using Setter = void (*)(Settings&, Value);
using Count = std::uint32_t;
using Days = std::chrono::days;

SettingDefinition number(std::string_view key, Count usual, Count least, Count most, Setter<Count> set) {
  return {key,
          SettingKind::number,
          {std::to_string(usual)},
          [=](const SettingValue& value, Settings& settings) -> Result<> {
            const auto count = parse_integer<Count>(value.front());
            if (!count || *count < least || *count > most) {
              return invalid("{} is not a whole number from {} to {}.", quote(value.front()), least, most);
            }
            set(settings, *count);
            return Done{};
          }};
}

SettingDefinition boolean(std::string_view key, bool usual, Setter<bool> set) {
  return {key,
          SettingKind::boolean,
          {usual ? "true" : "false"},
          [=](const SettingValue& value, Settings& settings) -> Result<> {
            const auto truth = parse_boolean(value.front());
            if (!truth) return invalid("{} is neither true nor false.", quote(value.front()));
            set(settings, *truth);
            return Done{};
          }};
}

SettingDefinition text(std::string_view key, const std::string& usual, Setter<const std::string&> set) {
  return {key, SettingKind::text, {usual}, [=](const SettingValue& value, Settings& settings) {
            set(settings, value.front());
            return Result<>();
          }};
}

SettingDefinition secret(std::string_view key, Setter<const std::string&> set) {
  SettingDefinition definition = text(key, "", set);
  definition.kind = SettingKind::secret;
  return definition;
}

SettingDefinition limit(std::string_view key, Count usual, Seconds window, Limit RateLimits::* field) {
  SettingDefinition definition = number(key, usual, 0, RateTable::greatest_limit, [](Settings&, Count) {});
  definition.apply = [=, check = definition.apply](const SettingValue& value, Settings& settings) {
    settings.safety.limits.*field = {parse_integer<Count>(value.front()).value_or(0), window};
    return check(value, settings);
  };
  return definition;
}

SettingDefinition paths(std::string_view key, std::vector<std::string> SafetyOptions::* field) {
  return {key, SettingKind::list, {}, [=](const SettingValue& value, Settings& settings) {
            settings.safety.*field = value;
            return Result<>();
          }};
}

/// The first name is the default. `set` gets the place of the one that was chosen.
SettingDefinition choice(std::string_view key, const std::vector<std::string>& names,
                         Setter<std::size_t> set) {
  return {key,
          SettingKind::text,
          {names.front()},
          [=](const SettingValue& value, Settings& settings) -> Result<> {
            const auto chosen = std::ranges::find(names, to_lower(value.front()));
            if (chosen == names.end())
              return invalid("{} is none of {}.", quote(value.front()), fmt::join(names, ", "));
            set(settings, chosen - names.begin());
            return Done{};
          }};
}

template <class Field, class Value>
Result<> assign(Field& field, Result<Value> value) {
  if (!value) return value.error();
  field = std::move(*value);
  return Done{};
}

/// An empty text leaves the setting off.
template <class Value>
SettingDefinition optional(std::string_view key, SettingKind kind, std::optional<Value> Settings::* field,
                           Result<Value> (*parse)(std::string_view)) {
  return {key, kind, {""}, [=](const SettingValue& value, Settings& settings) {
            return value.front().empty() ? Result<>() : assign(settings.*field, parse(value.front()));
          }};
}

Result<> set_data_directory(const SettingValue& value, Settings& settings) {
  if (value.front().empty()) return invalid("No folder is named. Give one with --data.");
  settings.data_directory = value.front();
  return Done{};
}

Result<> set_jwks_url(const SettingValue& value, Settings& settings) {
  JwtOptions& jwts = settings.jwts;
  jwts.jwks_url = value.front();
  if (jwts.jwks_url.empty()) return Done{};
  if (const auto url = WebUrl::parse(printable(jwts.jwks_url)); !url || !url->is_http())
    return invalid("{} is not an http or https URL.", quote(jwts.jwks_url));
  if (jwts.issuer.empty() || jwts.audience.empty())
    return invalid(
        "Set auth.issuer and auth.audience too, or tokens that are meant for other services would be taken.");
  return Done{};
}

Result<> set_oidc_client(const SettingValue& value, Settings& settings) {
  settings.oidc.client_id = value.front();
  settings.oidc.issuer = settings.jwts.issuer;
  if (value.front().empty()) return Done{};
  if (const auto url = WebUrl::parse(printable(settings.oidc.issuer)); !url || !url->is_http())
    return invalid("Set auth.issuer too, to the provider's URL.");
  return Done{};
}

Result<> set_origins(const SettingValue& value, Settings& settings) {
  for (const std::string& origin : value) {
    const auto url = WebUrl::parse(printable(origin));
    if (origin != "*" && (!url || url->rest != "/"))
      return invalid("{} is not an origin, such as https://app.example.com, or *.", quote(origin));
    // As a browser writes it, without the scheme's own port.
    std::string text = url ? url->origin() : origin;
    if (const std::string port = text.starts_with("https") ? ":443" : ":80"; text.ends_with(port))
      text.resize(text.size() - port.size());
    settings.cors_origins.push_back(std::move(text));
  }
  return Done{};
}

Result<> set_dns_servers(const SettingValue& value, Settings& settings) {
  for (const std::string& server : value) {
    const auto address = IpAddress::parse(server);
    const auto endpoint = address ? http::Endpoint{*address, 53} : http::Endpoint::parse(server);
    if (!endpoint) return invalid("{} is not an IP address, with a port or without.", quote(server));
    settings.dns_servers.push_back(endpoint->text());
  }
  return Done{};
}

Result<> set_listen(const SettingValue& value, Settings& settings) {
  return assign(settings.listen, http::Endpoint::parse(value.front()));
}

Result<> set_tls_listen(const SettingValue& value, Settings& settings) {
  const http::CertificateFiles& files = settings.certificates;
  if (!files.key.empty() && files.chain.empty()) return invalid("tls.key is set, so set tls.cert too.");
  const bool has_certificates = !files.chain.empty() || !files.folder.empty();
  if (value.front().empty())
    return has_certificates ? invalid("Certificates are set, so say where to serve HTTPS, such as [::]:443.")
                            : Result<>();
  if (!has_certificates) return invalid("HTTPS needs certificates. Set tls.cert and tls.key, or tls.dir.");
  return assign(settings.tls_listen, http::Endpoint::parse(value.front()));
}

SettingValue default_proxies() { return {"private", "cloudflare"}; }

Result<> set_proxies(const SettingValue& value, Settings& settings) {
  Result<> set = assign(settings.server.proxies, http::TrustedProxies::parse(value));
  // Also where it was given, as it is in a file that "linnet config" wrote.
  if (value == default_proxies()) settings.server.proxies.doubt_all_but_loopback();
  if (settings.base_url) settings.server.proxies.set_own_host(settings.base_url->host.text());
  return set;
}

Result<> set_schemes(const SettingValue& value, Settings& settings) {
  if (value.empty()) return invalid("The list is empty, so no link could be created.");
  settings.links.targets.schemes.clear();
  for (const std::string& name : value) {
    const auto scheme = scheme_of(name + ':');
    if (!scheme || scheme->size() != name.size())
      return invalid("{} is not a scheme's name, such as https or mailto.", quote(name));
    if (is_dangerous_scheme(*scheme))
      return invalid("{} can run code or read files in a visitor's browser, and is never allowed.",
                     quote(name));
    settings.links.targets.schemes.push_back(*scheme);
  }
  return Done{};
}

Result<> set_redirect_type(const SettingValue& value, Settings& settings) {
  const auto type = to_redirect_type(parse_integer<int>(value.front()).value_or(0));
  if (!type) return invalid("{} is none of 301, 302, 307 and 308.", quote(value.front()));
  settings.links.default_redirect_type = *type;
  return Done{};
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

}  // namespace

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = to_lower(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

std::vector<SettingDefinition> setting_table(const Environment& environment) {
  constexpr Count hour = 3600;
  constexpr Count year = 365 * 24 * hour;
  constexpr Count century = 36'525;
  constexpr Count tebibyte = 1 << 20;
  constexpr Count most_threads = 256;
  return {
      optional("auth.admin_key", SettingKind::secret, &Settings::admin_key, AdminKey::from_text),
      boolean("auth.anonymous", false, [](Settings& s, bool on) { s.allows_anonymous = on; }),
      text("auth.audience", "", [](Settings& s, const std::string& name) { s.jwts.audience = name; }),
      secret("auth.encryption_key", [](Settings& s, const std::string& key) { s.encryption_key = key; }),
      text("auth.issuer", "", [](Settings& s, const std::string& name) { s.jwts.issuer = name; }),
      {"auth.jwks_url", SettingKind::text, {""}, set_jwks_url},
      {"auth.oidc_client_id", SettingKind::text, {""}, set_oidc_client},
      secret("auth.oidc_client_secret",
             [](Settings& s, const std::string& text) { s.oidc.client_secret = text; }),
      text("auth.oidc_name", "single sign-on",
           [](Settings& s, const std::string& name) { s.oidc.name = name; }),
      boolean("auth.oidc_signup", false, [](Settings& s, bool on) { s.oidc.admits_strangers = on; }),
      number("cache.filter_mb", 512, 0, tebibyte,
             [](Settings& s, Count n) { s.cache.filter_bytes = std::size_t{n} << 20; }),
      number("cache.max_age_seconds", hour, 1, year,
             [](Settings& s, Count n) { s.cache.max_age = Seconds(n); }),
      number("cache.memory_mb", 256, 0, tebibyte,
             [](Settings& s, Count n) { s.cache.memory_bytes = std::size_t{n} << 20; }),
      {"cdn.ids", SettingKind::list, {}, set_cdn_ids},
      choice("cdn.kind", {"none", "cloudflare", "fastly", "http"},
             [](Settings& s, std::size_t i) { s.safety.cdn.kind = static_cast<CdnKind>(i); }),
      {"cdn.token", SettingKind::secret, {""}, set_cdn_token},
      {"cdn.urls", SettingKind::list, {}, set_cdn_urls},
      optional("clickhouse.url", SettingKind::secret, &Settings::clickhouse_url, clickhouse::Url::parse),
      text("clicks.country_database", shipped_file("countries.mmdb"),
           [](Settings& s, const std::string& path) { s.country_database = path; }),
      number("clicks.outbox_mb", 1024, 1, tebibyte,
             [](Settings& s, Count n) { s.clicks.outbox_bytes = std::uint64_t{n} << 20; }),
      choice("codes.alphabet", {"base62", "base58"},
             [](Settings& s, std::size_t i) { s.codes.alphabet = static_cast<Alphabet>(i); }),
      choice("codes.generator", {"counter", "snowflake"},
             [](Settings& s, std::size_t i) { s.codes.generator = static_cast<Generator>(i); }),
      number("codes.length", 7, CodeFormat::shortest, CodeFormat::longest,
             [](Settings& s, Count n) { s.codes.length = n; }),
      {"data.dir", SettingKind::text, {default_data_directory(environment)}, set_data_directory},
      optional("http.base_url", SettingKind::text, &Settings::base_url, api::BaseUrl::parse),
      {"http.cors_origins", SettingKind::list, {}, set_origins},
      number("http.drain_delay_seconds", 0, 0, hour,
             [](Settings& s, Count n) { s.drain_delay = Seconds(n); }),
      number("http.head_timeout_seconds", 10, 1, hour,
             [](Settings& s, Count n) { s.server.head_timeout = Seconds(n); }),
      number("http.idle_timeout_seconds", 75, 1, 24 * hour,
             [](Settings& s, Count n) { s.server.idle_timeout = Seconds(n); }),
      boolean("http.io_uring", true, [](Settings& s, bool on) { s.server.uses_io_uring = on; }),
      {"http.listen", SettingKind::text, {"127.0.0.1:8080"}, set_listen},
      boolean("http.pin_threads", true, [](Settings& s, bool on) { s.server.pins_threads = on; }),
      number("http.threads", std::min(usable_cpus(), most_threads), 1, most_threads,
             [](Settings& s, Count n) { s.server.threads = n; }),
      {"http.trusted_proxies", SettingKind::list, default_proxies(), set_proxies},
      number("kafka.batch_size", 100'000, 1, 1'000'000, [](Settings& s, Count n) { s.kafka.batch_size = n; }),
      {"kafka.brokers", SettingKind::list, {}, set_brokers},
      {"kafka.group",
       SettingKind::text,
       {"linnet-clicks"},
       std::bind_front(set_kafka_name, &kafka::Options::group)},
      {"kafka.options", SettingKind::secret_list, {}, set_kafka_options},
      {"kafka.topic",
       SettingKind::text,
       {"click-events"},
       std::bind_front(set_kafka_name, &kafka::Options::topic)},
      limit("limits.anonymous_per_hour", 60, Seconds(hour), &RateLimits::anonymous),
      limit("limits.anonymous_total_per_hour", 1000, Seconds(hour), &RateLimits::anonymous_total),
      text("limits.asn_database", "",
           [](Settings& s, const std::string& path) { s.safety.limits.network_database = path; }),
      number("limits.challenge_percent", 80, 0, 100,
             [](Settings& s, Count n) { s.safety.limits.challenge_percent = n; }),
      boolean("limits.enabled", true, [](Settings& s, bool on) { s.safety.limits.is_enabled = on; }),
      limit("limits.imports_per_day", 100'000, Days(1), &RateLimits::imports),
      limit("limits.network_per_hour", 600, Seconds(hour), &RateLimits::network),
      limit("limits.redirects_per_minute", 1000, Seconds(60), &RateLimits::redirects),
      limit("limits.repeats_per_minute", 100'000, Seconds(60), &RateLimits::repeats),
      limit("limits.reports_per_hour", 20, Seconds(hour), &RateLimits::reports),
      limit("limits.target_domain_per_hour", 500, Seconds(hour), &RateLimits::target_domain),
      limit("limits.token_per_day", 0, Days(1), &RateLimits::token),
      limit("limits.unknown_codes_per_minute", 100, Seconds(60), &RateLimits::unknown_codes),
      limit("limits.user_per_day", 1000, Days(1), &RateLimits::user),
      limit("limits.workspace_per_day", 0, Days(1), &RateLimits::workspace),
      limit("limits.wrong_keys_per_minute", 30, Seconds(60), &RateLimits::wrong_keys),
      number("links.archive_after_days", 30, 0, century,
             [](Settings& s, Count n) { s.links.archive_after = Days(n); }),
      boolean(
          "links.case_insensitive", false,
          [](Settings& s, bool on) { s.codes.letter_case = on ? LetterCase::ignored : LetterCase::matters; }),
      boolean("links.forward_query", false, [](Settings& s, bool on) { s.links.forwards_query = on; }),
      number("links.max_url_length", TargetPolicy::greatest_max_length, 16, TargetPolicy::greatest_max_length,
             [](Settings& s, Count n) { s.links.targets.max_length = n; }),
      text("links.reserved_file", "",
           [](Settings& s, const std::string& path) { s.safety.reserved_file = path; }),
      {"links.schemes", SettingKind::list, {"http", "https"}, set_schemes},
      number("log.access_percent", 1, 0, 100, [](Settings& s, Count n) { s.telemetry.logged_percent = n; }),
      choice("log.format", {"auto", "json", "text"},
             [](Settings& s, std::size_t i) {
               s.log_format =
                   i == 2 || (i == 0 && isatty(STDERR_FILENO) == 1) ? LogFormat::text : LogFormat::json;
             }),
      choice("log.level", {"info", "warning", "error", "off"},
             [](Settings& s, std::size_t i) { s.log_level = static_cast<LogLevel>(i); }),
      number("log.slow_ms", 50, 1, hour * 1000,
             [](Settings& s, Count n) { s.telemetry.slow = Milliseconds(n); }),
      optional("metrics.listen", SettingKind::text, &Settings::metrics_listen, http::Endpoint::parse),
      choice("node.role", {"all", "redirect", "api", "worker"},
             [](Settings& s, std::size_t i) { s.role = static_cast<NodeRole>(i); }),
      number("redirect.cache_seconds", 300, 0, year,
             [](Settings& s, Count n) { s.redirects.browser_time = Seconds(n); }),
      number("redirect.cdn_seconds", 0, 0, year,
             [](Settings& s, Count n) { s.redirects.cdn_time = Seconds(n); }),
      {"redirect.default_type", SettingKind::number, {"302"}, set_redirect_type},
      text("redis.ca_file", "", [](Settings& s, const std::string& path) { s.redis_ca_file = path; }),
      optional("redis.url", SettingKind::secret, &Settings::redis_url, redis::Url::parse),
      {"region.home_url", SettingKind::text, {""}, set_home_url},
      number("retention.day_days", 1826, 0, century,
             [](Settings& s, Count n) { s.clicks.retention.days = Days(n); }),
      number("retention.hour_days", 365, 0, century,
             [](Settings& s, Count n) { s.clicks.retention.hours = Days(n); }),
      number("retention.minute_days", 30, 0, century,
             [](Settings& s, Count n) { s.clicks.retention.minutes = Days(n); }),
      number("retention.raw_days", 30, 0, century,
             [](Settings& s, Count n) { s.clicks.retention.raw = Days(n); }),
      paths("safety.allow_files", &SafetyOptions::allow_files),
      boolean("safety.allow_private_targets", false,
              [](Settings& s, bool on) { s.links.targets.allow_private = on; }),
      paths("safety.block_files", &SafetyOptions::block_files),
      boolean("safety.dns_check", true, [](Settings& s, bool on) { s.safety.checks_dns = on; }),
      {"safety.dns_servers", SettingKind::list, {}, set_dns_servers},
      secret("scan.api_key", [](Settings& s, const std::string& key) { s.safety.scan.api_key = key; }),
      number("scan.rescan_days", 7, 0, century,
             [](Settings& s, Count n) { s.safety.scan.rescan_after = Days(n); }),
      choice("scan.service", {"none", "safe_browsing", "web_risk"},
             [](Settings& s, std::size_t i) { s.safety.scan.service = static_cast<ThreatService>(i); }),
      {"scan.url", SettingKind::text, {""}, set_scan_url},
      number("store.readers", 2, 1, 64, [](Settings& s, Count n) { s.store.readers = n; }),
      {"store.replica_urls", SettingKind::secret_list, {}, set_replica_urls},
      {"store.shard_urls", SettingKind::secret_list, {}, set_shard_urls},
      number("store.timeout_seconds", 5, 1, 600, [](Settings& s, Count n) { s.store.timeout = Seconds(n); }),
      {"store.url", SettingKind::secret, {""}, set_store_url},
      text("tls.acme_webroot", "", [](Settings& s, const std::string& path) { s.acme_webroot = path; }),
      text("tls.cert", "", [](Settings& s, const std::string& path) { s.certificates.chain = path; }),
      text("tls.dir", "", [](Settings& s, const std::string& path) { s.certificates.folder = path; }),
      text("tls.key", "", [](Settings& s, const std::string& path) { s.certificates.key = path; }),
      {"tls.listen", SettingKind::text, {""}, set_tls_listen},
      {"traces.headers", SettingKind::secret_list, {}, set_traces_headers},
      number("traces.redirect_percent", 1, 0, 100,
             [](Settings& s, Count n) { s.telemetry.traced_redirect_percent = n; }),
      {"traces.url", SettingKind::text, {""}, set_traces_url},
      boolean("webhooks.allow_private", false, [](Settings& s, bool on) { s.webhooks_may_be_private = on; }),
  };
}

}  // namespace linnet
