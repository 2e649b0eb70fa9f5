"""Orders, pages and totals, in the cases that random links seldom make."""

from urllib.parse import urlencode

import pytest

from harness import TARGET, eventually
from installation import MOST_UNINDEXED, create_many, outgrow_reading_whole

LINKS_READ = "linnet_list_index_links_total"


@pytest.mark.shards
@pytest.mark.clickhouse
def test_the_order_by_clicks_has_a_tags_links_though_thousands_are_busier(team):
    rows = "".join(f"busy-{n},{TARGET},100\n" for n in range(MOST_UNINDEXED + 100))
    team.import_file("code,url,clicks\n" + rows)
    twice, once, by_bots, never = create_many(team, 4, tags=["sale"])
    team.visit_many([(twice, ""), (twice, ""), (once, "")] + [(by_bots, "User-Agent: Googlebot/2.1\r\n")] * 3)
    eventually(lambda: [team.clicks(twice), team.clicks(once), team.link(by_bots)["bot_clicks"]] == [2, 1, 3])
    assert team.codes("tag=sale&sort=clicks") == [twice, once, never, by_bots]


@pytest.mark.parametrize("order", ["newest", "oldest", "code", "clicks"])
def test_a_cursor_keeps_its_place_when_its_link_is_deleted(team, order):
    create_many(team, 4)
    every = team.codes("sort=" + order)
    cursor = team.api("GET", f"urls?sort={order}&limit=2").json["next_cursor"]
    team.api("DELETE", "urls/" + every[1])
    assert team.codes(f"sort={order}&cursor={cursor}") == every[2:]


@pytest.mark.embedded
def test_a_page_of_large_links_is_shorter_and_loses_none(team):
    codes = create_many(team, 400, long_url=(TARGET + "/").ljust(16_384, "x"))
    assert len(team.codes("limit=1000")) < len(codes)
    assert [link["short_code"] for link in team.every_item("urls?sort=oldest")] == codes


@pytest.mark.embedded
def test_a_blocked_link_counts_as_banned_in_an_index(shared, team):
    code = team.create("https://blocked.example/")["short_code"]
    others = outgrow_reading_whole(team)
    assert team.codes("status=banned&sort=code") == []
    shared.admin.made("rules", pattern="blocked.example")
    assert team.codes("status=banned&sort=code") == [code]
    assert team.api("GET", "urls?status=active&count=true").json["total"] == len(others)


@pytest.mark.embedded
def test_shlinks_list_searches_and_orders_as_linnets_does(team):
    def listed(**query):
        reply = team.request("GET", "/rest/v3/short-urls?" + urlencode(query), None, {"X-Api-Key": team.key})
        return [link["title"] for link in reply.json["shortUrls"]["data"]]

    for title in ["b café", "C café", "A café"]:
        team.create(title=title, tags=["Menu"])
    outgrow_reading_whole(team)
    assert listed(searchTerm="CAFE", orderBy="title-ASC") == ["A café", "b café", "C café"]
    assert listed(**{"tags[]": "MENU"}, orderBy="dateCreated-ASC") == ["b café", "C café", "A café"]


@pytest.mark.embedded
@pytest.mark.parametrize(
    "path",
    [
        "/rest/v3/short-urls?orderBy=visits-DESC",
        "/yourls-api.php?action=stats&filter=top&limit=1&signature={}",
    ],
    ids=["Shlink", "YOURLS"],
)
def test_the_other_apis_lists_build_the_index_that_linnets_uses(shared, team, path):
    count = len(outgrow_reading_whole(team))
    before = shared.admin.metric(LINKS_READ)
    assert team.request("GET", path.format(team.key), None, {"X-Api-Key": team.key}).status == 200
    assert shared.admin.metric(LINKS_READ) == before + count
    team.codes("sort=code")
    assert shared.admin.metric(LINKS_READ) == before + count
