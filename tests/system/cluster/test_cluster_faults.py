"""Outages of PostgreSQL and Redis, under load."""

import pytest
from services.postgres import Postgres
from services.redis import Redis

from faults import Load, Proxy
from harness import TARGET, eventually

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]
WORKING = [("create", 201), ("hot", 302), ("new", 302), ("unknown", 404)]


def open_breakers(nodes, service):
    return sum(node.metric(f'linnet_breaker_open{{service="{service}"}}') for node in nodes)


def test_nothing_is_lost_or_denied_through_every_outage_and_a_promotion(linnet, services):
    primary, redis = services.start(Postgres, fsync="off"), services.start(Redis)
    replica = services.start(Postgres, primary, fsync="off")
    to_primary, to_replica, to_redis = (services.start(Proxy, one) for one in (primary, replica, redis))
    hosts = f"127.0.0.1:{to_primary.port},127.0.0.1:{to_replica.port}"
    linnet.environment |= {
        "LINNET_STORE_URL": f"postgresql://linnet@{hosts}/linnet",
        "LINNET_STORE_REPLICA_URLS": f"postgresql://linnet@127.0.0.1:{to_replica.port}/linnet",
    }
    nodes = [linnet.node(LINNET_REDIS_URL=f"redis://127.0.0.1:{to_redis.port}") for _ in range(2)] + [
        linnet.node()
    ]

    def outages(server, proxy, service):
        for fail, mend in ((proxy.hang, proxy.mend), (server.stop, server.start)):
            fail()
            eventually(lambda: open_breakers(nodes[:2], service))
            yield
            mend()
            eventually(lambda: not open_breakers(nodes[:2], service))
            load.await_more(*WORKING)

    with Load(nodes) as load:
        for _ in outages(redis, to_redis, "redis"):
            load.await_more(*WORKING)
        for _ in outages(replica, to_replica, "replica"):
            load.await_more(*WORKING)
        assert load.refusals() == 0
        for _ in outages(primary, to_primary, "link"):
            load.await_more(("create", 503), ("hot", 302), ("unknown", 503))
            assert all(node.request("GET", "/readyz").status == 200 for node in nodes)

        primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'")
        primary.sql("SELECT pg_reload_conf()")
        eventually(lambda: primary.sql("SELECT sync_state FROM pg_stat_replication") == "sync")
        load.await_more(*WORKING)
        to_primary.hang()
        primary.stop()
        load.await_more(("create", 503), count=3)
        replica.promote()
        eventually(lambda: not open_breakers(nodes, "link"))
        load.await_more(*WORKING)

    assert not load.wrongs and len(dict(load.links)) == len(load.links)
    fresh = linnet.node()
    assert all(fresh.visit(code).headers["Location"] == target for code, target in load.links)
    clicks = load.counts["hot", 302] + load.counts["new", 302] + len(load.links)
    eventually(lambda: fresh.api("GET", "stats").json.get("clicks") == clicks)
    to_primary.cut()


def test_a_link_that_a_promotion_loses_keeps_its_code_from_any_other(linnet, services):
    primary, redis = services.start(Postgres, fsync="off"), services.start(Redis)
    replica = services.start(Postgres, primary, fsync="off")
    linnet.environment |= {
        "LINNET_STORE_URL": f"postgresql://linnet@127.0.0.1:{primary.port},127.0.0.1:{replica.port}/linnet",
        "LINNET_REDIS_URL": redis.url(),
    }
    first = linnet.node()
    kept = first.create()["short_code"]
    eventually(lambda: replica.count_rows("links") == 1)
    replica.stop()
    second = linnet.node()
    lost, key = second.create()["short_code"], second.new_key("viewer").key
    assert second.api("PATCH", "urls/" + kept, {"long_url": TARGET + "/lost"}).status == 200
    assert first.visit(lost).status == 302 and first.visit(kept).status == 302

    primary.stop()
    replica.start()
    replica.promote()
    third = linnet.node()
    made = third.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 1000}).json["items"]
    assert lost not in {link["short_code"] for link in made}
    for node in (first, second, third):
        eventually(lambda: node.visit(lost).status == 404)
        assert (
            node.visit(kept).headers["Location"] == TARGET
            and node.using(key).api("GET", "urls").status == 401
        )
