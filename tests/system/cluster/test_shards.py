"""Links on several databases, and `linnet reshard`."""

import fcntl
import itertools
import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from services.postgres import Postgres
from services.redis import Redis

from faults import Load, Proxy
from harness import TARGET, eventually
from records.stores import Stores

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]


class Store:
    """A home database and three more, of which the first `count` are listed as shards."""

    def __init__(self, linnet, postgres, make):
        self.linnet, self.postgres = linnet, postgres
        self.home, self.shards = make(), [make() for _ in range(3)]

    def list(self, count):
        self.linnet.use_postgres(self.postgres, self.home, self.shards[:count])

    def codes(self, database):
        return set(self.postgres.sql("SELECT code FROM links", database).split())

    def reshard(self, **variables):
        done = self.linnet.run("reshard", **variables)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def kill_resharder_at(self, words):
        command, environment = [self.linnet.binary, "reshard"], self.linnet.environment
        # This pipe holds one line, so the resharder cannot get further ahead than that, and finish.
        reader, writer = os.pipe2(os.O_DIRECT)
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 1)
        with open(reader, "rb", buffering=0) as pipe:
            with subprocess.Popen(command, env=environment, stderr=writer) as run:
                os.close(writer)
                lines = iter(lambda: pipe.read(4096).decode(), "")
                assert any(line.startswith(words) for line in lines)
                run.kill()
        assert run.returncode == -signal.SIGKILL


@pytest.fixture
def store(linnet, shared_postgres, new_database):
    return Store(linnet, shared_postgres, new_database)


def fill(node, count, **fields):
    """Gives each code's target."""
    links = {}
    for first in range(0, count, 1000):
        items = [{"long_url": f"{TARGET}/old/{n}"} | fields for n in range(first, min(count, first + 1000))]
        made = node.api("POST", "urls/bulk", {"items": items}).json["items"]
        links |= {link["short_code"]: link["long_url"] for link in made}
    return links


def listed(node):
    links = [json.loads(line) for line in node.api("GET", "export?format=jsonl").body.splitlines()]
    assert len({link["short_code"] for link in links}) == len(links)
    return {link["short_code"]: link["long_url"] for link in links}


class Churn(Load):
    """Also edits links, repeats creates under a key or with reuse, and spends clicks."""

    def __init__(self, nodes, targets):
        self.targets, self.old, self.keyed = targets, itertools.cycle(list(targets)), []
        self.limited = [nodes[0].create(max_clicks=10**6)["short_code"] for _ in range(12)]
        self.spent = dict.fromkeys(self.limited, 0)
        super().__init__(nodes, [self.edit, self.repeat_create, self.spend, self.count_tags])

    def edit(self, node):
        code, target = next(self.old), f"{TARGET}/edited/{next(self.numbers)}"
        self.note("edit", node.api("PATCH", "urls/" + code, {"long_url": target}), {200})
        self.targets[code] = target
        self.follow("edited", node, (code, target), {302})

    def repeat_create(self, node):
        number = next(self.numbers)
        body = {"long_url": f"{TARGET}/once/{number}", "reuse_existing": number % 2 == 0}
        call = ("POST", "urls", body, {"Idempotency-Key": str(number)} if number % 4 else {})
        reply = node.api(*call)
        self.note("once", reply, {201})
        self.links.append((reply.json["short_code"], body["long_url"]))
        self.keyed.append((call, reply.json["short_code"]))
        call, code = self.keyed[number % len(self.keyed)]
        assert node.api(*call).json["short_code"] == code

    def spend(self, node):
        code = self.limited[next(self.numbers) % len(self.limited)]
        self.follow("limited", node, (code, TARGET), {302})
        self.spent[code] += 1

    def count_tags(self, node):
        assert node.api("GET", "tags").json["items"] == [{"tag": "old", "links": len(self.targets)}]

    def await_all(self):
        self.await_more(
            ("create", 201), ("new", 302), ("edit", 200), ("once", 201), ("limited", 302), count=8
        )
        assert self.refusals() == 0

    def check_on(self, node):
        assert not self.wrongs and self.refusals() == 0
        assert listed(node) == self.targets | dict(self.links) | dict.fromkeys(self.limited, TARGET)
        assert all(node.api(*call).json["short_code"] == code for call, code in self.keyed[-200:])
        exported = map(json.loads, node.api("GET", "export?format=jsonl").body.splitlines())
        assert {
            link["short_code"]: 10**6 - link["clicks_left"] for link in exported if link["max_clicks"]
        } == self.spent


