"""What becomes of clicks, and of everything else, when their stores fail."""

import http.client
import itertools
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from harness import eventually


@contextmanager
def stalled(file):
    with closing(sqlite3.connect(file, timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


def test_kill_9_keeps_what_was_recorded_and_counts_nothing_twice(linnet):
    numbers, served, recorded = itertools.count(), 0, 0

    def visit_until_killed(server):
        try:
            while True:
                server.visit(f"link?utm_source={next(numbers)}")
        except (OSError, http.client.HTTPException):
            pass

    for number in range(5):
        server = linnet.serve()
        if number == 0:
            server.create(custom_alias="link")
        with ThreadPoolExecutor(2) as pool:
            for _ in range(2):
                pool.submit(visit_until_killed, server)
            try:
                eventually(lambda: server.metric("linnet_clicks_recorded_total") > 0)
                time.sleep(0.13 * number)
                recorded += server.metric("linnet_clicks_recorded_total")
            finally:
                server.stop(signal.SIGKILL)
        served = next(numbers)

    assert linnet.serve().stop() == 0
    server = linnet.serve()
    sources = [click["source"] for click in server.every_item("urls/link/clicks")]
    assert recorded <= len(sources) == len(set(sources)) == server.clicks("link") <= served


@pytest.mark.embedded
def test_a_stalled_click_store_harms_no_link_and_loses_no_click(linnet, server):
    server.create(custom_alias="link")
    with stalled(linnet.data / "clicks.db"):
        server.visit_many([("link", "")] * 50)
        eventually(lambda: "Clicks are waiting in the outbox" in server.log())
        assert server.visit(server.create()["short_code"]).status == 302
        assert server.api("GET", "urls/link/stats").json["clicks"] == 0
        assert server.stop() == 0
    server = linnet.serve()
    eventually(lambda: server.clicks("link") == 50)


def test_a_stop_that_loses_clicks_says_so(linnet, server):
    server.create(custom_alias="link")
    with stalled(linnet.data / "outbox.db"):
        server.visit_many([("link", "")] * 5)
        eventually(lambda: "Clicks are waiting in memory" in server.log())
        assert server.stop() == 1 and "5 clicks were lost" in server.log()


@pytest.mark.parametrize("name", ["clicks.db", "outbox.db"])
def test_a_damaged_file_stops_no_redirect(linnet, server, name):
    server.create(custom_alias="link")
    assert server.stop() == 0
    (linnet.data / name).write_bytes(b"junk" * 2000)
    server = linnet.serve()
    assert server.visit("link").status == 302 and "damaged" in server.log()
    assert b"junk" * 2000 in [file.read_bytes() for file in linnet.data.glob(name + ".damaged-*")]
    eventually(lambda: server.clicks("link") == 1)
