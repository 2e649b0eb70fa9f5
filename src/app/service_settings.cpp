#include "app/service_settings.hpp"

#include "backends/postgres/server.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace linnet {

Result<> set_store_url(const SettingValue& value, Settings& settings) {
  settings.store.url = value.front();
  if (!settings.store.url.empty()) return postgres::check_url(settings.store.url);
  if (settings.role != NodeRole::all)
    return invalid("A node with a role of its own needs a PostgreSQL database to share with the others.");
  if (!settings.replica_urls.empty())
    return invalid("store.replica_urls names replicas, so this must name their primary.");
  return Done{};
}

Result<> set_replica_urls(const SettingValue& value, Settings& settings) {
  for (const std::string& url : value) {
    if (const Result<> checked = postgres::check_url(url); !checked)
      return invalid(
          "One of the URLs is not valid. {} For a URL with commas, write the list as a JSON array.",
          checked.error().message);
  }
  settings.replica_urls = value;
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

}  // namespace linnet