def test_two_shards_become_three_under_load_though_the_resharder_is_killed(linnet, store, services):
    store.list(2)
    linnet.environment["LINNET_REDIS_URL"] = services.start(Redis).url()
    nodes = [linnet.node(), linnet.node(LINNET_CACHE_MEMORY_MB="0", LINNET_REDIS_URL="")]
    targets = fill(nodes[0], 9000, tags=["old"])
    before = [store.codes(shard) for shard in store.shards[:2]]
    store.list(3)
    with Churn(nodes, targets) as load:
        for step in ["Copying shard 1", "Copying shard 2", "Clearing shard 1"]:
            load.await_all()
            store.kill_resharder_at(step)
        load.await_all()
        assert "342, 341, 341" in store.reshard()
        load.await_all()
    load.check_on(nodes[1])

    after = [store.codes(shard) for shard in store.shards]
    assert sum(map(len, after)) == len(set.union(*after)) == len(listed(nodes[0]))
    assert not before[0] & after[1] and not before[1] & after[0]
    assert 0.3 < len(after[2] & set(targets)) / len(targets) < 0.37
    assert "No slot had to move" in store.reshard()


@pytest.mark.parametrize("keeps_home", [False, True])
def test_one_database_becomes_several_under_load(linnet, store, keeps_home):
    store.list(0)
    nodes = [linnet.node(), linnet.node(LINNET_CACHE_MEMORY_MB="0")]
    targets = fill(nodes[0], 1500, tags=["old"])
    if keeps_home:
        store.shards[0] = store.home
    store.list(3)
    with Churn(nodes, targets) as load:
        load.await_all()
        assert f"verified {682 if keeps_home else 1024} slots" in store.reshard()
        load.await_all()
    load.check_on(linnet.node())
    assert sum(len(store.codes(name)) for name in {store.home, *store.shards}) == len(listed(nodes[0]))
    created = [entry for entry in nodes[0].every_item("audit") if entry["action"] == "link.created"]
    assert sorted(entry["link"]["short_code"] for entry in created) == sorted(listed(nodes[0]))


def test_with_the_home_down_only_trusted_callers_create(linnet, store, services):
    store.list(2)
    proxy = services.start(Proxy, store.postgres)
    home = linnet.environment["LINNET_STORE_URL"].replace(str(store.postgres.port), str(proxy.port), 1)
    node = linnet.node(LINNET_STORE_URL=home)
    team = node.new_team("team")
    assert team.create()
    proxy.cut()
    assert node.create() and team.api("POST", "urls", {"long_url": TARGET}).status == 503


