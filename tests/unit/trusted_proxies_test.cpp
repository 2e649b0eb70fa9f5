#include "http/trusted_proxies.hpp"

#include <gtest/gtest.h>

#include "support/scratch.hpp"

namespace linnet::test {
namespace {

using http::TrustedProxies;

class TrustedProxiesTest : public testing::Test {
 protected:
  TrustedProxiesTest() { proxies.set_own_host("go.example.com"); }

  [[nodiscard]] Remote client_of(std::initializer_list<http::Field> fields) const {
    http::RequestHead head;
    for (const http::Field& field : fields) head.fields.push_back(field);
    return proxies.client_behind(must(IpAddress::parse("172.17.0.1")), head);
  }
  [[nodiscard]] std::string address_of(std::initializer_list<http::Field> fields) const {
    return client_of(fields).address.to_host();
  }

  TrustedProxies proxies = must(TrustedProxies::parse({"private", "cloudflare", "198.51.100.128/25"}));
};

TEST_F(TrustedProxiesTest, TheClientIsTheFirstUntrustedAddressFromTheRight) {
  for (const auto& [hops, client] : {std::pair("192.0.2.1, 203.0.113.9, 104.16.0.1,10.0.0.1", "203.0.113.9"),
                                     {"10.0.0.7, 10.0.0.1", "10.0.0.7"},
                                     {"203.0.113.9:4711", "203.0.113.9"},
                                     {"[2001:db8::1]:443, ::ffff:10.0.0.1", "[2001:db8::1]"},
                                     {"203.0.113.9, unknown, 10.0.0.1", "10.0.0.1"}})
    EXPECT_EQ(address_of({{"x-forwarded-for", hops}}), client) << hops;
  EXPECT_EQ(address_of({{"X-Forwarded-For", "192.0.2.1"},
                        {"X-Forwarded-For", "198.51.100.127"},
                        {"X-Forwarded-For", "198.51.100.128"}}),
            "198.51.100.127");
}

TEST_F(TrustedProxiesTest, OtherFieldsCountOnlyWithoutXForwardedFor) {
  const http::Field forwarded{"Forwarded", R"(for=192.0.2.1, proto=https;For="[2001:db8::1]:4711")"};
  const http::Field real_ip{"X-Real-IP", "192.0.2.2"};
  EXPECT_EQ(address_of({forwarded}), "[2001:db8::1]");
  EXPECT_EQ(address_of({forwarded, real_ip}), "192.0.2.2");
  EXPECT_EQ(address_of({forwarded, real_ip, {"X-Forwarded-For", "192.0.2.3"}}), "192.0.2.3");
}

TEST_F(TrustedProxiesTest, CloudflareIsBelievedAboutOneHopAndNotForAStrangersWorker) {
  EXPECT_EQ(address_of({{"X-Forwarded-For", "192.0.2.1, 104.16.0.2, 104.16.0.1"}}), "104.16.0.2");
  EXPECT_EQ(address_of({{"X-Forwarded-For", "192.0.2.1, 2a06:98c0:3600::103"}}), "[2a06:98c0:3600::103]");
  const http::Field hops{"X-Forwarded-For", "192.0.2.1, 104.16.0.1"};
  EXPECT_EQ(address_of({hops, {"CF-Worker", "example.com"}}), "192.0.2.1");
  for (const char* zone : {"other.example", "ample.com"})
    EXPECT_EQ(address_of({hops, {"CF-Worker", zone}}), "104.16.0.1") << zone;
}

TEST_F(TrustedProxiesTest, OnlyThePeerItselfMayBeEverybody) {
  EXPECT_TRUE(client_of({}).may_be_everybody());
  EXPECT_FALSE(client_of({{"X-Forwarded-For", "10.0.0.7"}}).may_be_everybody());
}

TEST_F(TrustedProxiesTest, ByDefaultOnlyLoopbackNamesTheHostAndTheScheme) {
  const IpAddress gateway = must(IpAddress::parse("172.17.0.1"));
  EXPECT_TRUE(proxies.trusts_fully(gateway));
  proxies.doubt_all_but_loopback();
  EXPECT_TRUE(proxies.trusts(gateway) && !proxies.trusts_fully(gateway));
  EXPECT_TRUE(proxies.trusts_fully(must(IpAddress::parse("::1"))));
}

TEST(TrustedProxies, RefusesWhatIsNoRange) {
  for (const char* bad : {"10.0.0.0/33", "10.0.0", "010.0.0.1", "public"})
    EXPECT_FALSE(TrustedProxies::parse({bad})) << bad;
}

}  // namespace
}  // namespace linnet::test
