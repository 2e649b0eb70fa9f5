"""Filters on clicks that are still raw. `support/campaign.py` lists the clicks."""

import pytest

from campaign import CLICKS
from city_database import BERLIN, TOKYO
from clicking import FIREFOX, IPHONE, answer, ask, click, counts, live_clicks, visitor

pytestmark = pytest.mark.clickhouse

BREAKDOWNS = {
    "country": "countries",
    "region": "regions",
    "city": "cities",
    "device": "devices",
    "browser": "browsers",
    "system": "systems",
    "referrer": "referrers",
    "source": "sources",
    "variant": "variants",
    "utm_source": "utm_sources",
    "utm_medium": "utm_mediums",
    "utm_campaign": "utm_campaigns",
    "utm_term": "utm_terms",
    "utm_content": "utm_contents",
}


def test_the_last_row_of_each_breakdown_is_a_filter_that_finds_its_clicks(campaign):
    stats = answer(campaign)
    for name, breakdown in BREAKDOWNS.items():
        row = stats[breakdown][-1]
        assert answer(campaign, **{name: row["value"]})["clicks"] == row["clicks"], name


def test_unknown_finds_the_click_that_has_no_traits(campaign):
    assert (
        answer(campaign, **dict.fromkeys(["country", "region", "city", "device"], "unknown"))["clicks"] == 1
    )


def test_different_filters_narrow_every_figure(campaign):
    stats = answer(campaign, country="DE", device="mobile")
    assert stats["clicks"] == 4
    assert stats["unique_visitors"] == 2
    assert sum(bucket["clicks"] for bucket in stats["series"]) == 4
    assert counts(stats["cities"]) == {"Berlin, Berlin, DE": 3, "Munich, Bavaria, DE": 1}
    assert counts(stats["utm_sources"]) == {"newsletter": 3, "google": 1}
    assert counts(stats["tags"]) == {"spring": 4, "owned": 3}


def test_a_repeated_filter_takes_either_value(campaign):
    stats = answer(campaign, country=["FR", "JP"], utm_campaign="spring")
    assert counts(stats["countries"]) == {"FR": 1, "JP": 1}


def test_filters_narrow_a_link_and_a_tag(campaign):
    assert answer(campaign, "urls/letter/stats", country="DE")["clicks"] == 4
    assert answer(campaign, tag="spring", country="JP")["clicks"] == 1


def test_filters_apply_to_bots(campaign):
    assert counts(answer(campaign, city="Berlin")["bots"]) == {"crawler": 1}
    assert answer(campaign, city="Munich")["bot_clicks"] == 0


def test_only_countries_devices_and_referrers_match_in_any_letter_case(campaign):
    assert answer(campaign, country="de", device="MOBILE", referrer="Search.Example")["clicks"] == 1
    assert answer(campaign, utm_source="Google")["clicks"] == 0
    assert answer(campaign, browser="firefox")["clicks"] == 0


def test_a_bare_name_matches_every_place_of_that_name(campaign):
    assert counts(answer(campaign, city="Paris")["countries"]) == {"FR": 1, "US": 1}
    assert answer(campaign, region="Bavaria")["clicks"] == 2
    assert answer(campaign, city="Par")["clicks"] == 0


def test_an_empty_filter_is_ignored(campaign):
    assert answer(campaign, country="", utm_source="")["clicks"] == CLICKS


def test_top_links_are_ranked_by_the_filtered_clicks(campaign):
    top = answer(campaign, "stats/top", country=["US", "JP"])["items"]
    assert [(link["short_code"], link["clicks"]) for link in top] == [("advert", 2), ("poster", 1)]


def test_trends_count_the_filtered_clicks(campaign):
    links = [{"code": code} for code in ["letter", "advert", "poster"]]
    trends = campaign.api("POST", "stats/trends?country=DE", {"links": links}).json["items"]
    assert [sum(days) for days in trends] == [4, 1, 0]


def test_raw_clicks_are_filtered(campaign):
    of_link = answer(campaign, "urls/letter/clicks", city="Munich")["items"]
    assert sorted(one["device"] for one in of_link) == ["desktop", "mobile"]
    of_workspace = answer(campaign, "clicks", country="JP")["items"]
    assert sorted(one["short_code"] for one in of_workspace) == ["advert", "poster"]


def test_the_live_stream_is_filtered(shared, team):
    code = team.create("https://example.com/?utm_source=mail")["short_code"]
    visitors = [visitor(BERLIN, FIREFOX), visitor(TOKYO, IPHONE), visitor(BERLIN, IPHONE)]
    with live_clicks(team, city="Berlin", device="mobile", utm_source="mail") as clicks:
        click(shared.admin, [(code, headers) for headers in visitors])
        first = next(clicks)
    assert first["city"] == "Berlin, Berlin, DE"
    assert first["device"] == "mobile"
    assert first["utm_source"] == "mail"


def test_ordinary_clicks_are_not_flagged(campaign):
    stats = answer(campaign, country="DE")
    assert stats["sampled_clicks"] == 0
    assert stats["shed_clicks"] == 0
    assert stats["clicks_without_campaigns"] == 0


@pytest.mark.embedded
@pytest.mark.parametrize(
    "filters",
    [{"country": "Germany"}, {"device": "fridge"}, {"city": "(other)"}, {"source": list(range(101))}],
    ids=["a country's name", "an unknown device", "(other)", "too many values"],
)
def test_a_wrong_filter_is_refused_by_every_call(campaign, filters):
    for path in ["stats", "stats/top", "stats/live", "clicks", "urls/letter/stats", "urls/letter/clicks"]:
        assert ask(campaign, path, **filters).error == (400, "INVALID_REQUEST"), path


@pytest.mark.embedded
def test_trends_refuse_a_wrong_filter(campaign):
    reply = campaign.api("POST", "stats/trends?device=fridge", {"links": [{"code": "letter"}]})
    assert reply.error == (400, "INVALID_REQUEST")


@pytest.mark.embedded
def test_a_hundred_values_are_taken(campaign):
    assert answer(campaign, source=["qr", *range(99)])["clicks"] == 1


@pytest.mark.embedded
def test_missed_codes_take_no_filter(shared):
    assert ask(shared.admin, "stats/missed", country="DE").error == (400, "INVALID_REQUEST")
