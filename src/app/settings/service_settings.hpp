// The checks of the settings that name outside services. Each sees the settings whose keys come before its
// own.

#pragma once

#include "app/settings/setting_table.hpp"

namespace linnet {

Result<> set_store_url(const SettingValue& value, Settings& settings);
Result<> set_replica_urls(const SettingValue& value, Settings& settings);
/// Each item is a shard's URL, and then its replicas', with spaces between them.
Result<> set_shard_urls(const SettingValue& value, Settings& settings);
Result<> set_home_url(const SettingValue& value, Settings& settings);
Result<> set_brokers(const SettingValue& value, Settings& settings);
Result<> set_kafka_name(std::string kafka::Options::* field, const SettingValue& value, Settings& settings);
Result<> set_kafka_options(const SettingValue& value, Settings& settings);

Result<> set_scan_url(const SettingValue& value, Settings& settings);
Result<> set_cdn_ids(const SettingValue& value, Settings& settings);
Result<> set_cdn_token(const SettingValue& value, Settings& settings);
Result<> set_cdn_urls(const SettingValue& value, Settings& settings);

Result<> set_traces_url(const SettingValue& value, Settings& settings);
/// Each item is NAME=VALUE.
Result<> set_traces_headers(const SettingValue& value, Settings& settings);

}  // namespace linnet
