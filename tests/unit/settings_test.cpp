#include "app/settings/settings.hpp"

#include <gtest/gtest.h>

#include "app/settings/setting_relations.hpp"
#include "app/settings/setting_table.hpp"
#include "cli/when.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

TEST(Settings, TheCommandLineBeatsTheEnvironmentWhichBeatsTheFile) {
  const Scratch scratch;
  const std::string file =
      scratch.file_with("linnet.toml", "[cache]\nmemory_mb = 1\nfilter_mb = 1\nmax_age_seconds = 1\n");
  const Environment environment{
      {"LINNET_CONFIG", file}, {"LINNET_CACHE_FILTER_MB", "2"}, {"LINNET_CACHE_MAX_AGE_SECONDS", "2"}};
  const CacheOptions cache =
      must(load_settings({"", environment, {"cache.max_age_seconds=3"}})).settings.cache;
  EXPECT_EQ(cache.memory_bytes, 1 << 20);
  EXPECT_EQ(cache.filter_bytes, 2 << 20);
  EXPECT_EQ(cache.max_age, Seconds(3));
}

TEST(Settings, TheDataDirectoryFollowsXdg) {
  EXPECT_EQ(must(load_settings({"", {{"HOME", "/h"}, {"XDG_DATA_HOME", ""}}})).settings.data_directory,
            "/h/.local/share/linnet");
  EXPECT_EQ(must(load_settings({"", {{"HOME", "/h"}, {"XDG_DATA_HOME", "/x"}}})).settings.data_directory,
            "/x/linnet");
}

TEST(Settings, AListIsCommaSeparatedOrJson) {
  for (const char* text : {"https, Mailto", R"(["https","mailto"])"}) {
    EXPECT_EQ(must(load_settings({"", {{"LINNET_LINKS_SCHEMES", text}}})).settings.links.targets.schemes,
              (std::vector<std::string>{"https", "mailto"}));
  }
}

TEST(Settings, ASecretComesFromAFileAndIsNeverShown) {
  const Scratch scratch;
  const auto loaded = must(load_settings(
      {"", {{"LINNET_AUTH_ADMIN_KEY_FILE", scratch.file_with("key", "sixteen-letters!\r\n")}}}));
  EXPECT_TRUE(must(loaded.settings.admin_key).matches("sixteen-letters!"));
  EXPECT_FALSE(contains(loaded.listing, "sixteen"));
  EXPECT_FALSE(contains(error_of(load_settings({"", {}, {"auth.admin_key=hunter2"}})).message, "hunter2"));
}

TEST(Settings, AnUnknownVariableOnlyWarns) {
  const auto loaded =
      must(load_settings({"", {{"LINNET_CACHE_MEMORY", "1"}, {"LINNET_SERVER", "x"}, {"OTHER", "x"}}}));
  ASSERT_EQ(loaded.warnings.size(), 1);
  EXPECT_TRUE(contains(loaded.warnings.front(), "LINNET_CACHE_MEMORY_MB"));
}

TEST(Settings, AnErrorNamesItsCause) {
  for (const auto& [assignment, cause] :
       std::vector<std::pair<std::string, std::string>>{{"cache.memry_mb=1", "\"cache.memory_mb\""},
                                                        {"cache.memory_mb=1GB", "whole number"},
                                                        {"cache.memory_mb", "KEY=VALUE"},
                                                        {"links.max_url_length=16385", "16384"},
                                                        {"links.schemes=https,data", "never"},
                                                        {"redirect.default_type=303", "308"},
                                                        {"links.case_insensitive=maybe", "true"},
                                                        {"codes.alphabet=hex", "base58"},
                                                        {"scan.service=web_risk", "scan.api_key"},
                                                        {"http.base_url=https://example.com/api", "own"},
                                                        {"http.listen=8080", "port"},
                                                        {"http.base_url=example.com", "https://"},
                                                        {"http.base_url=https://example.com/?a", "query"}}) {
    EXPECT_TRUE(contains(error_of(load_settings({"", {}, {assignment}})).message, cause)) << assignment;
  }
  const Scratch scratch;
  for (const char* toml : {"[cache]\nmemory = 1", "[cache]\nmemory_mb = [1]", "[cache]\nmemory_mb = 1.5",
                           "[cache]\nmemory_mb = "}) {
    EXPECT_TRUE(contains(error_of(load_settings({scratch.file_with("bad.toml", toml)})).message, "line 2"))
        << toml;
  }
}

TEST(Settings, ADefaultIsTheOptionsOwn) {
  const Settings loaded = must(load_settings({"", {{"HOME", "/h"}}})).settings;
  const Settings plain;
  EXPECT_EQ(loaded.cache.memory_bytes, plain.cache.memory_bytes);
  EXPECT_EQ(loaded.server.idle_timeout, plain.server.idle_timeout);
  EXPECT_EQ(loaded.safety.limits.redirects.most, plain.safety.limits.redirects.most);
  EXPECT_EQ(loaded.kafka.topic, plain.kafka.topic);
}

TEST(Settings, NoRowDependsOnAnotherRowsPlaceInTheTable) {
  const std::map<std::string_view, SettingValue> given{{"auth.audience", {"linnet"}},
                                                       {"auth.issuer", {"https://id.example"}},
                                                       {"auth.jwks_url", {"https://id.example/keys"}},
                                                       {"auth.oidc_client_id", {"linnet"}},
                                                       {"clickhouse.url", {"http://127.0.0.1:8123/linnet"}},
                                                       {"kafka.brokers", {"127.0.0.1:9092"}},
                                                       {"tls.dir", {"/certificates"}},
                                                       {"tls.listen", {"127.0.0.1:443"}}};
  Settings settings;
  std::vector<SettingDefinition> table = setting_table(settings, {{"HOME", "/h"}});
  std::ranges::reverse(table);
  for (const SettingDefinition& row : table)
    EXPECT_TRUE(row.apply(given.contains(row.key) ? given.at(row.key) : row.default_value)) << row.key;
  EXPECT_FALSE(find_conflict(settings));
  derive_options(settings);
  EXPECT_EQ(settings.oidc.issuer, "https://id.example");
}

TEST(Settings, TheListingLoadsToTheSameValues) {
  const Scratch scratch;
  const auto first = must(load_settings(
      {"", {}, {R"(data.dir=/a "b"\c)", "links.case_insensitive=yes", "http.trusted_proxies="}}));
  const Settings second = must(load_settings({scratch.file_with("listed.toml", first.listing)})).settings;
  EXPECT_EQ(second.data_directory, "/a \"b\"\\c");
  EXPECT_EQ(second.codes, first.settings.codes);
  EXPECT_FALSE(second.server.proxies.trusts(must(IpAddress::parse("::1"))));
}

TEST(When, IsASpanADateOrATime) {
  const Instant now = ManualClock().now();
  for (const char* text : {"7d", "1w", "168h", "2027-03-08", "2027-03-08T01:00:00+01:00"}) {
    EXPECT_EQ(must(cli::parse_when(text, now)), now + std::chrono::days(7)) << text;
  }
  for (const char* text : {"7", "d", "-1d", "01/02/2027", "2027-03-08T00:00:00"})
    EXPECT_FALSE(cli::parse_when(text, now)) << text;
}

}  // namespace
}  // namespace linnet::test