def test_with_a_shard_down_the_others_links_work_and_so_do_plain_creates(linnet, store, services):
    store.list(3)
    proxy = services.start(Proxy, store.postgres)
    urls = linnet.environment["LINNET_STORE_SHARD_URLS"].split(",")
    urls[1] = urls[1].replace(str(store.postgres.port), str(proxy.port), 1)
    linnet.environment["LINNET_STORE_SHARD_URLS"] = ",".join(urls)
    maker, node = linnet.node(), linnet.node()
    targets = fill(maker, 90)
    cached, *stranded = store.codes(store.shards[1])
    assert node.visit(cached).status == 302

    proxy.cut()
    late = linnet.node()
    assert "out of reach" in late.log() and node.visit(cached).status == 302
    for one in (node, late):
        for code in set(targets) - {cached}:
            reply = one.visit(code)
            assert (
                reply.headers["Retry-After"]
                if code in stranded
                else reply.headers["Location"] == targets[code]
            )
            assert reply.status == (503 if code in stranded else 302)
        assert {one.visit(f"unknown-{n}").status for n in range(40)} == {404, 503}
    for _ in range(30):
        code = maker.create()["short_code"]
        assert node.visit(code).status == late.visit(code).status == 302
    maker.api("DELETE", "urls/" + code)
    eventually(lambda: node.visit(code).status == 410)
    assert len(fill(maker, 50)) == 50 and maker.api("GET", "urls").status == 503

    # A key whose claim was made while its link's shard was away.
    calls = [
        ("POST", "urls", {"long_url": TARGET, "custom_alias": f"kept-{n}"}, {"Idempotency-Key": str(n)})
        for n in range(30)
    ]
    assert {maker.api(*call).status for call in calls} == {201, 503}
    proxy.mend()
    for one in (maker, node, late):
        eventually(lambda: one.visit(stranded[0]).status == 302)
    assert {node.api(*call).status for call in calls} == {201}
    assert len(listed(node)) == 90 + 29 + 50 + 30


def test_racing_creates_make_one_link(linnet, store):
    store.list(3)
    nodes = [linnet.node(), linnet.node()]
    for fields, headers in [
        ({}, {"Idempotency-Key": "k"}),
        ({"reuse_existing": True}, {}),
        ({"reuse_existing": True}, {"Idempotency-Key": "r"}),
    ]:
        body = {"long_url": f"{TARGET}/{len(listed(nodes[0]))}"} | fields
        with ThreadPoolExecutor(16) as pool:
            replies = list(pool.map(lambda node: node.api("POST", "urls", body, headers), nodes * 8))
        assert len({reply.json["short_code"] for reply in replies}) == 1
    assert len(listed(nodes[0])) == 3


def test_each_shard_reads_from_the_replicas_that_the_file_lists(linnet, services, tmp_path):
    primary = services.start(Postgres, fsync="off")
    for name in ("one", "two"):
        primary.sql("CREATE DATABASE " + name)
    replica = services.start(Postgres, primary, fsync="off")
    shards = [[primary.url("one"), replica.url("one")], primary.url("two")]
    (tmp_path / "linnet.toml").write_text(
        f'[store]\nurl = "{primary.url()}"\nshard_urls = {json.dumps(shards)}'
    )
    node = linnet.node("--config", tmp_path / "linnet.toml", LINNET_CACHE_MEMORY_MB="0")
    targets = fill(node, 40)
    copied = primary.sql("SELECT code FROM links", "one").split()
    eventually(lambda: node.visit(copied[0]) and node.metric('linnet_lookups_total{layer="replica"}'))
    replica.sql("SELECT pg_wal_replay_pause()")
    for code in targets:
        node.api("PATCH", "urls/" + code, {"long_url": TARGET})
        assert node.visit(code).headers["Location"] == TARGET
    assert all(node.visit(code).status == 302 for code in fill(node, 20))


def test_a_wrong_list_of_shards_is_refused_with_its_cause(linnet, store, new_database):
    store.list(2)
    linnet.node().create()
    one, two, three, other = map(store.postgres.url, [*store.shards, new_database()])
    linnet.node(LINNET_STORE_URL=other, LINNET_STORE_SHARD_URLS="")
    for command, urls, cause in [
        ("serve", [two, one], "leads to shard 2, and must lead to shard 1"),
        ("reshard", [one, other], "leads to another database"),
        ("reshard", [one], "cannot be taken away"),
        ("reshard", [one, two, other], "has Linnet's data already"),
        ("reshard", [one, two, two], "has Linnet's data already"),
        ("reshard", [], "store.shard_urls"),
        ("config", [one, "db.example"], "Shard 2 has a URL that is not valid"),
    ]:
        refused = linnet.run(
            command, "--set", "http.listen=127.0.0.1:0", LINNET_STORE_SHARD_URLS=",".join(urls)
        )
        assert refused.returncode != 0 and cause in refused.stderr
    assert "must name the home" in linnet.run("serve", "--listen", "127.0.0.1:0", LINNET_STORE_URL=one).stderr
    assert "linnet reshard" in linnet.node(LINNET_STORE_SHARD_URLS=f"{one},{two},{three}").log()


