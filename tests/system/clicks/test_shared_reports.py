"""What a shared report shows, and what it must not."""

import json
from functools import cache

import pytest

from city_database import BERLIN, MUNICH, TOKYO
from clicking import answer, ask, click, counts, visitor
from harness import TARGET, eventually

pytestmark = pytest.mark.clickhouse

# In the target of every link, and in all that is outside a report's scope.
HIDDEN, OUTSIDE = "hidden-target", "outside"
FEWEST_VISITORS = 10


def report_on(team, **subject):
    return answer(team.using(""), f"shared/{team.made('shares', **subject)['token']}/stats")


@cache
class Agency:
    """One client's links have the tag `client` and the domain `host`. Another's must not show with them."""

    def __init__(self, installation):
        self.team = team = installation.new_team()
        self.host = installation.new_domain(team)
        target, client = f"{TARGET}/{HIDDEN}", {"domain": self.host, "tags": ["client"]}
        split = [{"long_url": f"{target}/{n}", "weight": 1} for n in range(2)]
        team.create(target + "?utm_term=common", custom_alias="crowd", title="Crowd", notes=HIDDEN, **client)
        team.create(target + "?utm_term=rare&utm_content=rare", custom_alias="fan", **client)
        team.create(target, custom_alias="split", split=split, **client)
        team.create(f"{target}?utm_source={OUTSIDE}", custom_alias=OUTSIDE, title=OUTSIDE, tags=[OUTSIDE])
        stranger = installation.new_team().create(tags=["client"])["short_code"]

        on_host = {"Host": self.host}
        visits = [("crowd", visitor(BERLIN, number=n) | on_host) for n in range(FEWEST_VISITORS)]
        visits += [("fan", visitor(MUNICH) | on_host)] * 20
        visits += [("split", visitor(TOKYO, number=n) | on_host) for n in range(FEWEST_VISITORS - 1)]
        visits += [(OUTSIDE, {"Referer": f"https://{OUTSIDE}.example/"}), (stranger, {})]
        click(installation.admin, visits)


@pytest.fixture
def agency(shared):
    return Agency(shared)


def test_a_report_on_a_link_has_only_its_clicks(agency):
    report = report_on(agency.team, code="crowd", domain=agency.host, name="For the client")
    assert report["clicks"] == 10
    assert report["report"] == {
        "name": "For the client",
        "kind": "link",
        "subject": f"https://{agency.host}/crowd",
        "expires_at": None,
    }
    assert report["tags"] == []
    assert "links" not in report


def test_a_report_on_a_tag_lists_its_links(agency):
    report = report_on(agency.team, tag="client")
    assert report["clicks"] == 39
    assert report["report"]["subject"] == "client"
    assert report["tags"] == []
    assert report["links"] == [
        {"short_url": f"https://{agency.host}/fan", "title": None, "clicks": 20},
        {"short_url": f"https://{agency.host}/crowd", "title": "Crowd", "clicks": 10},
        {"short_url": f"https://{agency.host}/split", "title": None, "clicks": 9},
    ]


def test_a_domain_narrows_a_report_on_a_tag(agency):
    assert report_on(agency.team, tag="client", domain="sho.rt")["clicks"] == 0


def test_a_report_on_a_domain_has_only_its_links(agency):
    report = report_on(agency.team, domain=agency.host)
    assert report["report"]["subject"] == agency.host
    assert counts(report["tags"]) == {"client": 39}


def test_a_report_on_the_common_domain_has_no_other_workspaces_clicks(agency):
    assert report_on(agency.team, domain="sho.rt")["clicks"] == 1


def test_a_report_on_a_workspace_has_all_its_clicks_and_no_target(agency):
    report = report_on(agency.team)
    assert report["clicks"] == 40
    assert report["report"]["subject"] == agency.team.workspace
    assert HIDDEN not in json.dumps(report)


def test_no_report_shows_a_target_or_anything_outside_its_scope(agency):
    for subject in [{"code": "split", "domain": agency.host}, {"tag": "client"}, {"domain": agency.host}]:
        text = json.dumps(report_on(agency.team, **subject))
        assert HIDDEN not in text, subject
        assert OUTSIDE not in text, subject


def test_a_value_shows_only_with_ten_visitors_however_many_its_clicks(agency):
    report = report_on(agency.team, tag="client")
    assert counts(report["cities"]) == {"Berlin, Berlin, DE": 10, "(other)": 29}
    assert counts(report["regions"]) == {"Berlin, DE": 10, "(other)": 29}
    assert counts(report["utm_terms"]) == {"common": 10, "(other)": 20}
    assert counts(report["utm_contents"]) == {"(other)": 20}
    assert [city["value"] for city in report["cities"] if "latitude" in city] == ["Berlin, Berlin, DE"]


def test_a_links_variants_are_numbered_in_the_order_of_its_split(agency):
    own = counts(answer(agency.team, "urls/split/stats", domain=agency.host)["variants"])
    shown = counts(report_on(agency.team, code="split", domain=agency.host)["variants"])
    assert shown == {f"Variant {int(url[-1]) + 1}": clicks for url, clicks in own.items()}


def test_a_report_goes_by_whole_days_in_any_zone(agency):
    path = f"shared/{agency.team.made('shares', tag='client')['token']}/stats"
    period = {"from": "2020-02-01", "to": "2020-02-29", "tz": "Asia/Tokyo", "interval": "month"}
    report = answer(agency.team.using(""), path, compare="previous", **period)
    assert report["from"] == "2020-01-31T15:00:00Z"
    assert report["previous"]["from"] == "2019-12-31T15:00:00Z"
    assert report["links"] == []


@pytest.mark.embedded
@pytest.mark.parametrize(
    "parameter",
    [
        "country=DE",
        "utm_term=rare",
        "tag=" + OUTSIDE,
        "domain=sho.rt",
        "format=csv",
        "interval=hour",
        "from=2026-01-01T10:00:00Z",
        "to=2100-01-01T10:00:00Z",
    ],
)
def test_a_reader_cannot_narrow_a_report_or_change_its_scope(agency, parameter):
    path = f"shared/{agency.team.made('shares', tag='client')['token']}/stats"
    name, value = parameter.split("=")
    assert ask(agency.team.using(""), path, **{name: value}).error == (400, "INVALID_REQUEST")


@pytest.mark.embedded
def test_links_that_are_guarded_deleted_or_moved_are_counted_but_not_listed(shared, team):
    plain, locked, limited, deleted, moved = (team.create(title=str(n))["short_code"] for n in range(5))
    click(shared.admin, [(code, {}) for code in [plain, locked, limited, deleted, moved]])
    team.edit(locked, password="a password")
    team.edit(limited, max_clicks=5)
    team.api("DELETE", "urls/" + deleted)
    there = {"workspace": shared.new_team().workspace}
    shared.admin.api("POST", f"urls/{moved}/move?workspace={team.workspace}", there)
    report = report_on(team)
    assert report["clicks"] == 5
    assert [link["short_url"] for link in report["links"]] == ["https://sho.rt/" + plain]


@pytest.mark.embedded
def test_a_report_on_a_link_with_a_password_does_not_show_its_target(team):
    code = team.create(f"{TARGET}/{HIDDEN}", password="a password")["short_code"]
    team.submit(code, password="a password")
    eventually(lambda: team.clicks(code) == 1)
    assert HIDDEN not in json.dumps(report_on(team, code=code))
