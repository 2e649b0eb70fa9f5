// What single settings take. Each function checks a value by itself, and gives it in the form that is kept.
#pragma once

#include <string>

#include "app/settings/setting_table.hpp"

namespace linnet::setting {

Result<std::string> http_url(const std::string& text);
Result<std::string> https_url(const std::string& text);
Result<std::string> email_address(const std::string& text);
/// Gives it without a final slash.
Result<std::string> service_url(const std::string& text);
/// Gives it as a browser writes it, without the scheme's own port.
Result<std::string> browser_origin(const std::string& text);
Result<std::string> domain_name(const std::string& text);
Result<std::string> workspace_name(const std::string& text);
Result<std::string> dns_server(const std::string& text);
Result<std::string> scheme(const std::string& text);
Result<std::string> postgres_url(const std::string& text);
Result<std::string> replica_url(const std::string& text);
Result<std::string> home_url(const std::string& text);
Result<std::string> broker(const std::string& text);
Result<std::string> kafka_name(const std::string& text);
Result<std::string> cdn_id(const std::string& text);
Result<std::string> cdn_token(const std::string& text);
Result<std::string> traces_url(const std::string& text);
/// Takes NAME=VALUE, and gives a header's line.
Result<std::string> traces_header(const std::string& text);

/// Each item is a shard's URL, and then its replicas', with spaces between them.
Result<std::vector<postgres::ShardUrls>> shard_urls(const SettingValue& value);

}  // namespace linnet::setting
