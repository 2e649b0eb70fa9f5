"""A second region, 150 ms from home, with a replica and a Redis of its own."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from services.postgres import Postgres
from services.redis import Redis

from faults import Proxy, close
from harness import TARGET, eventually

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]

ONE_WAY = 0.075


@pytest.fixture(params=[[], ["one", "two"]], ids=["whole", "sharded"])
def world(request, linnet, services):
    primary, shards = services.start(Postgres, fsync="off"), request.param
    for name in shards:
        primary.sql("CREATE DATABASE " + name)
    home = linnet.node(
        LINNET_STORE_URL=primary.url(), LINNET_STORE_SHARD_URLS=",".join(map(primary.url, shards))
    )
    lines = [services.start(Proxy, server, ONE_WAY) for server in (primary, home)]

    def far(url):
        return url.replace(str(primary.port), str(lines[0].port), 1)

    replica = services.start(
        Postgres, primary, fsync="off", primary_conninfo=far(primary.url()), wal_retrieve_retry_interval=200
    )
    settings = {
        "LINNET_STORE_URL": far(primary.url()),
        "LINNET_STORE_REPLICA_URLS": replica.url(),
        "LINNET_STORE_SHARD_URLS": ",".join(
            f"{far(primary.url(name))} {replica.url(name)}" for name in shards
        ),
        "LINNET_REDIS_URL": services.start(Redis).url(),
        "LINNET_REGION_HOME_URL": f"http://127.0.0.1:{lines[1].port}",
    }

    def replicated():
        return sum(replica.count_rows("links", name) for name in ["linnet", *shards])

    return SimpleNamespace(
        home=home,
        away=linnet.node(**settings),
        lines=lines,
        replicated=replicated,
        primary=primary,
        settings=settings,
    )


def test_a_link_made_in_either_region_resolves_in_the_other_at_once(world):
    def create_and_follow(number):
        here, there = (world.home, world.away)[:: 1 if number % 4 else -1]
        fields = {"custom_alias": f"asked-{number}"} if number % 3 == 0 else {}
        assert not fields or there.visit(fields["custom_alias"]).status == 404
        link = here.create(f"{TARGET}/{number}", **fields)
        assert there.visit(link["short_code"]).headers["Location"] == link["long_url"]
        return link["short_code"]

    with ThreadPoolExecutor(25) as pool:
        codes = list(pool.map(create_and_follow, range(100)))
    assert len(set(codes)) == 100

    home, away = world.home, world.away
    call = ("POST", "urls", {"long_url": TARGET, "max_clicks": 2}, {"Idempotency-Key": "once"})
    code = away.api(*call).json["short_code"]
    assert home.api(*call).json["short_code"] == code
    assert away.api("POST", "urls", {"long_url": TARGET}, call[3]).status == 422
    assert away.visit(code).status == 302
    assert (
        away.api("PATCH", "urls/" + code, {"title": "Far"}).status == 200
        and home.link(code)["title"] == "Far"
    )
    assert [home.visit(code).status, away.visit(code).status] == [302, 403]
    home.api("PATCH", "urls/" + codes[1], {"status": "banned"})
    eventually(lambda: away.visit(codes[1]).status == 403)
    assert away.visit(codes[1]).status == 403 and away.metric("linnet_leader") == 0
    assert home.api("POST", "/api/region/v1", b"\0").status == 401


def test_cut_off_it_serves_every_link_that_it_had_and_its_clicks_arrive_later(world):
    home, away = world.home, world.away
    limited = home.create(max_clicks=5)["short_code"]
    codes = [home.create()["short_code"] for _ in range(40)]
    assert [away.visit(code).status for code in codes[:5]] == [302] * 5
    eventually(lambda: world.replicated() == 41)

    for line in world.lines:
        line.hang()
    assert [away.visit(code).status for code in codes] == [302] * 40
    for line in world.lines:
        line.cut()
    later = home.create()["short_code"]
    away.visit_many([(code, "") for code in codes * 9])
    assert [away.visit(code).status for code in (limited, later, "unknown")] == [503] * 3
    assert away.api("POST", "urls", {"long_url": TARGET}).status == 503

    for line in world.lines:
        line.mend()
    eventually(lambda: [home.clicks(code) for code in codes] == [11] * 5 + [10] * 35, 60)
    eventually(lambda: away.visit(later).status == 302)
    eventually(lambda: away.visit(limited).status == 302)


def test_a_write_whose_answer_is_lost_is_not_sent_again(linnet, services, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    home = linnet.node()
    line = services.start(Proxy, home)
    away = linnet.node(LINNET_REGION_HOME_URL=f"http://127.0.0.1:{line.port}")
    for _ in range(20):
        away.create()
    line.hang_after(b"/unanswered")
    with ThreadPoolExecutor(1) as pool:
        reply = pool.submit(away.api, "POST", "urls", {"long_url": TARGET + "/unanswered"})
        assert line.has_withheld.wait(30)
        line.trigger = None
        close(*line.sockets)
        line.mend()
        assert reply.result().status == 503
    assert len(home.codes()) == 21
