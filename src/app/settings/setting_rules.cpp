#include "app/settings/setting_rules.hpp"

#include "accounts/rules/addresses.hpp"
#include "accounts/rules/domains.hpp"
#include "accounts/rules/workspaces.hpp"
#include "api/base_url.hpp"
#include "backends/postgres/client/server.hpp"
#include "backends/postgres/slot_map.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace linnet::setting {

Result<std::string> http_url(const std::string& text) {
  const auto url = WebUrl::parse(printable(text));
  if (!url || !url->is_http()) return invalid("{} is not an http or https URL.", quote(text));
  return text;
}

Result<std::string> https_url(const std::string& text) {
  const auto url = WebUrl::parse(printable(text));
  if (!url || url->scheme != "https") return invalid("{} is not an https URL.", quote(text));
  return url->text();
}

Result<std::string> email_address(const std::string& text) { return check_email(text); }

Result<std::string> service_url(const std::string& text) {
  const auto url = WebUrl::parse(printable(text));
  if (!url || !url->is_http() || url->rest != "/")
    return invalid("It must be an http or https URL with no path and no password.");
  return url->origin();
}

Result<std::string> browser_origin(const std::string& text) {
  const auto url = WebUrl::parse(printable(text));
  if (text != "*" && (!url || url->rest != "/"))
    return invalid("{} is not an origin, such as https://app.example.com, or *.", quote(text));
  std::string origin = url ? url->origin() : text;
  if (const std::string port = origin.starts_with("https") ? ":443" : ":80"; origin.ends_with(port))
    origin.resize(origin.size() - port.size());
  return origin;
}

Result<std::string> domain_name(const std::string& text) { return check_host_name(text); }

Result<std::string> workspace_name(const std::string& text) {
  TRY(check_workspace_name(text));
  return text;
}

Result<std::string> dns_server(const std::string& text) {
  const auto address = IpAddress::parse(text);
  const auto endpoint = address ? http::Endpoint{*address, 53} : http::Endpoint::parse(text);
  if (!endpoint) return invalid("{} is not an IP address, with a port or without.", quote(text));
  return endpoint->text();
}

Result<std::string> scheme(const std::string& text) {
  const auto name = scheme_of(text + ':');
  if (!name || name->size() != text.size())
    return invalid("{} is not a scheme's name, such as https or mailto.", quote(text));
  if (is_dangerous_scheme(*name))
    return invalid("{} can run code or read files in a visitor's browser, and is never allowed.",
                   quote(text));
  return *name;
}

Result<std::string> postgres_url(const std::string& text) {
  TRY(postgres::check_url(text));
  return text;
}

Result<std::string> replica_url(const std::string& text) {
  if (const Result<> checked = postgres::check_url(text); !checked)
    return invalid("One of the URLs is not valid. {} For a URL with commas, write the list as a JSON array.",
                   checked.error().message);
  return text;
}

Result<std::string> home_url(const std::string& text) {
  TRY_ASSIGN(const WebUrl url, api::BaseUrl::parse(text));
  return url.origin() + url.rest.substr(0, url.rest.size() - 1);
}

Result<std::string> broker(const std::string& text) {
  if (!std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || is_one_of(c, ".-_:[]"); }))
    return invalid("Each broker is HOST:PORT. TLS and SASL go in kafka.options.");
  return text;
}

Result<std::string> kafka_name(const std::string& text) {
  if (text.empty() || text.size() > 249 ||
      !std::ranges::all_of(text, [](char c) { return is_alphanumeric(c) || is_one_of(c, ".-_"); }))
    return invalid("{} is not a name of up to 249 letters, digits, dots, - and _.", quote(text));
  return text;
}

Result<std::string> cdn_id(const std::string& text) {
  if (!std::ranges::all_of(text, is_alphanumeric))
    return invalid("{} is not an id, of letters and digits.", quote(text));
  return text;
}

Result<std::string> cdn_token(const std::string& text) {
  if (!std::ranges::all_of(text, is_visible)) return invalid("A token has no spaces or control characters.");
  return text;
}

Result<std::string> traces_url(const std::string& text) {
  const auto url = WebUrl::parse(printable(text));
  if (!url || !url->is_http())
    return invalid("It must be an http or https URL with no password, such as http://127.0.0.1:4318.");
  return url->origin() + (url->rest == "/" ? "/v1/traces" : url->rest);
}

Result<std::string> traces_header(const std::string& text) {
  const auto [name, value] = cut(text, '=');
  if (name.empty() || !std::ranges::all_of(name, is_unreserved) || value.empty() ||
      has_control_character(value))
    return invalid("Each item must be NAME=VALUE, on one line.");
  return fmt::format("{}: {}", name, value);
}

Result<std::vector<postgres::ShardUrls>> shard_urls(const SettingValue& value) {
  if (value.size() > postgres::most_shards)
    return invalid("A store has {} shards at most.", postgres::most_shards);
  std::vector<postgres::ShardUrls> shards;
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
            shards.size() + 1, checked.error().message);
    }
    shards.push_back({urls.front(), {urls.begin() + 1, urls.end()}});
  }
  return shards;
}

}  // namespace linnet::setting
