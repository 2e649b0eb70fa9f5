"""Clicks, as a link's owner asks about them."""

import csv
import http.client
import io
import json
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest

from clicking import FIREFOX, IPHONE
from harness import PATIENCE, eventually

pytestmark = pytest.mark.clickhouse

IN_JAPAN, IN_GERMANY = "133.11.93.201", "2001:638:813::77"


def shares(stats, name):
    return [(item["value"], item["clicks"]) for item in stats[name]]


@pytest.fixture
def visited(server):
    server.create(custom_alias="spring", tags=["sale"], title="Spring")
    server.create(custom_alias="other")
    phone = {"User-Agent": IPHONE, "X-Forwarded-For": IN_JAPAN, "Referer": "https://T.co/abc?who=me"}
    for path in ["spring?utm_source=mail", "spring?qr&utm_source=mail", "spring)."]:
        server.visit(path, phone)
    server.visit("spring?qr", {"User-Agent": FIREFOX, "X-Forwarded-For": IN_GERMANY})
    server.visit("spring", {"User-Agent": "Slackbot-LinkExpanding 1.0", "X-Forwarded-For": IN_JAPAN})
    server.visit("other", {"User-Agent": FIREFOX, "Referer": f"http://{IN_JAPAN}/"})
    server.await_clicks(6)
    return server


def test_a_links_stats_explain_its_clicks(visited):
    stats = visited.api("GET", "urls/spring/stats").json
    assert (stats["clicks"], stats["bot_clicks"], stats["unique_visitors"]) == (4, 1, 2)
    assert shares(stats, "countries") == [("JP", 3), ("DE", 1)]
    assert shares(stats, "referrers") == [("t.co", 3), ("direct", 1)]
    assert shares(stats, "devices") == [("mobile", 3), ("desktop", 1)]
    assert shares(stats, "browsers") == [("Mobile Safari", 3), ("Firefox", 1)]
    assert shares(stats, "systems") == [("iOS", 3), ("Linux", 1)]
    assert shares(stats, "sources") == [("mail", 2), ("qr", 1)]
    assert [bucket["start"][10:] for bucket in stats["series"]] == ["T00:00:00Z"] * 30
    assert sum(bucket["clicks"] for bucket in stats["series"][-2:]) == 4


def test_a_workspace_a_domain_and_a_tag_add_up_their_links(visited):
    def figures(query):
        top = visited.api("GET", "stats/top?" + query).json["items"]
        return visited.api("GET", "stats?" + query).json["clicks"], [
            (one["short_code"], one["clicks"]) for one in top
        ]

    assert figures("") == figures("domain=127.0.0.1") == (5, [("spring", 4), ("other", 1)])
    assert figures("tag=sale") == (4, [("spring", 4)])
    assert figures("tag=none") == figures("to=2020-01-01") == (0, [])
    assert visited.api("GET", "stats?domain=elsewhere.example").status == 404


def test_the_period_is_cut_as_the_zones_clocks_are(visited):
    def starts(query):
        return [bucket["start"] for bucket in visited.api("GET", "stats?" + query).json["series"]]

    for zone in ["Asia/Kathmandu", "%2B05:45", "+05:45"]:
        assert starts(f"from=2026-03-01&to=2026-03-02&tz={zone}") == [
            "2026-02-28T18:15:00Z",
            "2026-03-01T18:15:00Z",
        ]
    assert len(starts("from=2026-03-08&to=2026-03-08&tz=America/New_York&interval=hour")) == 23
    assert starts("from=2026-03-01T12:00:30+01:00&to=2026-03-01T11:01:00Z&interval=minute") == [
        "2026-03-01T11:00:00Z"
    ]
    soon = (datetime.now(timezone.utc) + timedelta(seconds=1)).isoformat()
    for interval in ["minute", "hour", "day", "month"]:
        stats = visited.api("GET", f"stats?interval={interval}&to={soon}").json
        assert sum(bucket["clicks"] for bucket in stats["series"]) == stats["clicks"] == 5


def test_a_wrong_question_names_its_fault(server):
    server.create(custom_alias="link")
    for path, words in {
        "stats?interval=week": "week",
        "stats?tz=Mars/Olympus": "Mars/Olympus",
        "stats?from=yesterday": "yesterday",
        "stats?from=2026-02-30": "2026-02-30",
        "stats?from=2026-02-02&to=2026-02-01": "before",
        "stats?from=2020-01-01&interval=minute": "longer interval",
        "stats?to=0000-01-01": "year 1",
        "stats/top?limit=0": "limit",
        "urls/link/clicks?format=xml": "xml",
        "urls/link/clicks?format=csv&cursor=x": "cursor",
    }.items():
        reply = server.api("GET", path)
        assert reply.error == (400, "INVALID_REQUEST") and words in reply.json["message"], path
    for query in [
        "from=0001-01-01&to=0001-01-02&tz=Asia/Tokyo",
        "to=9999-12-31&tz=America/Lima",
        "to=0001-01-01",
    ]:
        assert server.api("GET", "stats?" + query).json["clicks"] == 0
    assert (
        server.api("GET", "urls/absent/stats").status
        == server.api("GET", "stats/live?code=absent").status
        == 404
    )


