"""Shlink's list and YOURLS' stats, far into a store of more links than one call may keep in memory."""

import json
import random
from collections import namedtuple
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

from harness import TARGET, Linnet, eventually
from link_model import folded

pytestmark = pytest.mark.embedded
COUNT = 32_005
# Links that an order ranks alike go by `created`, and then by `number`: the order that they were stored in.
Link = namedtuple("Link", "number code url title clicks created tag")


def made_up_links():
    chance = random.Random(1)
    # Many links share a title, a count or a second, so that ties lie across the edges of every page.
    return [
        Link(
            number,
            f"{chance.choice('aBc')}{chance.randrange(1000)}-{number}",
            f"{TARGET}/{'a-long-shared-start/' * 3}{chance.randrange(10_000)}",
            chance.choice(["", "Apple", "apple", "Éclair", "Zebra"]),
            chance.choice([0, 0, 0, 1, chance.randrange(1000)]),
            datetime(2024, 1, 1) + timedelta(seconds=chance.randrange(3000)),
            "rare" if number % 100 == 0 else "usual",
        )
        for number in range(COUNT)
    ]


@pytest.fixture(scope="module")
def links():
    return made_up_links()


@pytest.fixture(scope="module")
def server(request, tmp_path_factory, links):
    """One for all of these tests, which only read."""
    linnet = Linnet(Path(request.config.getoption("--linnet")).resolve(), tmp_path_factory.mktemp("home"))
    server = linnet.serve()
    try:
        rows = ["code,url,title,clicks,created_at,tags"] + [",".join(map(str, link[1:])) for link in links]
        job = "imports/" + server.start_import("\n".join(rows))["id"]
        eventually(lambda: server.api("GET", job).json["state"] == "done", patience=300)
        assert server.api("GET", job).json["created"] == COUNT
        yield server
    finally:
        status = server.stop()
    assert status == 0, server.log()


def codes_by(links, field, descending=False):
    def place(link):
        value = getattr(link, field)
        return folded(value) if isinstance(value, str) else value, link.created, link.number

    return [link.code for link in sorted(links, key=place, reverse=descending)]


def shlink(server, **query):
    return server.request("GET", "/rest/v3/short-urls?" + urlencode(query), None, {"X-Api-Key": server.key})


def shlink_codes(reply):
    return [link["shortCode"] for link in reply.json["shortUrls"]["data"]]


def yourls(server, **query):
    call = {"signature": server.key, "action": "stats", "format": "json"} | query
    return server.request("GET", "/yourls-api.php?" + urlencode(call))


def yourls_codes(answer):
    return [link["shorturl"].rpartition("/")[2] for link in answer["links"].values()]


@pytest.mark.parametrize(
    "order, field",
    [
        ("dateCreated-DESC", "created"),
        ("longUrl-ASC", "url"),
        ("shortCode-DESC", "code"),
        ("title-ASC", "title"),
        ("visits-DESC", "clicks"),
    ],
)
def test_a_deep_page_of_shlinks_list_is_right_in_each_order(server, links, order, field):
    page = shlink(server, orderBy=order, itemsPerPage=100, page=311)
    assert shlink_codes(page) == codes_by(links, field, order.endswith("DESC"))[31_000:31_100]


def test_a_deep_page_counts_only_the_links_that_a_filter_leaves(server, links):
    usual = [link for link in links if link.tag == "usual"]
    page = shlink(server, **{"excludeTags[]": "rare"}, page=3101)
    assert shlink_codes(page) == codes_by(usual, "created", descending=True)[31_000:31_010]
    assert page.json["shortUrls"]["pagination"]["totalItems"] == len(usual)


@pytest.mark.parametrize("number, size", [(3201, 5), (100_000, 0)], ids=["the last", "past the end"])
def test_shlinks_list_ends_where_its_links_do(server, links, number, size):
    page = shlink(server, page=number)
    assert shlink_codes(page) == codes_by(links, "created", descending=True)[(number - 1) * 10 :]
    assert page.json["shortUrls"]["pagination"] == {
        "currentPage": number,
        "pagesCount": 3201,
        "itemsPerPage": 10,
        "itemsInCurrentPage": size,
        "totalItems": COUNT,
    }


def test_a_deep_page_of_thousands_is_streamed_as_one_json_text(server, links):
    page = shlink(server, orderBy="title-DESC", itemsPerPage=4500, page=7)
    assert shlink_codes(page) == codes_by(links, "title", descending=True)[27_000:31_500]
    assert page.json["shortUrls"]["pagination"]["itemsInCurrentPage"] == 4500
    assert page.headers["Transfer-Encoding"] == "chunked"
    assert page.headers["Cache-Control"] == "private, no-store"


def test_shlinks_page_of_all_links_has_each_once(server, links):
    assert shlink_codes(shlink(server, orderBy="visits-ASC", itemsPerPage=-1)) == codes_by(links, "clicks")


@pytest.mark.parametrize("order, field", [("top", "clicks"), ("bottom", "clicks"), ("last", "created")])
def test_a_deep_page_of_yourls_stats_is_right_in_each_order(server, links, order, field):
    answer = yourls(server, filter=order, start=31_003, limit=100).json
    assert yourls_codes(answer) == codes_by(links, field, descending=order != "bottom")[31_003:31_103]
    assert answer["stats"] == {"total_links": COUNT, "total_clicks": sum(link.clicks for link in links)}


def from_xml(text):
    def members_of(element):
        return {child.tag: members_of(child) for child in element} or element.text

    return members_of(ElementTree.fromstring(text))


def from_jsonp(text):
    return json.loads(text.partition(b"(")[2].rpartition(b")")[0])


@pytest.mark.parametrize(
    "format, read",
    [("json", json.loads), ("jsonp", from_jsonp), ("xml", from_xml)],
    ids=["json", "jsonp", "xml"],
)
def test_thousands_of_yourls_stats_are_streamed_in_each_format(server, links, format, read):
    reply = yourls(server, filter="top", start=10, limit=2500, format=format, callback="show")
    answer = read(reply.body)
    assert yourls_codes(answer) == codes_by(links, "clicks", descending=True)[10:2510]
    assert list(answer["links"]) == [f"link_{number}" for number in range(1, 2501)]
    assert answer["message"] == "success"
    assert reply.headers["Transfer-Encoding"] == "chunked"
    assert reply.headers["Cache-Control"] == "private, no-store"


def test_a_random_draw_of_all_links_has_each_once(server, links):
    drawn = yourls_codes(yourls(server, filter="rand", limit=COUNT).json)
    assert sorted(drawn) == sorted(link.code for link in links)
