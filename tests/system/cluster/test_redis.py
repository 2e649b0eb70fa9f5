"""Redis as the shared cache. Nodes here have no memory cache, so each visit asks it.

A slow Redis is passed over, so no hit is expected at the first try.
"""

import subprocess
from datetime import datetime, timedelta, timezone

import pytest
from services.redis import Redis, form_cluster

from faults import Proxy
from harness import TARGET, eventually

pytestmark = pytest.mark.heavy

HITS = 'linnet_lookups_total{layer="redis"}'


def serve(linnet, url, **variables):
    return linnet.serve(LINNET_REDIS_URL=url, LINNET_CACHE_MEMORY_MB="0", **variables)


def is_hit(server, code, target=TARGET):
    before = server.metric(HITS)
    assert server.visit(code).headers["Location"] == target
    return server.metric(HITS) > before


def hits_in_lookup(server, codes):
    before = server.metric(HITS)
    assert len(server.api("POST", "lookup", {"codes": codes}).json["items"]) == len(codes)
    return server.metric(HITS) - before


@pytest.fixture
def certificate(tmp_path):
    file = tmp_path / "redis.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    flags = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", file, "-out", file]
    subprocess.run(command.split() + flags, check=True, capture_output=True)
    return file


def test_links_are_written_through_and_looked_up_together(linnet, services):
    redis = services.start(Redis)
    server = serve(linnet, redis.url())
    soon = (datetime.now(timezone.utc) + timedelta(hours=1)).isoformat()
    links = [
        server.create(title="Ü", tags=["a"]),
        server.create(expires_at=soon),
        server.create(max_clicks=10_000),
    ]
    codes = [link["short_code"] for link in links]
    eventually(lambda: redis.cli("EXISTS", "url:c:" + codes[2]) == "1")
    assert 604_000 < int(redis.cli("TTL", "url:c:" + codes[0])) <= 604_800
    assert 3000 < int(redis.cli("TTL", "url:c:" + codes[1])) <= 3600

    visits = next(count for count in range(1, 1000) if is_hit(server, codes[2]))
    eventually(lambda: hits_in_lookup(server, codes + ["absent"]) == 2)
    found = server.api("POST", "lookup", {"codes": codes + ["absent"]}).json["items"]
    assert found[:2] == links[:2] and found[2]["clicks_left"] == 10_000 - visits
    assert found[3]["error"] == "NOT_FOUND"


@pytest.mark.parametrize("fault", ["out of reach", "restarted from a snapshot"])
def test_an_entry_that_missed_its_eviction_is_never_served(linnet, services, fault):
    redis = services.start(Redis)
    proxy = services.start(Proxy, redis)
    url, new = f"redis://127.0.0.1:{proxy.port}", TARGET + "/new"
    server = serve(linnet, url)
    code = server.create()["short_code"]
    eventually(lambda: is_hit(server, code))

    proxy.cut() if fault == "out of reach" else redis.cli("SAVE")
    assert server.api("PATCH", "urls/" + code, {"long_url": new}).status == 200
    assert server.stop() == 0
    if fault != "out of reach":
        redis.stop()
        redis.start()
    assert TARGET in redis.cli("GET", "url:c:" + code) and new not in redis.cli("GET", "url:c:" + code)

    server = serve(linnet, url)
    proxy.mend()
    eventually(lambda: is_hit(server, code, new))


@pytest.mark.embedded
def test_a_cluster_with_tls_and_a_password_is_followed_as_a_slot_moves(linnet, services, certificate):
    shards = [services.start(Redis, "secret", certificate, in_cluster=True) for _ in range(3)]
    form_cluster(shards)
    server = serve(linnet, shards[0].url(), LINNET_REDIS_CA_FILE=str(certificate))
    codes = [server.create()["short_code"] for _ in range(60)]
    for code in codes:
        eventually(lambda: is_hit(server, code))
    assert all(int(shard.cli("DBSIZE")) > 1 for shard in shards)
    eventually(lambda: hits_in_lookup(server, codes) == 60)

    key = "url:c:" + codes[0]
    slot = shards[0].cli("CLUSTER", "KEYSLOT", key)
    source = shards[int(slot) // 5462]
    sink = shards[shards.index(source) - 1]
    sink.cli("CLUSTER", "SETSLOT", slot, "IMPORTING", source.cli("CLUSTER", "MYID"))
    source.cli("CLUSTER", "SETSLOT", slot, "MIGRATING", sink.cli("CLUSTER", "MYID"))
    keys = source.cli("CLUSTER", "GETKEYSINSLOT", slot, 100).split()
    assert source.cli("MIGRATE", "127.0.0.1", sink.port, "", 0, 5000, "AUTH", "secret", "KEYS", *keys) == "OK"
    eventually(lambda: is_hit(server, codes[0]))
    assert "errorstat_ASK" in source.cli("INFO", "errorstats")

    taker = sink.cli("CLUSTER", "MYID")
    for shard in (sink, source):
        assert shard.cli("CLUSTER", "SETSLOT", slot, "NODE", taker) == "OK"
    eventually(lambda: is_hit(server, codes[0]))
    assert server.metric("linnet_redis_generations_total") == 1


@pytest.mark.embedded
@pytest.mark.parametrize(
    "password, trusts, cause", [("wrong", True, "WRONGPASS"), ("secret", False, "certificate")]
)
def test_a_redis_that_refuses_is_named_and_done_without(
    linnet, services, certificate, password, trusts, cause
):
    url = services.start(Redis, "secret", certificate).url().replace("secret", password)
    server = serve(linnet, url, LINNET_REDIS_CA_FILE=str(certificate) if trusts else "")
    assert not is_hit(server, server.create()["short_code"]) and cause in server.log()
