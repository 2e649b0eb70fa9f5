"""A node of `--earlier` is still running when a node of the binary under test migrates their PostgreSQL.

The old node must damage nothing, and mislead no visitor. It may go on redirecting, or answer 503.
"""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from services.redis import Redis

from faults import Proxy
from feature_skips import require
from harness import NO_ARCHIVING, TARGET, eventually
from records.filler import BASE_URL, FUTURE, HOST, PASSWORD, PAST, Records, call, visitor
from records.link_set import SETTINGS, LinkSet
from records.snapshot import losses, snapshot
from vendors import Vendors
from webhook_receiver import WebhookReceiver

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]

SECRET_TARGET = "https://secret.example/page"
SPANISH = {"Accept-Language": "es"}
# Each kind of link: its fields, and the status and Location that a visitor who prefers Spanish gets.
KINDS = {
    "plain": ({}, (302, TARGET)),
    "permanent": ({"redirect_type": 308}, (308, TARGET)),
    "rules": ({"rules": [{"if": {"languages": ["es"]}, "long_url": TARGET + "/es"}]}, (302, TARGET + "/es")),
    "locked": ({"long_url": SECRET_TARGET, "password": PASSWORD}, (200, None)),
    "not-yet": ({"starts_at": FUTURE}, (404, None)),
}
# The same for each change to a plain link.
EDITS = {
    "moved": ({"long_url": TARGET + "/moved"}, (302, TARGET + "/moved")),
    "now-locked": ({"password": PASSWORD}, (200, None)),
    "disabled": ({"status": "disabled"}, (403, None)),
    "banned": ({"status": "banned"}, (403, None)),
    "expired": ({"expires_at": PAST}, (403, None)),
}
UNAVAILABLE = (503, None)
# A node's archiver first runs a second after its start, and its other jobs at least as often.
UPKEEP_SECONDS = 1.5


@pytest.fixture(autouse=True, params=["postgres", "postgres-redis", "shards", "shards-redis"])
def cluster(request, shared_postgres, new_database, services, linnet, earlier):
    store, *caches = request.param.split("-")
    require(earlier, store)
    shards = [new_database() for _ in range(3 if store == "shards" else 0)]
    linnet.use_postgres(shared_postgres, new_database(), shards)
    if caches:
        linnet.environment["LINNET_REDIS_URL"] = services.start(Redis).url()


without_redis = pytest.mark.parametrize("cluster", ["postgres", "shards"], indirect=True)


@pytest.fixture
def two_versions(linnet, earlier):
    if earlier.binary == linnet.binary:
        pytest.skip("it takes two versions: see scripts/upgrade-check")


def join(linnet, key, *flags, **variables):
    """Starts one more node, for a cluster whose first node made its own admin key."""
    data = linnet.home / f"node-{len(linnet.servers)}"
    node = linnet.serve("--data", data, *flags, LINNET_AUTH_ADMIN_KEY=key, **variables)
    node.key = key
    return node


@contextmanager
def repeating(work):
    """Calls `work` again and again on another thread, and raises what it raised."""
    is_over = threading.Event()

    def repeat():
        while not is_over.wait(0.002):
            work()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            is_over.set()
        running.result()


def outcome(node, code):
    reply = node.visit(code, visitor(1) | SPANISH)
    assert SECRET_TARGET.encode() not in reply.body, code
    return reply.status, reply.headers["Location"]


def create_every_kind(node, prefix):
    """Gives the right outcome for each code."""
    for name, (fields, _) in KINDS.items():
        node.create(custom_alias=f"{prefix}-{name}", **fields)
    return {f"{prefix}-{name}": right for name, (_, right) in KINDS.items()}


def check_outcomes(nodes, right_outcomes):
    for node, (code, right) in itertools.product(nodes, right_outcomes.items()):
        assert outcome(node, code) in (right, UNAVAILABLE), code