def test_raw_clicks_come_in_pages_and_as_csv(server):
    server.create(custom_alias="link")
    sources = ["%3Dcmd|calc", "a,%22b%22%0D%0A", "caf%C3%A9%FF", *map(str, range(4200))]
    server.visit_many([(f"link?utm_source={source}", "") for source in sources])
    server.await_clicks(len(sources))

    clicks = server.every_item("urls/link/clicks")
    assert {click["source"] for click in clicks} == {"=cmd|calc", 'a,"b"', "café\ufffd", *sources[3:]}
    times = [datetime.fromisoformat(click["time"]) for click in clicks]
    assert times == sorted(times, reverse=True) and len(times) == len(sources)

    reply = server.api("GET", "urls/link/clicks?format=csv")
    assert reply.body == server.api("GET", "urls/link/clicks", headers={"Accept": "text/csv"}).body
    rows = list(csv.DictReader(io.StringIO(reply.body.decode("utf-8-sig"), newline="")))
    assert [(row["time"], row["source"]) for row in rows] == [
        (click["time"], click["source"].replace("=", "'=")) for click in clicks
    ]


def test_live_events_tell_of_clicks_and_end_at_a_stop(server):
    server.create(custom_alias="plain")
    server.create(custom_alias="tagged", tags=["sale"])

    def listen(query):
        with closing(http.client.HTTPConnection(*server.address, timeout=PATIENCE)) as connection:
            connection.request(
                "GET", "/api/v1/stats/live?" + query, None, {"Authorization": "Bearer " + server.key}
            )
            response = connection.getresponse()
            assert response.headers["Content-Type"] == "text/event-stream"
            yield "ready"
            yield from (json.loads(line[5:]) for line in response if line.startswith(b"data:"))

    streams = [listen(query) for query in ["", "tag=sale", "code=plain", ""]]
    assert [next(stream) for stream in streams] == ["ready"] * 4
    streams.pop().close()
    server.visit("plain", {"X-Forwarded-For": IN_JAPAN})
    first = next(streams[0])
    assert (first["short_code"], first["country"], first["bot"]) == ("plain", "JP", False)
    server.visit("tagged")
    assert [next(stream)["short_code"] for stream in streams] == ["tagged", "tagged", "plain"]
    server.visit_many([("plain", "")] * 2000 + [("tagged", "")])
    assert next(streams[1])["short_code"] == "tagged"
    assert server.stop() == 0 and list(streams[1]) == []


def test_missed_codes_are_listed_by_how_often(server):
    for path in ["sprnig", "sprnig", "caf%C3%A9", "%00%FF", "sprnig", "caf%C3%A9", "favicon.ico"]:
        server.visit(path)
    server.visit("only-checked", method="HEAD")
    eventually(lambda: server.api("GET", "stats/missed").json["visits"] == 6)
    missed = server.api("GET", "stats/missed?limit=2").json["items"]
    assert missed == [{"code": "sprnig", "visits": 3}, {"code": "café", "visits": 2}]
    assert server.api("GET", "stats").json["clicks"] == 0


def test_no_address_or_user_agent_is_stored_or_logged(linnet, visited):
    told = visited.api("GET", "urls/spring/clicks").body + visited.api("GET", "urls/other/clicks").body
    assert visited.stop() == 0
    kept = linnet.stored_bytes() + visited.log().encode() + told
    for secret in [IN_JAPAN.encode(), bytes([133, 11, 93, 201]), b"2001:638", b"15E148", b"who=me"]:
        assert secret not in kept


@pytest.mark.shards
def test_an_owner_can_erase_clicks_even_of_a_deleted_link(linnet, visited):
    visited.api("DELETE", "urls/spring")
    erased = linnet.run("links", "erase-clicks", "spring", LINNET_SERVER=visited.url)
    assert (erased.returncode, erased.stdout) == (0, "Erased the clicks of spring\n")
    assert visited.api("GET", "audit").json["items"][0]["action"] == "clicks.erased"
    visited.api("POST", "urls/spring/restore")
    visited.await_erasure("spring")
    assert visited.api("GET", "urls/spring/clicks").json["items"] == []
    assert shares(visited.api("GET", "stats").json, "countries") == [("unknown", 1)]
    eventually(lambda: b"Slackbot" not in linnet.stored_bytes())


def test_the_stats_command_draws_a_chart(linnet, visited):
    def stats(*arguments):
        return linnet.run("stats", *arguments, LINNET_SERVER=visited.url)

    lines = [" ".join(line.split()) for line in stats("spring", "--tz", "Asia/Tokyo").stdout.splitlines()]
    assert {"Clicks 4", "Clicks by day", "4 │ ██", "3 75% JP", "1 25% direct"} <= set(lines)
    assert f"{visited.url}/other" in stats().stdout and "/other" not in stats("--tag", "sale").stdout
    assert all(len(line) <= 80 for line in stats("--interval", "minute").stdout.splitlines())
    assert json.loads(stats(f"{visited.url}/spring", "--json").stdout)["unique_visitors"] == 2
    assert (stats("absent").returncode, stats("spring", "--tag", "sale").returncode) == (1, 2)
