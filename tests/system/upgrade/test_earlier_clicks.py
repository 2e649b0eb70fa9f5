"""Clicks that a binary without filters stored keep every figure, and no filter misreads them."""

from datetime import datetime, timedelta, timezone

import pytest

from clicking import FIREFOX, GOOGLEBOT, IPHONE, answer, ask, click, counts
from feature_skips import require, require_none
from harness import TARGET, eventually
from records.features import output_of
from records.snapshot import losses

IN_JAPAN, IN_GERMANY = "133.11.93.201", "141.20.0.1"
CAMPAIGN = TARGET + "?utm_source=mail"
# Older than raw clicks are kept, and younger than hours are.
LOGGED_AGE = 60


def day(age):
    return (datetime.now(timezone.utc) - timedelta(days=age)).date().isoformat()


def visitor(address, agent):
    return {"X-Forwarded-For": address, "User-Agent": agent}


@pytest.fixture
def old(earlier):
    # Filters came with shared reports.
    require_none(earlier, "shared reports")
    require(earlier, "import")
    earlier.environment["LINNET_HTTP_BASE_URL"] = "https://sho.rt"
    return earlier


def figures(server, code):
    period = {"from": day(LOGGED_AGE + 1), "to": day(-1)}
    return [answer(server, path, **period) for path in ["stats", "stats/top", f"urls/{code}/stats"]]


@pytest.mark.clickhouse
def test_raw_clicks_take_the_filters_whose_values_they_have(linnet, old):
    server = old.serve()
    server.create(CAMPAIGN, custom_alias="link")
    visits = [("link", visitor(IN_GERMANY, IPHONE))] * 5 + [("link", visitor(IN_GERMANY, FIREFOX))] * 6
    visits += [("link", visitor(IN_JAPAN, IPHONE))] * 7 + [("link", visitor(IN_JAPAN, GOOGLEBOT))]
    click(server, visits)
    before = figures(server, "link")
    assert server.stop() == 0

    server = linnet.serve()
    assert list(losses(before, figures(server, "link"))) == []
    assert answer(server, country="DE", device="mobile")["clicks"] == 5
    assert counts(answer(server, browser="Mobile Safari")["countries"]) == {"JP": 7, "DE": 5}
    assert answer(server, city="unknown")["clicks"] == 18

    click(server, [("link", visitor(IN_GERMANY, IPHONE))])
    stats = answer(server)
    assert stats["clicks_without_campaigns"] == 18
    assert stats["unique_visitors"] == before[0]["unique_visitors"]
    assert counts(stats["utm_sources"]) == {"mail": 1}
    assert counts(stats["bots"]) == {"unknown": 1}
    for path in ["stats", "stats/top", "urls/link/stats", "clicks", "urls/link/clicks"]:
        refusal = ask(server, path, utm_source="mail")
        assert refusal.error == (400, "NOT_ANSWERABLE"), path
    assert answer(server, utm_source="mail", **{"from": refusal.json["answerable_from"]})["clicks"] == 1


def yourls_dump():
    """No German used a phone, which a roll-up that lists each breakdown by itself cannot tell."""
    visitors = [("DE", FIREFOX)] * 8 + [("JP", IPHONE)] * 7
    log = ",".join(
        f"({n},'{day(LOGGED_AGE)} 10:00:{n:02}','logged','direct','{agent}','192.0.2.{n}','{country}')"
        for n, (country, agent) in enumerate(visitors, 1)
    )
    link = f"('logged','{CAMPAIGN}','Logged','2019-01-01 00:00:00','192.0.2.1',{len(visitors)})"
    return f"INSERT INTO `yourls_log` VALUES {log};\nINSERT INTO `yourls_url` VALUES {link};"


def figures_once_rolled_up(program):
    """Clicks are aged at a start."""
    server = program.serve()
    eventually(lambda: figures(server, "logged")[0]["resolution"] == "quarter_hour")
    found = figures(server, "logged")
    assert server.stop() == 0
    return found


@pytest.mark.clickhouse
def test_clicks_that_were_rolled_up_keep_their_figures_and_take_no_filter(linnet, old):
    # ClickHouse takes no imported log, so the clicks are moved there afterwards.
    clickhouse = old.environment.pop("LINNET_CLICKHOUSE_URL", None)
    server = old.serve()
    assert server.import_file(yourls_dump()).json["created"] == 1
    eventually(lambda: figures(server, "logged")[0]["clicks"] == 15)
    assert server.stop() == 0
    before = figures_once_rolled_up(old)
    if clickhouse:
        output_of(old, "move", "--to", clickhouse)
        linnet.environment["LINNET_CLICKHOUSE_URL"] = clickhouse
        before = figures_once_rolled_up(old)

    server = linnet.serve()
    assert list(losses(before, figures(server, "logged"))) == []
    for filters in [{"country": "DE"}, {"device": "mobile"}, {"browser": "Firefox"}, {"utm_source": "mail"}]:
        for path in ["stats", "stats/top", "urls/logged/stats"]:
            refusal = ask(server, path, **{"from": day(LOGGED_AGE)}, **filters)
            assert refusal.error == (400, "NOT_ANSWERABLE"), (path, filters)
            assert refusal.json["answerable_from"] == day(LOGGED_AGE - 1) + "T00:00:00Z"
    assert answer(server, country="DE")["clicks"] == 0


@pytest.mark.embedded
def test_on_postgres_an_old_node_goes_on_storing_clicks(shared_postgres, database, linnet, old):
    linnet.use_postgres(shared_postgres, database)
    old_node = old.node()
    code = old_node.create(CAMPAIGN)["short_code"]
    new_node = linnet.node()
    for _ in range(3):
        click(new_node, [(code, visitor(IN_JAPAN, IPHONE))])
        click(old_node, [(code, visitor(IN_GERMANY, FIREFOX))])
    assert old_node.api("DELETE", f"urls/{code}/clicks").status == 503

    stats = answer(new_node)
    assert counts(stats["countries"]) == {"JP": 3, "DE": 3}
    assert counts(stats["utm_sources"]) == {"mail": 3}
    assert stats["clicks_without_campaigns"] == 3
    assert new_node.clicks(code) == 6


@pytest.mark.embedded
def test_on_clickhouse_an_old_node_goes_on_storing_clicks(
    shared_postgres, database, clickhouse_url, linnet, old
):
    linnet.use_postgres(shared_postgres, database)
    linnet.environment["LINNET_CLICKHOUSE_URL"] = clickhouse_url
    old_node = old.node()
    code = old_node.create(CAMPAIGN)["short_code"]
    click(old_node, [(code, visitor(IN_GERMANY, FIREFOX))])
    new_node = linnet.node()
    click(new_node, [(code, visitor(IN_JAPAN, IPHONE))])
    click(old_node, [(code, visitor(IN_GERMANY, FIREFOX))])

    def check_figures():
        stats = answer(new_node)
        assert counts(stats["countries"]) == {"DE": 2, "JP": 1}
        assert counts(stats["utm_sources"]) == {"mail": 1}
        assert stats["clicks_without_campaigns"] == 2
        assert answer(new_node, country="DE", device="desktop")["clicks"] == 2
        assert ask(new_node, "stats", utm_source="mail").error == (400, "NOT_ANSWERABLE")

    check_figures()
    # The new node then leads, and so copies the links' totals.
    assert old_node.stop() == 0
    eventually(lambda: new_node.clicks(code) == 3)
    check_figures()
