// The parts of a marketer's question that need no store: a destination's campaign, and the period before.

#include <gtest/gtest.h>

#include "base/text/time_text.hpp"
#include "clicks/capture/visit.hpp"
#include "clicks/stats/calendar.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

std::string campaign_of(const std::string& url) {
  std::string buffer;
  return std::string(campaign_in(url, buffer));
}

TEST(Campaign, StartsAtTheFirstUtmParameterAndEndsAtTheFragment) {
  EXPECT_EQ(campaign_of("https://a.example/?xutm_source=no&utm_source=mail&b=1#utm_medium=no"),
            "utm_source=mail&b=1");
  EXPECT_EQ(campaign_of("https://a.example/#/page?utm_source=no"), "");
  EXPECT_EQ(campaign_of("https://a.example/utm_source=no"), "");
}

TEST(Campaign, SurvivesALongParameterBetweenItsValues) {
  EXPECT_EQ(campaign_of("https://a.example/?utm_term=b&x=" + std::string(9000, 'x') + "&utm_source=a"),
            "utm_source=a&&&utm_term=b&&");
}

std::string before(std::string_view zone, Interval interval, std::string_view from, std::string_view to) {
  const Period period =
      must(Calendar::of_zone(zone)).before({must(parse_rfc3339(from)), must(parse_rfc3339(to))}, interval);
  return format_rfc3339(period.from) + ' ' + format_rfc3339(period.to);
}

TEST(PeriodBefore, HasAsManyLocalDaysAcrossAChangeOfTheClocks) {
  EXPECT_EQ(before("Europe/Berlin", Interval::day, "2027-03-29T00:00:00+02:00", "2027-04-05T00:00:00+02:00"),
            "2027-03-21T23:00:00Z 2027-03-28T22:00:00Z");
}

TEST(PeriodBefore, HasAsManyMonths) {
  EXPECT_EQ(before("UTC", Interval::month, "2027-03-01T00:00:00Z", "2027-04-01T00:00:00Z"),
            "2027-02-01T00:00:00Z 2027-03-01T00:00:00Z");
}

TEST(PeriodBefore, HasAsMuchOfItsLastMonthAndNeverOverlaps) {
  EXPECT_EQ(before("UTC", Interval::month, "2027-01-01T00:00:00Z", "2027-02-11T00:00:00Z"),
            "2026-11-01T00:00:00Z 2026-12-11T00:00:00Z");
  EXPECT_EQ(before("UTC", Interval::month, "2027-03-01T00:00:00Z", "2027-03-31T00:00:00Z"),
            "2027-02-01T00:00:00Z 2027-03-01T00:00:00Z");
}

TEST(PeriodBefore, IsOtherwiseAsLong) {
  EXPECT_EQ(before("UTC", Interval::hour, "2027-03-01T10:00:00Z", "2027-03-01T12:30:00Z"),
            "2027-03-01T07:30:00Z 2027-03-01T10:00:00Z");
}

}  // namespace
}  // namespace linnet::test
