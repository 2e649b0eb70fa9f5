#include "app/settings/setting_relations.hpp"

#include "base/text/unicode.hpp"

namespace linnet {
namespace {

using Conflict = std::optional<SettingConflict>;

Conflict in_sign_in(const Settings& settings) {
  const JwtOptions& jwts = settings.jwts;
  if (!jwts.jwks_url.empty() && (jwts.issuer.empty() || jwts.audience.empty()))
    return {{"auth.jwks_url",
             "Set auth.issuer and auth.audience too, or tokens that are meant for other services would be "
             "taken."}};
  const auto issuer = WebUrl::parse(printable(jwts.issuer));
  if (!settings.oidc.client_id.empty() && (!issuer || !issuer->is_http()))
    return {{"auth.oidc_client_id", "Set auth.issuer too, to the provider's URL."}};
  if (OidcOptions{jwts.issuer}.is_google() && !settings.oidc.staff_workspace.empty() &&
      settings.oidc.domains.empty())
    return {{"auth.oidc_workspace",
             "Anybody can have an account at this provider, so set auth.oidc_domains too."}};
  return std::nullopt;
}

Conflict in_mail(const Settings& settings) {
  if (!settings.mail.server) return std::nullopt;
  if (!settings.mail.from)
    return {{"mail.url", "Set mail.from too, to the address that messages come from."}};
  if (!settings.base_url)
    return {{"mail.url", "Set http.base_url too, since the links in messages start with it."}};
  return std::nullopt;
}

Conflict in_cdn(const Settings& settings) {
  const CdnOptions& cdn = settings.safety.cdn;
  const bool is_a_service = cdn.kind == CdnKind::cloudflare || cdn.kind == CdnKind::fastly;
  if (is_a_service && (cdn.token.empty() || cdn.ids.empty()))
    return {{"cdn.token", "That cdn.kind needs cdn.token and cdn.ids."}};
  if (cdn.kind == CdnKind::http && cdn.urls.empty())
    return {{"cdn.urls", "Name each cache that is to be purged."}};
  if (cdn.kind == CdnKind::none && (!cdn.urls.empty() || !cdn.ids.empty()))
    return {{"cdn.urls", "Set cdn.kind too, or nothing is purged."}};
  return std::nullopt;
}

Conflict in_services(const Settings& settings) {
  if (!settings.kafka.brokers.empty() && !settings.clickhouse_url)
    return {{"kafka.brokers", "Clicks go from Kafka into ClickHouse, so set clickhouse.url too."}};
  if (!settings.home_url.empty() && settings.role == NodeRole::worker)
    return {{"region.home_url", "Periodic jobs run in the home region, so a worker belongs there."}};
  const ScanOptions& scan = settings.safety.scan;
  if ((scan.service == ThreatService::none) != scan.api_key.empty())
    return {{"scan.url", "Set both scan.service and scan.api_key, or neither."}};
  return std::nullopt;
}

Conflict in_store(const Settings& settings) {
  if (!settings.store.url.empty()) return std::nullopt;
  if (settings.role != NodeRole::all)
    return {
        {"store.url", "A node with a role of its own needs a PostgreSQL database to share with the others."}};
  if (!settings.store.replica_urls.empty())
    return {{"store.url", "store.replica_urls names replicas, so this must name their primary."}};
  if (!settings.store.shards.empty())
    return {{"store.url", "store.shard_urls names shards, so this must name the home database."}};
  if (!settings.home_url.empty())
    return {{"store.url", "A node in another region needs the home region's database."}};
  return std::nullopt;
}

Conflict in_tls(const Settings& settings) {
  const http::CertificateFiles& files = settings.certificates;
  if (!files.key.empty() && files.chain.empty())
    return {{"tls.listen", "tls.key is set, so set tls.cert too."}};
  if (settings.acme.is_on && !settings.base_url)
    return {
        {"tls.acme",
         "Set http.base_url too, such as https://sho.rt, since its host is the first to get a certificate."}};
  const bool has_certificates = !files.chain.empty() || !files.folder.empty() || settings.acme.is_on;
  if (has_certificates && !settings.tls_listen)
    return {{"tls.listen", "Certificates are set, so say where to serve HTTPS, such as [::]:443."}};
  if (!has_certificates && settings.tls_listen)
    return {{"tls.listen",
             "HTTPS needs certificates. Turn on tls.acme, or set tls.cert and tls.key, or tls.dir."}};
  return std::nullopt;
}

}  // namespace

std::optional<SettingConflict> find_conflict(const Settings& settings) {
  for (const auto check : {in_sign_in, in_mail, in_cdn, in_services, in_store, in_tls}) {
    if (const Conflict conflict = check(settings)) return conflict;
  }
  return std::nullopt;
}

void derive_options(Settings& settings) {
  settings.oidc.issuer = settings.jwts.issuer;
  settings.store.is_far = !settings.home_url.empty();
  if (settings.base_url) settings.server.proxies.set_own_host(settings.base_url->host.text());
  if (const CdnKind kind = settings.safety.cdn.kind; kind != CdnKind::none)
    settings.redirects.tag_field = kind == CdnKind::cloudflare ? "Cache-Tag" : "Surrogate-Key";
}

}  // namespace linnet