def test_an_old_node_sends_no_visitor_astray_or_past_a_password(linnet, earlier):
    caching = earlier.node(**SETTINGS)
    old_nodes = [caching, earlier.node(**SETTINGS, LINNET_CACHE_MEMORY_MB="0")]
    visited, unvisited = create_every_kind(caching, "visited"), create_every_kind(caching, "unvisited")
    for alias in [*EDITS, "deleted"]:
        caching.create(custom_alias=alias)
    check_outcomes(old_nodes, visited | dict.fromkeys([*EDITS, "deleted"], (302, TARGET)))

    with repeating(lambda: check_outcomes(old_nodes, visited)):
        new = linnet.node(**SETTINGS)
    # With Redis, the new node's look-ups and creates leave entries for the old ones to find.
    every = visited | unvisited | create_every_kind(new, "later")
    assert {code: outcome(new, code) for code in every} == every
    check_outcomes(old_nodes, every)
    for old, prefix in itertools.product(old_nodes, ["visited", "unvisited", "later"]):
        for guess in ["", "wrong"]:
            assert old.submit(prefix + "-locked", visitor(2), password=guess).headers["Location"] is None
        assert outcome(old, prefix + "-locked+")[1] is None

    for alias, (fields, _) in EDITS.items():
        call(new, "PATCH", "urls/" + alias, fields)
    call(new, "DELETE", "urls/deleted")
    edited = {alias: right for alias, (_, right) in EDITS.items()} | {"deleted": (410, None)}
    for old, (code, right) in itertools.product(old_nodes, edited.items()):
        eventually(lambda: outcome(old, code) in (right, UNAVAILABLE))
    # What a cache held before the edits must not come back.
    check_outcomes(old_nodes, every | edited)
    assert {code: outcome(new, code) for code in every | edited} == every | edited


