"""`compare=previous` adds the period before."""

from datetime import datetime, timedelta, timezone

import pytest

from campaign import CLICKS
from clicking import answer, ask

BERLIN = {"tz": "Europe/Berlin"}
BY_MONTH = {"interval": "month"}
# Each is a period, more parameters, and the period before. Berlin's clocks go forward on 29 March 2026.
PERIODS = {
    "days": ("2026-02-08", "2026-02-14", {}, "2026-02-01T00:00:00Z", "2026-02-08T00:00:00Z"),
    "days with a short one": (
        "2026-03-23",
        "2026-03-29",
        BERLIN,
        "2026-03-15T23:00:00Z",
        "2026-03-22T23:00:00Z",
    ),
    "days after a short one": (
        "2026-03-30",
        "2026-04-05",
        BERLIN,
        "2026-03-22T23:00:00Z",
        "2026-03-29T22:00:00Z",
    ),
    "a month": ("2026-03-01", "2026-03-31", BY_MONTH, "2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"),
    "a month by the day": ("2026-03-01", "2026-03-31", {}, "2026-01-29T00:00:00Z", "2026-03-01T00:00:00Z"),
    "local months": (
        "2026-04-01",
        "2026-06-30",
        BY_MONTH | BERLIN,
        "2025-12-31T23:00:00Z",
        "2026-03-31T22:00:00Z",
    ),
    "a part of a month": (
        "2026-03-01",
        "2026-03-10",
        BY_MONTH,
        "2026-02-01T00:00:00Z",
        "2026-02-11T00:00:00Z",
    ),
    "times": (
        "2026-03-01T10:00:00Z",
        "2026-03-01T11:30:00Z",
        {},
        "2026-03-01T08:30:00Z",
        "2026-03-01T10:00:00Z",
    ),
}


@pytest.mark.embedded
@pytest.mark.parametrize("name", PERIODS)
def test_the_period_before_is_as_long_by_the_calendar(shared, name):
    start, end, more, previous_start, previous_end = PERIODS[name]
    stats = answer(shared.admin, compare="previous", to=end, **{"from": start}, **more)
    assert stats["previous"]["from"] == previous_start
    assert stats["previous"]["to"] == previous_end
    assert len(stats["previous"]["series"]) == len(stats["series"])


def next_week():
    today = datetime.now(timezone.utc).date()
    return {"from": today + timedelta(days=1), "to": today + timedelta(days=7), "compare": "previous"}


@pytest.mark.clickhouse
def test_the_period_before_has_its_own_totals_and_series(campaign):
    stats = answer(campaign, **next_week())
    assert stats["clicks"] == 0
    previous = stats["previous"]
    assert previous["clicks"] == CLICKS
    assert previous["bot_clicks"] == 1
    assert previous["unique_visitors"] == answer(campaign)["unique_visitors"]
    assert sum(bucket["clicks"] for bucket in previous["series"]) == CLICKS


@pytest.mark.clickhouse
def test_the_period_before_has_the_same_scope_and_filters(campaign):
    assert answer(campaign, "urls/letter/stats", country="DE", **next_week())["previous"]["clicks"] == 4


@pytest.mark.embedded
def test_nothing_is_compared_unless_it_is_asked_for(shared):
    assert "previous" not in answer(shared.admin)
    assert ask(shared.admin, "stats", compare="last_year").error == (400, "INVALID_REQUEST")
