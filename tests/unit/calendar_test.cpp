#include "clicks/stats/calendar.hpp"

#include <gtest/gtest.h>

#include "base/text/time_text.hpp"
#include "support/scratch.hpp"

namespace linnet::test {
namespace {

using Times = std::vector<std::string>;

Times starts(std::string_view zone, Interval interval, std::string_view from, std::string_view to) {
  Times times;
  const Period period{must(parse_rfc3339(from)), must(parse_rfc3339(to))};
  for (const Instant start : must(must(Calendar::of_zone(zone)).buckets(interval, period, 100)))
    times.push_back(format_rfc3339(start).substr(0, 16));
  return times;
}

TEST(Calendar, DaysFollowDaylightSaving) {
  EXPECT_EQ(starts("Europe/Paris", Interval::day, "2027-03-28T10:00:00Z", "2027-03-29T22:00:00Z"),
            (Times{"2027-03-27T23:00", "2027-03-28T22:00"}));
  // Here the clocks skip midnight itself, and Samoa skipped a whole day.
  EXPECT_EQ(starts("America/Sao_Paulo", Interval::day, "2017-10-14T12:00:00Z", "2017-10-16T12:00:00Z"),
            (Times{"2017-10-14T03:00", "2017-10-15T03:00", "2017-10-16T02:00"}));
  EXPECT_EQ(starts("Pacific/Apia", Interval::day, "2011-12-29T12:00:00Z", "2011-12-31T12:00:00Z"),
            (Times{"2011-12-29T10:00", "2011-12-30T10:00", "2011-12-31T10:00"}));
}

TEST(Calendar, HoursAndMonthsStartWhenTheZonesDo) {
  for (const char* zone : {"Asia/Kathmandu", "+05:45"}) {
    EXPECT_EQ(starts(zone, Interval::hour, "2027-01-01T00:00:00Z", "2027-01-01T01:00:00Z"),
              (Times{"2026-12-31T23:15", "2027-01-01T00:15"}));
  }
  EXPECT_EQ(starts("America/New_York", Interval::month, "2027-03-31T12:00:00Z", "2027-04-02T00:00:00Z"),
            (Times{"2027-03-01T05:00", "2027-04-01T04:00"}));
  EXPECT_EQ(
      starts("Europe/Paris", Interval::hour, "2027-10-31T00:00:00+02:00", "2027-11-01T00:00:00+01:00").size(),
      25);
}

TEST(Calendar, HoursFindTheirPlaceAgainAfterAChangeOfHalfAnHour) {
  EXPECT_EQ(starts("Australia/Lord_Howe", Interval::hour, "2027-10-02T14:30:00Z", "2027-10-02T17:30:00Z"),
            (Times{"2027-10-02T14:30", "2027-10-02T15:30", "2027-10-02T16:00", "2027-10-02T17:00"}));
  EXPECT_EQ(starts("Australia/Lord_Howe", Interval::hour, "2027-04-03T14:00:00Z", "2027-04-03T17:00:00Z"),
            (Times{"2027-04-03T14:00", "2027-04-03T15:00", "2027-04-03T15:30", "2027-04-03T16:30"}));
}

TEST(Calendar, TakesOnlyZones) {
  for (const char* name :
       {"Mars/Olympus", "Europe", "/etc/passwd", "Europe/../UTC", "localtime", "libc:UTC", "+05:07"})
    EXPECT_TRUE(contains(error_of(Calendar::of_zone(name)).message, name));
}

}  // namespace
}  // namespace linnet::test
