"""The raw clicks of a workspace, a tag or a domain."""

from collections import Counter
from datetime import datetime

import pytest

from campaign import CLICKS
from clicking import answer, ask, click, rows_of

pytestmark = pytest.mark.clickhouse


def pages(caller, **parameters):
    cursor = ""
    while cursor is not None:
        page = answer(caller, "clicks", cursor=cursor, **parameters)
        yield page["items"]
        cursor = page["next_cursor"]


def test_each_click_names_its_link(campaign):
    [one] = answer(campaign, "clicks", country="FR")["items"]
    assert one["short_code"] == "letter"
    assert one["short_url"] == "https://sho.rt/letter"
    assert one["title"] == "Newsletter"
    assert one["region"] == "Île-de-France, FR"
    assert one["bot_kind"] is None


def test_bots_are_listed_too(campaign):
    assert Counter(one["bot"] for one in campaign.every_item("clicks")) == {False: CLICKS, True: 1}


def test_pages_have_every_click_once_and_the_newest_first(shared, team):
    codes = [team.create()["short_code"] for _ in range(3)]
    before = shared.admin.metric("linnet_clicks_counted_total")
    # Pipelined, so that many share a millisecond.
    team.visit_many([(f"{codes[n % 3]}?utm_source={n}", "") for n in range(200)])
    shared.admin.await_clicks(before + 200)
    clicks = [one for page in pages(team, limit=30) for one in page]
    assert sorted(int(one["source"]) for one in clicks) == list(range(200))
    times = [datetime.fromisoformat(one["time"]) for one in clicks]
    assert times == sorted(times, reverse=True)
    assert len(rows_of(ask(team, "clicks", format="csv", limit=30))[1:]) == 200


def test_pages_keep_to_a_tag_and_a_filter(campaign):
    clicks = [one for page in pages(campaign, tag="spring", device="mobile", limit=2) for one in page]
    assert Counter(one["short_code"] for one in clicks) == {"letter": 3, "advert": 2}


def test_a_period_leaves_out_other_clicks(campaign):
    assert answer(campaign, "clicks", to="2020-01-01")["items"] == []


def test_a_domain_or_a_key_for_one_leaves_out_other_domains(shared, team):
    host = shared.new_domain(team)
    branded, plain = team.create(domain=host)["short_code"], team.create()["short_code"]
    click(shared.admin, [(branded, {"Host": host}), (plain, {})])
    assert [one["domain"] for one in team.every_item("clicks?domain=" + host)] == [host]
    narrow = team.new_key("viewer", team.workspace, domain=host)
    assert [one["domain"] for one in narrow.every_item("clicks")] == [host]
    assert ask(narrow, "clicks", domain="sho.rt").status in (403, 404)


def test_another_workspace_sees_none_of_them(campaign, team):
    assert team.every_item("clicks") == []
    assert team.every_item("clicks?tag=spring") == []
    assert ask(team, "clicks", workspace=campaign.workspace).status == 404


@pytest.mark.embedded
def test_the_clicks_of_a_link_that_moved_away_do_not_show_its_later_target(shared, team):
    code, other = team.create()["short_code"], shared.new_team()
    click(shared.admin, [(code, {})])
    shared.admin.api("POST", f"urls/{code}/move?workspace={team.workspace}", {"workspace": other.workspace})
    other.edit(code, long_url="https://example.com/private", title="private")
    assert b"private" not in ask(team, "clicks").body
    assert other.every_item("clicks") == []
