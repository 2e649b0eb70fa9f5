"""Filters on clicks that have been rolled up: each is answered exactly, or refused."""

import pytest

from city_database import BERLIN, TOKYO, city_database
from clicking import FIREFOX, IPHONE, answer, ask, click, counts, visitor
from fake_clock import DAY
from harness import TARGET, eventually

pytestmark = pytest.mark.embedded

# The clock starts at noon on 15 June 2030.
THAT_DAY = {"from": "2030-06-15", "to": "2030-06-15"}
DAY_AFTER = "2030-06-16T00:00:00Z"


@pytest.fixture
def aged(linnet, clock):
    """Gives a server so many days after the clicks, once it has rolled them up."""
    cities = linnet.home / "cities.mmdb"
    cities.write_bytes(city_database())
    linnet.environment["LINNET_CLICKS_CITY_DATABASE"] = str(cities)
    server = linnet.serve()
    server.create(TARGET + "?utm_source=mail&utm_term=shoes", custom_alias="mail")
    server.create(TARGET + "?utm_source=ad", custom_alias="ad")
    # More than four of each, since so few would stay as they are.
    visits = [("mail", visitor(BERLIN, IPHONE, n)) for n in range(5)]
    visits += [("mail", visitor(TOKYO, FIREFOX, n)) for n in range(6)]
    visits += [("ad", visitor(BERLIN, FIREFOX))] * 7
    click(server, visits)
    assert server.stop() == 0

    def after(days, resolution):
        clock.set(days * DAY)
        later = linnet.serve()
        eventually(lambda: answer(later, **THAT_DAY)["resolution"] == resolution)
        return later

    return after


def test_while_hours_are_kept_places_devices_and_campaigns_can_be_crossed(aged):
    server = aged(40, "quarter_hour")
    stats = answer(server, country="DE", utm_source="mail", **THAT_DAY)
    assert stats["clicks"] == 5
    assert stats["unique_visitors"] == 5
    assert counts(stats["browsers"]) == {"Mobile Safari": 5}
    assert answer(server, city="Berlin", device="desktop", **THAT_DAY)["clicks"] == 7

    for other in [{"browser": "Firefox"}, {"referrer": "direct"}, {"utm_term": "shoes"}]:
        for path in ["stats", "stats/top", "urls/mail/stats"]:
            refusal = ask(server, path, **other, **THAT_DAY)
            assert refusal.error == (400, "NOT_ANSWERABLE"), (path, other)
            assert refusal.json["answerable_from"] == DAY_AFTER
            assert "2030-06-16" in refusal.json["message"]

    from_then_on = {"from": DAY_AFTER, "browser": "Firefox"}
    assert answer(server, **from_then_on)["clicks"] == 0
    assert ask(server, "stats", compare="previous", **from_then_on).error == (400, "NOT_ANSWERABLE")


def test_clicks_that_are_kept_only_by_the_day_take_no_filter(aged):
    server = aged(400, "day")
    stats = answer(server, **THAT_DAY)
    assert counts(stats["utm_sources"]) == {"mail": 11, "ad": 7}
    assert counts(stats["cities"]) == {"Berlin, Berlin, DE": 12, "Tokyo, Tokyo, JP": 6}
    refusal = ask(server, "stats", country="DE", **THAT_DAY)
    assert refusal.error == (400, "NOT_ANSWERABLE")
    assert refusal.json["answerable_from"] == DAY_AFTER


def test_answers_say_from_when_each_grain_is_kept(linnet, clock):
    days = {"raw": 1, "minute": 2, "hour": 3, "day": 4}
    server = linnet.serve(**{f"LINNET_RETENTION_{grain.upper()}_DAYS": str(n) for grain, n in days.items()})
    kept_from = {grain: f"2030-06-{15 - n}T00:00:00Z" for grain, n in days.items()}
    assert answer(server)["kept_from"] == kept_from
    assert answer(server, "clicks")["kept_from"] == kept_from["raw"]
