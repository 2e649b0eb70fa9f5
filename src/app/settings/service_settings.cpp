#include "app/settings/service_settings.hpp"

#include "api/base_url.hpp"
#include "backends/postgres/client/server.hpp"
#include "backends/postgres/slot_map.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet {
namespace {

/// Without a final slash.
Result<std::string> service_url(const std::string& text) {
  const auto url = WebUrl::parse(printable(text));
  if (!url || !url->is_http() || url->rest != "/")
    return invalid("It must be an http or https URL with no path and no password.");
  return url->origin();
}

}  // namespace

Result<> set_store_url(const SettingValue& value, Settings& settings) {
  settings.store.url = value.front();
  if (!settings.store.url.empty()) return postgres::check_url(settings.store.url);
  if (settings.role != NodeRole::all)
    return invalid("A node with a role of its own needs a PostgreSQL database to share with the others.");
  if (!settings.store.replica_urls.empty())
    return invalid("store.replica_urls names replicas, so this must name their primary.");
  if (!settings.store.shards.empty())
    return invalid("store.shard_urls names shards, so this must name the home database.");
  if (!settings.home_url.empty())
    return invalid("A node in another region needs the home region's database.");
  return Done{};
}

Result<> set_replica_urls(const SettingValue& value, Settings& settings) {
  for (const std::string& url : value) {
    if (const Result<> checked = postgres::check_url(url); !checked)
      return invalid(
          "One of the URLs is not valid. {} For a URL with commas, write the list as a JSON array.",
          checked.error().message);
  }
  settings.store.replica_urls = value;
  return Done{};
}

Result<> set_shard_urls(const SettingValue& value, Settings& settings) {
  if (value.size() > postgres::most_shards)
    return invalid("A store has {} shards at most.", postgres::most_shards);
  for (const std::string& item : value) {
    std::vector<std::string> urls;
    for (const std::string_view url : split(item, ' ')) {
      if (!url.empty()) urls.emplace_back(url);
    }
    if (urls.empty()) urls.emplace_back();
    for (const std::string& url : urls) {
      if (const Result<> checked = postgres::check_url(url); !checked)
        return invalid(
            "Shard {} has a URL that is not valid. {} For a URL with commas, write the list as a JSON array.",
            settings.store.shards.size() + 1, checked.error().message);
    }
    settings.store.shards.push_back({urls.front(), {urls.begin() + 1, urls.end()}});
  }
  return Done{};
}

Result<> set_home_url(const SettingValue& value, Settings& settings) {
  if (value.front().empty()) return Done{};
  const Result<WebUrl> url = api::BaseUrl::parse(value.front());
  if (!url) return url.error();
  if (settings.role == NodeRole::worker)
    return invalid("Periodic jobs run in the home region, so a worker belongs there.");
  settings.store.is_far = true;
  settings.home_url = url->origin() + url->rest.substr(0, url->rest.size() - 1);
  return Done{};
}

Result<> set_brokers(const SettingValue& value, Settings& settings) {
  if (!value.empty() && !settings.clickhouse_url)
    return invalid("Clicks go from Kafka into ClickHouse, so set clickhouse.url too.");
  for (const std::string& broker : value) {
    if (!std::ranges::all_of(broker, [](char c) { return is_alphanumeric(c) || is_one_of(c, ".-_:[]"); }))
      return invalid("Each broker is HOST:PORT. TLS and SASL go in kafka.options.");
  }
  settings.kafka.brokers = value;
  return Done{};
}

Result<> set_kafka_name(std::string kafka::Options::* field, const SettingValue& value, Settings& settings) {
  const std::string& name = value.front();
  if (name.empty() || name.size() > 249 ||
      !std::ranges::all_of(name, [](char c) { return is_alphanumeric(c) || is_one_of(c, ".-_"); }))
    return invalid("{} is not a name of up to 249 letters, digits, dots, - and _.", quote(name));
  settings.kafka.*field = name;
  return Done{};
}

Result<> set_kafka_options(const SettingValue& value, Settings& settings) {
  for (const std::string& text : value) {
    auto property = kafka::parse_property(text);
    if (!property) return property.error();
    settings.kafka.properties.push_back(std::move(*property));
  }
  return Done{};
}

Result<> set_scan_url(const SettingValue& value, Settings& settings) {
  ScanOptions& scan = settings.safety.scan;
  if ((scan.service == ThreatService::none) != scan.api_key.empty())
    return invalid("Set both scan.service and scan.api_key, or neither.");
  const Result<std::string> url = value.front().empty() ? "" : service_url(value.front());
  scan.url = url.value_or("");
  return url ? Result<>() : url.error();
}

Result<> set_cdn_ids(const SettingValue& value, Settings& settings) {
  for (const std::string& id : value) {
    if (!std::ranges::all_of(id, is_alphanumeric))
      return invalid("{} is not an id, of letters and digits.", quote(id));
  }
  settings.safety.cdn.ids = value;
  return Done{};
}

Result<> set_cdn_token(const SettingValue& value, Settings& settings) {
  CdnOptions& cdn = settings.safety.cdn;
  cdn.token = value.front();
  if (!std::ranges::all_of(cdn.token, is_visible))
    return invalid("A token has no spaces or control characters.");
  if ((cdn.kind == CdnKind::cloudflare || cdn.kind == CdnKind::fastly) &&
      (cdn.token.empty() || cdn.ids.empty()))
    return invalid("That cdn.kind needs cdn.token and cdn.ids.");
  return Done{};
}

Result<> set_cdn_urls(const SettingValue& value, Settings& settings) {
  CdnOptions& cdn = settings.safety.cdn;
  for (const std::string& text : value) {
    Result<std::string> url = service_url(text);
    if (!url) return url.error();
    cdn.urls.push_back(std::move(*url));
  }
  if (cdn.kind == CdnKind::http && cdn.urls.empty()) return invalid("Name each cache that is to be purged.");
  if (cdn.kind == CdnKind::none && (!cdn.urls.empty() || !cdn.ids.empty()))
    return invalid("Set cdn.kind too, or nothing is purged.");
  if (cdn.kind != CdnKind::none)
    settings.redirects.tag_field = cdn.kind == CdnKind::cloudflare ? "Cache-Tag" : "Surrogate-Key";
  return Done{};
}

Result<> set_traces_url(const SettingValue& value, Settings& settings) {
  if (value.front().empty()) return Done{};
  const auto url = WebUrl::parse(printable(value.front()));
  if (!url || !url->is_http())
    return invalid("It must be an http or https URL with no password, such as http://127.0.0.1:4318.");
  settings.telemetry.traces_url = url->origin() + (url->rest == "/" ? "/v1/traces" : url->rest);
  return Done{};
}

Result<> set_traces_headers(const SettingValue& value, Settings& settings) {
  for (const std::string& item : value) {
    const auto [name, text] = cut(item, '=');
    if (name.empty() || !std::ranges::all_of(name, is_unreserved) || text.empty() ||
        has_control_character(text))
      return invalid("Each item must be NAME=VALUE, on one line.");
    settings.telemetry.traces_fields.push_back(fmt::format("{}: {}", name, text));
  }
  return Done{};
}

}  // namespace linnet
