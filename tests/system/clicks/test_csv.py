"""Breakdowns, series, top links and raw clicks as files for a spreadsheet."""

import codecs

import pytest

from campaign import CLICKS
from clicking import answer, ask, click, rows_of
from harness import TARGET

pytestmark = pytest.mark.embedded

FIRST_COLUMNS = {
    "countries": "country",
    "regions": "region",
    "cities": "city",
    "referrers": "referrer",
    "devices": "device",
    "browsers": "browser",
    "systems": "system",
    "sources": "source",
    "variants": "variant",
    "tags": "tag",
    "utm_sources": "utm_source",
    "utm_mediums": "utm_medium",
    "utm_campaigns": "utm_campaign",
    "utm_terms": "utm_term",
    "utm_contents": "utm_content",
    "bots": "bot_kind",
}
CLICK_COLUMNS = (
    "time bot weight country referrer device browser system source variant "
    "region city utm_source utm_medium utm_campaign utm_term utm_content bot_kind"
).split()


def table(caller, path="stats", **parameters):
    return rows_of(ask(caller, path, format="csv", **parameters))


@pytest.mark.parametrize("breakdown", FIRST_COLUMNS)
def test_a_breakdowns_file_has_the_rows_of_its_json(campaign, breakdown):
    header, *rows = table(campaign, breakdown=breakdown)
    assert header == [FIRST_COLUMNS[breakdown], "clicks"]
    assert rows == [[item["value"], str(item["clicks"])] for item in answer(campaign)[breakdown]]


def test_a_links_file_is_filtered(campaign):
    rows = table(campaign, "urls/letter/stats", breakdown="cities", country="FR")[1:]
    assert rows == [["Paris, Île-de-France, FR", "1"]]


def test_the_series_is_the_default(campaign):
    header, *rows = table(campaign)
    assert header == ["start", "clicks"]
    assert sum(int(clicks) for _, clicks in rows) == CLICKS


def test_a_compared_series_has_the_period_before_beside_it(campaign):
    assert table(campaign, compare="previous", **{"from": "2020-01-02", "to": "2020-01-02"}) == [
        ["start", "clicks", "previous_start", "previous_clicks"],
        ["2020-01-02T00:00:00Z", "0", "2020-01-01T00:00:00Z", "0"],
    ]


@pytest.mark.parametrize("zone, offset", [("Europe/Berlin", "+01:00"), ("America/St_Johns", "-03:30")])
def test_a_day_has_its_own_date_in_any_zone(campaign, zone, offset):
    rows = table(campaign, tz=zone, **{"from": "2020-01-02", "to": "2020-01-02"})
    assert rows[1:] == [["2020-01-02T00:00:00" + offset, "0"]]


def test_a_breakdown_cannot_be_compared(campaign):
    assert campaign.api("GET", "stats?format=csv&breakdown=cities&compare=previous").status == 400


def test_top_links_come_as_a_file(campaign):
    assert table(campaign, "stats/top") == [
        ["short_url", "title", "clicks"],
        ["https://sho.rt/letter", "Newsletter", "5"],
        ["https://sho.rt/advert", "'=Ad", "4"],
        ["https://sho.rt/poster", "", "1"],
    ]


def test_a_workspaces_raw_clicks_have_a_links_columns_and_the_short_url(campaign):
    assert table(campaign, "urls/letter/clicks")[0] == CLICK_COLUMNS
    header, row = table(campaign, "clicks", country="FR")
    assert header == [*CLICK_COLUMNS, "short_url"]
    cells = dict(zip(header, row, strict=True))
    assert cells["city"] == "Paris, Île-de-France, FR"
    assert cells["utm_campaign"] == "spring"
    assert cells["short_url"] == "https://sho.rt/letter"


@pytest.mark.parametrize("path", ["stats", "stats/top", "clicks"])
def test_a_file_is_a_download_that_a_spreadsheet_reads_as_utf8(campaign, path):
    reply = ask(campaign, path, format="csv")
    assert reply.body.startswith(codecs.BOM_UTF8)
    assert reply.headers["Content-Type"].startswith("text/csv")
    assert reply.headers["Content-Disposition"].startswith("attachment")


def test_no_cell_is_a_formula(shared, team):
    values = ["%3D1%2B1", "%2B1", "-1", "%40sum", "a,%22b%22"]
    codes = [team.create(f"{TARGET}?utm_term={value}", tags=["=tag"])["short_code"] for value in values]
    click(shared.admin, [(code, {}) for code in codes])
    defused = {"'=1+1", "'+1", "'-1", "'@sum", 'a,"b"'}
    assert {row[0] for row in table(team, breakdown="utm_terms")[1:]} == defused
    assert {row[CLICK_COLUMNS.index("utm_term")] for row in table(team, "clicks")[1:]} == defused
    assert table(team, breakdown="tags")[1:] == [["'=tag", "5"]]


def test_an_unknown_breakdown_or_format_is_refused(campaign):
    assert ask(campaign, "stats", format="csv", breakdown="planets").error == (400, "INVALID_REQUEST")
    assert ask(campaign, "stats", format="xml").error == (400, "INVALID_REQUEST")