def every_kind_of_write(records, server):
    """Each is a method, a path and a body. A node that may write accepts them all, in this order."""
    key, user = (server.every_item(kind)[-1]["id"] for kind in ["keys", "users"])
    webhook, rule, report = (server.every_item(kind)[0]["id"] for kind in ["webhooks", "rules", "reports"])
    return [
        ("POST", "urls", {"long_url": TARGET}),
        ("POST", "urls", {"long_url": TARGET, "custom_alias": "late", "password": PASSWORD}),
        ("POST", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{n}"} for n in range(10)]}),
        ("POST", "/shorten", {"url": TARGET + "/late"}),
        ("POST", "import", f"code,url\nimported-late,{TARGET}\n".encode()),
        ("POST", "import?on_conflict=update", f"code,url\nrules,{TARGET}/imported\n".encode()),
        ("PATCH", "urls/locked", {"title": "Edited"}),
        ("PATCH", "urls/archived", {"expires_at": FUTURE}),
        ("DELETE", "urls/split", None),
        ("POST", "urls/deleted/restore", None),
        ("DELETE", "urls/plain/clicks", None),
        ("POST", "bans", {"short_url": BASE_URL + "/edited"}),
        ("POST", "bans", {"host": "links.example"}),
        ("POST", "reports", {"short_url": BASE_URL + "/Café/日本", "reason": "Spam"}),
        ("PATCH", f"reports/{report}", {"resolution": "dismissed"}),
        ("POST", "rules", {"pattern": "late.example"}),
        ("DELETE", f"rules/{rule}", None),
        ("POST", "webhooks", {"url": records.receiver.url, "events": ["link.created"]}),
        ("DELETE", f"webhooks/{webhook}", None),
        ("POST", "domains", {"host": "go.late.example"}),
        ("PATCH", f"domains/{HOST}?workspace=team", {"root_url": TARGET}),
        ("POST", "keys", {"name": "late"}),
        ("DELETE", f"keys/{key}", None),
        ("POST", "sessions", {"email": "ada@example.com", "password": PASSWORD}),
        ("POST", "invitations", {"email": "late@example.com"}),
        ("POST", "users", {"email": "di@example.com", "password": PASSWORD}),
        ("POST", "workspaces", {"name": "late"}),
        ("PATCH", "workspaces/team", {"is_trusted": True}),
        # These two erase links.
        ("DELETE", f"users/{user}", None),
        ("DELETE", "workspaces/team", None),
    ]


def write(node, method, path, body):
    if isinstance(body, bytes):
        # An import that stops midway still answers with its report.
        reply = node.api(method, path, body)
        return reply.status == 200 and reply.json["created"] + reply.json["updated"] > 0
    return node.api(method, path, body).status < 300


def test_an_old_node_can_make_no_kind_of_write(two_versions, linnet, earlier, services, smtp):
    for feature in ["import", "moderation"]:
        require(earlier, feature)
    receiver = services.enter_context(WebhookReceiver(503, "127.0.0.1"))
    records = Records(earlier, services.start(Vendors), receiver, smtp)
    old = records.fill()
    before, writes = snapshot(records, old), every_kind_of_write(records, old)
    old_formats = records.stores.formats()

    new = join(linnet, old.key, **records.settings)
    if records.stores.formats() == old_formats:
        pytest.skip("the earlier binary has today's format")
    assert [one for one in writes if write(old, *one)] == []
    assert old.visit("limited", visitor(2)).status == 503
    # The old node still holds the leader's lease, so the periodic jobs are its own.
    time.sleep(UPKEEP_SECONDS)
    # A new node that led would edit the unsafe link, to mark whose quarantine that is. So none may lead.
    assert new.stop() == 0
    assert old.stop() == 0
    records.stores.clicks.column("UPDATE leadership SET holder = 0, until = 'infinity' RETURNING 1")
    new = join(linnet, old.key, **records.settings)

    lost = list(losses(before, snapshot(records, new)))
    assert not lost, "\n".join(lost)
    assert [new.visit("limited", visitor(n)).status for n in range(3)] == [302, 302, 403]
    # So the old node did not refuse them for being malformed.
    assert [one for one in writes if not write(new, *one)] == []


@without_redis
def test_what_an_old_node_accepts_while_the_migration_runs_is_kept(two_versions, linnet, earlier):
    require(earlier, "import")
    links = LinkSet(earlier)
    links.fill(thousands=5)
    old = join(earlier, links.key, **SETTINGS)
    # In a workspace of their own, these links change none of the set's lists.
    writer, numbers, accepted = old.new_team("busy"), itertools.count(), {}

    def create_and_edit():
        code = f"busy-{next(numbers)}"
        if writer.api("POST", "urls", {"long_url": TARGET, "custom_alias": code}).status != 201:
            return
        is_edited = writer.api("PATCH", "urls/" + code, {"long_url": f"{TARGET}/{code}"}).status == 200
        # An edit that timed out may still have been stored.
        accepted[code] = [f"{TARGET}/{code}"] + ([] if is_edited else [TARGET])

    with repeating(create_and_edit):
        eventually(lambda: accepted)
        new = join(linnet, links.key, **SETTINGS)
    assert old.stop() == 0
    for code, targets in accepted.items():
        assert new.visit(code).headers["Location"] in targets, code
    links.check_is_whole(new)


@without_redis
def test_an_old_nodes_archiver_harms_no_migrated_link(
    two_versions, linnet, earlier, services, shared_postgres
):
    require(earlier, "import")
    links = LinkSet(earlier)
    links.fill()
    old = join(earlier, links.key, *NO_ARCHIVING, **SETTINGS)
    links.import_expired_links(old, "due")
    links.before = links.snapshot(old)
    assert old.stop() == 0

    # The archiver runs only once in ten minutes, so its first run is held up until after the migration.
    line = services.start(Proxy, shared_postgres)
    through_line = {
        name: earlier.environment[name].replace(f":{shared_postgres.port}/", f":{line.port}/")
        for name in ["LINNET_STORE_URL", "LINNET_STORE_SHARD_URLS"]
    }
    old = join(earlier, links.key, LINNET_STORE_TIMEOUT_SECONDS="60", **SETTINGS | through_line)
    line.hang()
    time.sleep(UPKEEP_SECONDS)
    # A transaction that the hang caught midway would keep its locks from the migration.
    links.stores.end_open_transactions()
    new = join(linnet, links.key, *NO_ARCHIVING, **SETTINGS)
    line.mend()
    time.sleep(UPKEEP_SECONDS)
    assert old.stop() == 0
    links.check_is_whole(new)
