#include <gtest/gtest.h>

#include "certificates/schedule.hpp"

namespace linnet {
namespace {

using std::chrono::days;
using std::chrono::hours;
using std::chrono::minutes;

constexpr Instant issue_day = std::chrono::sys_days(std::chrono::year(2027) / 1 / 1);
constexpr WorkspaceId agency{7};
constexpr WorkspaceId bakery{8};

http::Validity lasting(Milliseconds lifetime) { return {issue_day, issue_day + lifetime}; }

CertificateRecord record_with(http::Validity validity) { return {.chain = "a chain", .validity = validity}; }

/// How many first orders the budget allows a workspace, each for a registered domain of its own.
int first_orders_allowed(OrderBudget& budget, WorkspaceId workspace) {
  int count = 0;
  while (budget.take(fmt::format("shop-{}-{}.com", static_cast<int>(workspace), count), workspace, false))
    ++count;
  return count;
}

TEST(Renewal, ComesWithAThirdOfALongLifeLeft) {
  EXPECT_EQ(usual_renewal(lasting(days(90))), issue_day + days(60));
}

TEST(Renewal, ComesHalfwayThroughAShortLife) {
  EXPECT_EQ(usual_renewal(lasting(hours(160))), issue_day + hours(80));
}

TEST(Renewal, LiesInTheAuthoritysWindow) {
  const RenewalWindow window{issue_day + days(10), issue_day + days(12)};

  for (const std::uint64_t random :
       {std::uint64_t{0}, std::uint64_t{172'799'999}, std::uint64_t{172'800'001}, UINT64_MAX}) {
    const Instant chosen = renewal_in(window, lasting(days(90)), issue_day + days(60), random);
    EXPECT_GE(chosen, window.start);
    EXPECT_LE(chosen, window.end);
  }
}

TEST(Renewal, StaysWhereItWasWhileTheWindowHoldsIt) {
  const Instant planned = issue_day + days(11);
  EXPECT_EQ(renewal_in({issue_day + days(10), issue_day + days(12)}, lasting(days(90)), planned, 5), planned);
}

TEST(Renewal, IsNotPutOffUntilTheLastDays) {
  const RenewalWindow too_late{issue_day + days(89), issue_day + days(200)};
  EXPECT_EQ(renewal_in(too_late, lasting(days(90)), issue_day + days(60), 5), issue_day + days(75));
}

TEST(Renewal, IsAskedAboutAgainWithinADayWhateverTheAuthoritySays) {
  EXPECT_EQ(pause_between_asks(days(30), lasting(days(90))), hours(24));
}

TEST(Renewal, IsNotAskedAboutInALoop) {
  EXPECT_EQ(pause_between_asks(Seconds(1), lasting(days(90))), minutes(1));
}

/// The times of the orders in the first `span` for a host whose every order fails.
std::vector<Instant> failing_orders(CertificateRecord record, Milliseconds span, bool is_hurried) {
  for (Instant now = issue_day; now < issue_day + span;) {
    record.ordered.push_back(now);
    ++record.failures;
    now = std::max(now + (is_hurried ? Seconds(1) : back_off(record, now)), earliest_order(record));
  }
  return record.ordered;
}

void expect_at_most_four_an_hour(const std::vector<Instant>& orders) {
  ASSERT_GT(orders.size(), 4U);
  for (std::size_t i = 4; i < orders.size(); ++i) EXPECT_GE(orders[i] - orders[i - 4], hours(1));
}

TEST(FailingOrders, StayUnderFiveAnHour) { expect_at_most_four_an_hour(failing_orders({}, days(3), false)); }

TEST(FailingOrders, StayUnderFiveAnHourThoughAnOwnerKeepsRetrying) {
  expect_at_most_four_an_hour(failing_orders({}, hours(5), true));
}

TEST(FailingOrders, StayUnderFiveAnHourAsACertificateRunsOut) {
  expect_at_most_four_an_hour(failing_orders(record_with(lasting(hours(2))), hours(5), false));
}

TEST(FailingOrders, DoNotGetAHostPausedInAYear) {
  constexpr std::size_t failures_in_a_row_that_pause = 1152;
  EXPECT_LT(failing_orders({}, days(365), false).size(), failures_in_a_row_that_pause);
}

TEST(FailingOrders, AreRetriedBeforeTheCertificateExpires) {
  CertificateRecord record = record_with(lasting(hours(4)));
  record.failures = 20;
  EXPECT_EQ(back_off(record, issue_day), hours(1));
}

TEST(AHost, GetsNoSixthCertificateInAWeek) {
  CertificateRecord record = record_with(lasting(days(90)));
  for (int i = 0; i < 5; ++i) record.issued.push_back(issue_day + hours(i));
  record.ordered = record.issued;
  EXPECT_EQ(earliest_order(record), issue_day + days(7));
}

TEST(AHost, WaitsForAsLongAsTheAuthorityAsks) {
  EXPECT_EQ(earliest_order({.held_until = issue_day + days(2)}), issue_day + days(2));
}

TEST(SharedLimits, GiveOneWorkspaceAHundredFirstOrders) {
  OrderBudget budget(issue_day);
  EXPECT_EQ(first_orders_allowed(budget, agency), 100);
}

TEST(SharedLimits, LeaveRoomForAnotherWorkspace) {
  OrderBudget budget(issue_day);
  first_orders_allowed(budget, agency);
  EXPECT_TRUE(budget.take("bakery.com", bakery, false));
}

TEST(SharedLimits, KeepNinetyOrdersForRenewals) {
  OrderBudget budget(issue_day);
  for (const WorkspaceId workspace : {agency, bakery, first_workspace})
    first_orders_allowed(budget, workspace);
  int renewals = 0;
  while (budget.take("old.com", agency, true)) ++renewals;
  EXPECT_EQ(renewals, 90);
}

TEST(SharedLimits, CountTheStoredOrdersOfTheLastThreeHours) {
  OrderBudget budget(issue_day);
  budget.count("a.com", agency,
               {.ordered = {issue_day - hours(4), issue_day - hours(2), issue_day - hours(1)}});
  EXPECT_EQ(first_orders_allowed(budget, agency), 98);
}

TEST(SharedLimits, GiveARegisteredDomainFiftyNewHostsAWeek) {
  OrderBudget budget(issue_day);
  for (int i = 0; i < 50; ++i)
    budget.count(fmt::format("{}.example.co.uk", i), agency, {.first_issued_at = issue_day - days(6)});
  EXPECT_FALSE(budget.take("more.example.co.uk", bakery, false));
  EXPECT_TRUE(budget.take("more.other.co.uk", bakery, false));
  EXPECT_TRUE(budget.take("1.example.co.uk", agency, true));
}

TEST(ACertificatesRecord, KeepsItsTimesWhenStored) {
  CertificateRecord record = record_with(lasting(days(90)));
  record.ordered = {issue_day, issue_day + Milliseconds(1)};
  const CertificateRecord read = CertificateRecord::from_text(record.text());
  EXPECT_EQ(read.ordered, record.ordered);
  EXPECT_EQ(read.validity.expires_at, issue_day + days(90));
  EXPECT_EQ(read.asks_at, Instant::max());
  EXPECT_EQ(read.retry_at, Instant::min());
}

TEST(ACertificatesRecord, ThatIsDamagedCallsForANewOrder) {
  EXPECT_FALSE(CertificateRecord::from_text(R"({"chain": "-----BEG)").has_certificate());
}

}  // namespace
}  // namespace linnet