def test_plain_creates_get_round_a_failing_shard_though_the_other_is_slow(linnet, store):
    store.list(2)
    node = linnet.node()
    store.postgres.sql("ALTER TABLE links ADD CONSTRAINT full_up CHECK (false)", store.shards[0])
    store.postgres.sql(
        """CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(1.1); RETURN NULL; END';
        CREATE TRIGGER dawdle AFTER INSERT ON links EXECUTE FUNCTION dawdle()""",
        store.shards[1],
    )
    assert set(fill(node, 8)) == store.codes(store.shards[1])


def test_a_claim_is_not_finished_for_a_target_that_is_blocked_by_then(linnet, store):
    store.list(2)
    node, refuse = linnet.node(), "ALTER TABLE links ADD CONSTRAINT full_up CHECK (false)"
    for shard in store.shards[:2]:
        store.postgres.sql(refuse, shard)
    call = ("POST", "urls", {"long_url": TARGET, "custom_alias": "half-made"}, {"Idempotency-Key": "k"})
    assert node.api(*call).status == node.api("POST", "urls", {"long_url": TARGET}).status == 503
    for shard in store.shards[:2]:
        store.postgres.sql("ALTER TABLE links DROP CONSTRAINT full_up", shard)
    node.api("POST", "bans", {"host": "example.com"})
    assert node.api(*call).error == (403, "URL_BLOCKED") and node.codes() == []


def test_what_is_erased_during_an_unfinished_reshard_is_gone_after_it(linnet, store):
    store.list(2)
    node = linnet.node("--set", "limits.enabled=false")
    team = node.new_team("acme")
    fill(node, 4000)
    for number in range(40):
        team.api("POST", "urls", {"long_url": TARGET + "/secret"}, {"Idempotency-Key": str(number)})
    store.list(3)
    store.kill_resharder_at("Verifying shard 1")
    assert node.api("DELETE", "workspaces/acme").status == 204
    store.reshard()
    assert "/old/" in linnet.dump() and "/secret" not in linnet.dump()


def take(caller, aliases):
    """Gives the outcomes that there were."""
    items = [{"long_url": TARGET, "custom_alias": alias} for alias in aliases]
    return {
        item.get("error", "made") for item in caller.api("POST", "urls/bulk", {"items": items}).json["items"]
    }


@pytest.mark.parametrize("first_count", [0, 2])
def test_stems_move_with_their_slots(linnet, store, first_count):
    store.list(first_count)
    node = linnet.node()
    owner, stranger = node.new_team("owner"), node.new_team("stranger")
    nested, plain = ([f"{kind}-{number}" for number in range(30)] for kind in ("nested", "plain"))
    assert take(owner, [stem + "/page" for stem in nested] + plain) == {"made"}
    generated = list(fill(owner, 30))
    store.list(3)
    store.reshard()
    wanted = nested + [stem + "/login" for stem in nested + plain + generated]
    assert take(stranger, wanted) == {"ALIAS_TAKEN"}
    assert take(owner, wanted) == {"made"}
    stems = [
        stem for one in Stores(linnet).links for stem in one.column("SELECT name FROM claims WHERE kind = 0")
    ]
    assert len(stems) == len(set(stems))


