"""Several nodes on one PostgreSQL."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import pytest
from services.postgres import PgBouncer, Postgres
from services.redis import Redis

from harness import TARGET, eventually, get, post_head

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]


@pytest.fixture
def cluster(linnet, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    return linnet


@pytest.fixture
def replica(linnet, services):
    """Nodes get a primary, this replica of it, and Redis."""
    primary = services.start(Postgres, fsync="off")
    replica = services.start(Postgres, primary, fsync="off")
    linnet.environment |= {
        "LINNET_STORE_URL": primary.url(),
        "LINNET_STORE_REPLICA_URLS": replica.url(),
        "LINNET_REDIS_URL": services.start(Redis).url(),
    }
    return replica


def test_a_link_resolves_on_another_node_at_once(linnet, replica):
    """Only one of the nodes has Redis, so that it cannot cover for the replica."""
    nodes = [linnet.node(), linnet.node(LINNET_REDIS_URL="")]

    def create_and_follow(numbers):
        here, there = nodes[:: -1 if numbers[0] % 2 else 1]
        with here.connect() as maker, there.connect() as visitor:
            for number in numbers:
                fields = {"long_url": f"{TARGET}/{number}"}
                if number % 4 < 2:
                    fields["custom_alias"] = f"asked-{number}"
                    visitor.send(get("/" + fields["custom_alias"]))
                    assert visitor.reply().status == 404
                body = json.dumps(fields)
                maker.send(post_head(here, f"Content-Length: {len(body)}") + body)
                visitor.send(get("/" + maker.reply().json["short_code"]))
                assert visitor.reply().headers["Location"] == fields["long_url"]
        return len(numbers)

    with ThreadPoolExecutor(20) as pool:
        assert sum(pool.map(create_and_follow, [range(n, 5000, 20) for n in range(20)])) == 5000
        replica.sql("SELECT pg_wal_replay_pause()")
        assert sum(pool.map(create_and_follow, [range(5000 + n, 10_000, 20) for n in range(20)])) == 5000
    assert nodes[1].metric('linnet_lookups_total{layer="replica"}') > 0


def test_changes_reach_every_node_and_stay_while_the_replica_is_paused(linnet, replica):
    """With no worker, Redis keeps the old versions too. One node asks the replica at each visit."""
    editor = linnet.node("--role", "api")
    nodes = [
        linnet.node("--role", "redirect"),
        linnet.node("--role", "redirect", LINNET_CACHE_MEMORY_MB="0", LINNET_REDIS_URL=""),
    ]
    codes = [editor.create()["short_code"] for _ in range(3)]
    eventually(lambda: replica.count_rows("links") == 3)
    replica.sql("SELECT pg_wal_replay_pause()")

    def outcomes(node):
        replies = [node.visit(code) for code in codes]
        return [reply.headers["Location"] or reply.status for reply in replies]

    assert [outcomes(node) for node in nodes] == [[TARGET] * 3] * 2
    assert editor.api("PATCH", "urls/" + codes[0], {"long_url": TARGET + "/new"}).status == 200
    assert editor.api("PATCH", "urls/" + codes[1], {"status": "banned"}).status == 200
    assert editor.api("DELETE", "urls/" + codes[2]).status == 204
    changed = [TARGET + "/new", 403, 410]
    eventually(lambda: all(outcomes(node) == changed for node in nodes))
    nodes.append(linnet.node("--role", "redirect"))
    assert all(outcomes(node) == changed for node in nodes * 10)
    assert all(node.metric("linnet_stale_copies_total") for node in nodes[:2])


def test_a_scan_of_unknown_codes_makes_few_queries(linnet, services):
    postgres = services.start(Postgres, fsync="off", shared_preload_libraries="pg_stat_statements")
    node = linnet.node(LINNET_STORE_URL=postgres.url())
    for _ in range(5):
        assert node.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 1000}).status == 200
    eventually(lambda: node.metric("linnet_filter_ready"))
    postgres.sql("CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()", "postgres")

    wires, count = [node.connect() for _ in range(256)], 12_800
    for first in range(0, count, len(wires)):
        # However busy the machine is, the node finds each wave's requests waiting together.
        with node.paused():
            for number, wire in enumerate(wires, first):
                wire.send(get(f"/q{number:06}"))
        assert {wire.reply().status for wire in wires} == {404}
    for wire in wires:
        wire.close()
    statements = "SELECT sum(calls) FROM pg_stat_statements"
    assert int(postgres.sql(statements, "postgres")) < count / 10
    assert node.metric('linnet_lookups_total{layer="store"}') < count / 100


def test_accounts_and_clicks_are_the_same_on_every_node(cluster):
    one, other = cluster.node(), cluster.node()
    for number in range(10):
        key = one.made("keys", name=f"key {number}", role="editor")
        code = other.using(key["key"]).create()["short_code"]
        assert one.api("DELETE", f"keys/{key['id']}").status == 204
        assert other.using(key["key"]).api("GET", "urls").status == 401

    host = one.made("domains", host="brand.example")["host"]
    assert other.visit(one.create(domain=host)["short_code"], {"Host": host}).status == 302

    for node in (one, other):
        node.visit_many([(code, "")] * 100)
    eventually(lambda: one.clicks(code) == 200)
    stats = other.api("GET", f"urls/{code}/stats").json
    assert (stats["clicks"], stats["unique_visitors"]) == (200, 1)


def test_each_role_does_its_own_part(cluster):
    api, redirect, worker = (cluster.node("--role", role) for role in ("api", "redirect", "worker"))
    code = api.create()["short_code"]
    assert [node.visit(code).status for node in (api, redirect, worker)] == [503, 302, 503]
    assert [node.api("GET", "urls").status for node in (api, redirect, worker)] == [200, 404, 404]
    assert [node.metric("linnet_leader") for node in (api, redirect, worker)] == [0, 0, 1]

    with api.connect() as stream:
        stream.send(get("/api/v1/stats/live", f"Authorization: Bearer {api.key}\r\n"))
        stream.reply(has_body=False)
        with api.paused():
            redirect.visit(code + "?utm_source=elsewhere")
            time.sleep(1)
        assert any(b"elsewhere" in line for line in islice(stream.input, 20))


def test_one_worker_leads_and_another_takes_over(cluster):
    workers = [cluster.node("--role", "worker") for _ in range(2)]
    time.sleep(1.5)
    assert [worker.metric("linnet_leader") for worker in workers] == [1, 0]
    workers[0].stop(9)
    eventually(lambda: workers[1].metric("linnet_leader"))


def test_the_first_nodes_admin_key_is_every_nodes(cluster):
    first = cluster.serve()
    second = cluster.serve("--data", cluster.home / "second")
    assert second.using(first.key).create() and not (cluster.home / "second/admin.key").exists()
    assert first.key.encode() not in cluster.dump().encode()


def test_nodes_work_behind_pgbouncer(linnet, services, shared_postgres, database):
    url = f"postgresql://linnet@127.0.0.1:{services.start(PgBouncer, shared_postgres).port}/{database}"
    nodes = [linnet.node(LINNET_STORE_URL=url) for _ in range(2)]

    def use(number):
        here, there = nodes[:: -1 if number % 2 else 1]
        code = here.create(tags=["a"])["short_code"]
        assert here.api("PATCH", "urls/" + code, {"title": "T"}).status == 200
        return there.visit(code).status

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(use, range(200))) == {302}
    assert len(nodes[0].every_item("urls?tag=a")) == 200
    eventually(lambda: nodes[0].api("GET", "stats").json["clicks"] == 200)


def test_a_locked_table_does_not_grow_the_pool(cluster, shared_postgres, database):
    node = cluster.node("--set", "store.timeout_seconds=2")
    code = node.create()["short_code"]
    assert node.visit(code).status == 302
    waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'store'::regclass AND NOT granted"
    script = f"BEGIN; LOCK TABLE store; SELECT pg_sleep(12); {waiting}"
    assert int(shared_postgres.sql(script, database).split()[-1]) <= 5
    assert node.visit(code).status == 302
    eventually(lambda: node.visit("absent").status == 404)


def test_a_snapshot_that_is_restored_between_runs_gives_no_code_again(cluster, shared_postgres, database):
    server = cluster.serve()
    lost = server.create()["short_code"]
    server.stop()
    shared_postgres.sql(
        "DELETE FROM links; DELETE FROM changes WHERE version = 1; UPDATE store SET next_id = 1", database
    )
    server = cluster.serve()
    assert server.create()["short_code"] != lost and "epoch" in server.log()


def test_a_copy_of_the_database_that_shares_redis_harms_neither(cluster, services, shared_postgres, database):
    cluster.environment |= {"LINNET_REDIS_URL": services.start(Redis).url(), "LINNET_CACHE_MEMORY_MB": "0"}
    first = cluster.node()
    code = first.create()["short_code"]
    first.stop()
    shared_postgres.sql(f"CREATE DATABASE {database}_copy TEMPLATE {database}")
    live, copy = cluster.node(), cluster.node(LINNET_STORE_URL=shared_postgres.url(database + "_copy"))
    assert copy.api("PATCH", "urls/" + code, {"long_url": TARGET + "/staging"}).status == 200
    for _ in range(30):
        assert [node.visit(code).headers["Location"] for node in (copy, live)] == [
            TARGET + "/staging",
            TARGET,
        ]
        time.sleep(0.05)
    assert live.metric("linnet_feed_gaps_total") == 0


def test_wrong_settings_are_named_and_passwords_are_not(linnet):
    url = "postgresql://me:hunter2@127.0.0.1:1/db"
    for flags, status, cause in [
        (["--role", "api"], 2, "needs a PostgreSQL"),
        (["--set", "store.url=mysql://me:hunter2@host"], 2, "postgresql://"),
        (["--set", f"store.url={url}?hunter2"], 2, "parameter"),
        (["--set", "store.url=postgresql://me:a/b,hunter2@host/db"], 2, "%40"),
        (["--set", "clickhouse.url=http://me:hunter2"], 2, "port"),
        (["--set", "kafka.brokers=127.0.0.1:1"], 2, "set clickhouse.url"),
        (["--set", "kafka.options=security.protocol=hunter2"], 2, "security.protocol"),
        (["--set", "kafka.options=sasl.pasword=hunter2"], 2, "no property"),
        (["--set", "redis.url=redis://:hunter2@host:port"], 2, "port"),
        (["--set", "store.url=" + url], 1, "Cannot reach PostgreSQL"),
    ]:
        done = linnet.run("serve", "--listen", "127.0.0.1:0", *flags)
        assert done.returncode == status and cause in done.stderr and "hunter2" not in done.stderr
    listing = linnet.run("config", LINNET_STORE_URL=url, LINNET_STORE_REPLICA_URLS=url)
    assert listing.returncode == 0 and "hunter2" not in listing.stdout
