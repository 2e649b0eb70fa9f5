#include "links/targets/target_url.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/scratch.hpp"

namespace linnet::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

Result<TargetUrl> check(std::string_view text, const TargetPolicy& policy = {}) {
  const std::vector<WebUrl> own{must(WebUrl::parse("https://sho.rt/s/"))};
  return TargetUrl::check(text, policy, own);
}

TEST(TargetUrl, KeepsWhatFollowsTheHostByteForByte) {
  for (const std::string url :
       {"https://example.com/c%2b%2B?z=%7e&a=1&a=&b#X/y?", "https://example.com/a/../b//c",
        "https://example.com/?", "https://example.com/#", "https://example.com/100%?{a}=[b]|^`\"<>",
        "https://example.com/a\\b@c", "http://example.com:443/", "https://example.com./",
        "https://a_b.xn--a.com/"}) {
    EXPECT_EQ(must(check(url)).text(), url);
  }
}

TEST(TargetUrl, ChangesOnlyWhatAHeaderCannotCarryOrAClientCouldMisread) {
  for (const auto& [given, stored] :
       Cases{{" \tHTTPS://Example.COM?Q=é é\r\n", "https://example.com/?Q=%C3%A9%20%C3%A9"},
             {"https://münchen.example/", "https://xn--mnchen-3ya.example/"},
             {"https://straße.example", "https://xn--strae-oqa.example/"},
             {"https://STRAẞE.example", "https://xn--strae-oqa.example/"},
             {"https://ｅｘａｍｐｌｅ。com", "https://example.com/"},
             {"https://%65xample.com:/", "https://example.com/"},
             {"https:example.com", "https://example.com/"},
             {"https://example.com\\@example.org/", "https://example.com/@example.org/"}}) {
    EXPECT_EQ(must(check(given)).text(), stored);
  }
}

TEST(TargetUrl, NamesTheCauseOfARefusal) {
  for (const auto& [given, cause] : Cases{{"  ", "empty"},
                                          {"www.example.com/a:b", "no scheme"},
                                          {"//example.com", "no scheme"},
                                          {"ftp://example.com/", "scheme"},
                                          {"JavaScript:alert(1)", "scheme"},
                                          {"https://", "no host"},
                                          {"https://me:pw@example.com/", "password"},
                                          {"https://example.com/a\tb", "control"},
                                          {"https://example.com/\u0085a", "control"},
                                          {"https://example.com/\xff", "UTF-8"},
                                          {"https://example.com:65536/", "port"},
                                          {"https://exa mple.com/", "character"},
                                          {"https://é.xn--a.com/", "international"},
                                          {"http://8.8.8.8/", "IP address"},
                                          {"http://2130706433/", "127.0.0.1"},
                                          {"http://0177.0x0.1./", "127.0.0.1"},
                                          {"http://%31%32%37.1/", "127.0.0.1"},
                                          {"http://１２７。０。０。１/", "127.0.0.1"},
                                          {"http://[::ffff:7f00:1]/", "IP address"},
                                          {"http://example.09/", "IPv4"},
                                          {"http://[1.2.3.4]/", "IPv6"},
                                          {"http://LOCALHOST./", "local"},
                                          {"http://wiki/", "local"},
                                          {"http://a.localhost/", "local"},
                                          {"http://db.internal:5432/", "local"},
                                          {"https://sho.rt/s/abc", "loop"},
                                          {"http://SHO.RT./x/%2e%2e/%73/abc", "loop"},
                                          {"https://sho.rt:443\\s\\abc", "loop"}}) {
    const Error error = error_of(check(given));
    EXPECT_TRUE(error.code == ErrorCode::invalid_url && contains(error.message, cause))
        << given << ": " << error.message;
  }
}

TEST(TargetUrl, AllowsTheRestOfTheServicesHost) {
  for (const char* url :
       {"https://sho.rt/shop", "https://sho.rt/s/", "https://sho.rt/s/app/", "https://sho.rt:8443/s/abc"}) {
    EXPECT_TRUE(check(url)) << url;
  }
}

TEST(TargetUrl, MeasuresTheStoredForm) {
  const std::string url = "https://example.com/" + std::string(TargetPolicy::greatest_max_length - 22, 'a');
  EXPECT_TRUE(check(url + "aa"));
  EXPECT_TRUE(contains(error_of(check(url + "aaa")).message, "too long"));
  EXPECT_TRUE(contains(error_of(check(url + "é")).message, "too long"));
}

TEST(TargetUrl, FollowsThePolicy) {
  const TargetPolicy open{.schemes = {"http", "mailto", "myapp", "javascript"}, .allow_private = true};
  EXPECT_EQ(must(check("mailto:a@example.com?subject=a b", open)).text(),
            "mailto:a@example.com?subject=a%20b");
  EXPECT_EQ(must(check("http://0xa.1/", open)).text(), "http://10.0.0.1/");
  for (const char* url : {"http://wiki/", "http://[fd00::1]:81/", "myapp://open/1"})
    EXPECT_TRUE(check(url, open)) << url;
  for (const char* url : {"javascript:1", "http://8.8.8.8/", "myapp://me:pw@x/", "mailto:"})
    EXPECT_FALSE(check(url, open)) << url;
}

TEST(TargetUrl, WhateverPassesIsVisibleAsciiAndPassesUnchanged) {
  const std::vector<std::string> parts{"a", "B.com", ".", "/", "\\", "?", "#",  ":",  "80",   "@",
                                       "%", "%2e",   "é", " ", "[",  "]", "0x", "\n", "xn--", "\xe2"};
  std::mt19937 random(1);
  int passed = 0;
  for (int i = 0; i < 20'000; ++i) {
    std::string url = "https://";
    for (auto count = random() % 8; count > 0; --count) url += parts[random() % parts.size()];
    const auto target = check(url);
    if (!target) continue;
    ++passed;
    ASSERT_TRUE(std::ranges::all_of(target->text(), is_visible) && must(check(target->text())) == *target)
        << url;
  }
  EXPECT_GT(passed, 500);
}

}  // namespace
}  // namespace linnet::test