def test_aliases_wait_until_the_stems_of_a_shard_that_is_down_are_known(linnet, store, services):
    store.list(2)
    proxy = services.start(Proxy, store.postgres)
    reachable = Stores(linnet)
    first, second = linnet.environment["LINNET_STORE_SHARD_URLS"].split(",")
    second = second.replace(str(store.postgres.port), str(proxy.port), 1)
    linnet.environment["LINNET_STORE_SHARD_URLS"] = f"{first},{second}"
    node, stems = linnet.node(), [f"stem-{number}" for number in range(20)]
    assert take(node, [stem + "/page" for stem in stems]) == {"made"}
    key = node.new_team("stranger").key
    node.stop()
    reachable.forget_stems()

    proxy.cut()
    node = linnet.node()
    stranger = node.using(key)

    def statuses():
        bodies = [{"long_url": TARGET, "custom_alias": stem} for stem in stems]
        return {stranger.api("POST", "urls", body).status for body in bodies}

    assert statuses() == {503}
    assert node.create()
    proxy.mend()
    eventually(lambda: statuses() != {503})
    eventually(lambda: statuses() == {409})


def test_no_dump_has_a_shards_url_or_password(linnet, store):
    def list_with_password(count):
        store.list(count)
        urls = linnet.environment["LINNET_STORE_SHARD_URLS"]
        linnet.environment["LINNET_STORE_SHARD_URLS"] = urls.replace("linnet@", "linnet:hunter2@")

    list_with_password(2)
    linnet.serve().create()
    list_with_password(3)
    store.reshard()
    stored = linnet.stored_bytes()
    assert [secret for secret in ["hunter2", *store.shards] if secret.encode() in stored] == []


def test_a_node_that_starts_with_the_settings_from_before_a_reshard_follows_it(linnet, store):
    store.list(2)
    targets = fill(linnet.node(), 30)
    store.list(3)
    store.reshard()
    store.list(2)
    late = linnet.node()
    targets |= fill(late, 30)
    assert listed(late) == targets


def check_refuses_to_start(linnet, **variables):
    refused = linnet.run("serve", "--listen", "127.0.0.1:0", **variables)
    assert refused.returncode != 0
    assert "store.shard_urls" in refused.stderr


@pytest.mark.parametrize("way", ["dump", "template"])
def test_a_copy_of_the_home_database_does_not_lead_to_the_shards(linnet, store, services, new_database, way):
    store.list(0)
    postgres, proxy = store.postgres, services.start(Proxy, store.postgres)
    urls = [postgres.url(name).replace(str(postgres.port), str(proxy.port), 1) for name in store.shards[:2]]
    node = linnet.node(LINNET_STORE_SHARD_URLS=",".join(urls))
    node.create()
    node.stop()
    copy = new_database()
    if way == "dump":
        dump = postgres.folder / f"{copy}.dump"
        postgres.run("pg_dump", "--format=custom", f"--file={dump}", postgres.url(store.home))
        postgres.run("pg_restore", "--no-owner", "--dbname=" + postgres.url(copy), dump)
    else:
        postgres.sql(f"DROP DATABASE {copy}")
        postgres.sql(f"CREATE DATABASE {copy} TEMPLATE {store.home}")

    connections = len(proxy.sockets)
    check_refuses_to_start(linnet, LINNET_STORE_URL=postgres.url(copy))
    assert len(proxy.sockets) == connections


def test_a_clone_of_the_homes_disk_or_a_restarted_home_needs_the_shards_in_the_settings(
    linnet, store, services
):
    home = services.start(Postgres, fsync="off")
    linnet.environment["LINNET_STORE_URL"] = home.url()
    shards = ",".join(map(store.postgres.url, store.shards[:2]))
    node = linnet.node(LINNET_STORE_SHARD_URLS=shards)
    targets = fill(node, 10)
    node.stop()
    clone = services.start(Postgres, home, fsync="off")
    clone.promote()
    check_refuses_to_start(linnet, LINNET_STORE_URL=clone.url())

    home.stop()
    home.start()
    check_refuses_to_start(linnet)
    assert listed(linnet.node(LINNET_STORE_SHARD_URLS=shards)) == targets
