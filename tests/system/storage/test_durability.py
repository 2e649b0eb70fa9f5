import http.client
import itertools
import json
import random
import resource
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from harness import TARGET, eventually, post_head

CONNECTION_LOST = (OSError, http.client.HTTPException)


def test_no_acknowledged_link_is_lost_to_kill_9(linnet):
    acknowledged, numbers, chance = [], itertools.count(), random.Random(1)

    def create_until_killed(server, worker):
        try:
            while True:
                number = next(numbers)
                alias = f"alias-{number}" if worker % 4 == 0 else None
                acknowledged.append(
                    (
                        server.create(f"{TARGET}/{number}", custom_alias=alias)["short_code"],
                        f"{TARGET}/{number}",
                    )
                )
        except CONNECTION_LOST:
            pass

    for _ in range(12):
        server, goal = linnet.serve(), len(acknowledged) + chance.randint(1, 400)
        with ThreadPoolExecutor(16) as pool:
            workers = [pool.submit(create_until_killed, server, worker) for worker in range(16)]
            try:
                eventually(lambda: len(acknowledged) >= goal)
            finally:
                server.stop(signal.SIGKILL)
        for worker in workers:
            worker.result()

    server = linnet.serve()
    assert len(dict(acknowledged)) == len(acknowledged)
    assert [(code, server.visit(code).headers["Location"]) for code, _ in acknowledged] == acknowledged


def check_a_full_disk(server, fill, free):
    cached, cold = server.create()["short_code"], server.create()["short_code"]
    assert server.visit(cached).status == 302
    fill()
    made = []
    while (
        reply := server.api("POST", "urls", {"long_url": TARGET}, {"Idempotency-Key": str(len(made))})
    ).status == 201:
        made.append(reply.json["short_code"])
        assert len(made) < 1000
    assert reply.error == (503, "UNAVAILABLE") and reply.headers["Retry-After"]
    assert [server.visit(code).status for code in [cached, cold, "absent", "readyz"]] == [302, 302, 404, 200]
    eventually(lambda: server.metric("linnet_click_failures_total") > 0)

    free()
    retried = server.api("POST", "urls", {"long_url": TARGET}, {"Idempotency-Key": str(len(made))})
    assert server.codes("limit=1000") == [retried.json["short_code"], *made[::-1], cold, cached]
    eventually(lambda: server.api("GET", "urls/" + cached).json["clicks"] == 2)


@pytest.mark.embedded
def test_a_full_disk_refuses_creates_while_redirects_go_on(linnet):
    # A small file system that only the server sees.
    linnet.data.mkdir(parents=True)
    mount = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o size=4m none "$0" && exec "$@"',
        linnet.data,
    ]
    if subprocess.run([*mount, "true"], capture_output=True).returncode:
        pytest.skip("this user cannot mount a file system in a namespace")
    server = linnet.serve(wrapper=mount)
    inside = Path(f"/proc/{server.process.pid}/root{linnet.data}")
    server.key = (inside / "admin.key").read_text().strip()

    def fill():
        with pytest.raises(OSError):
            (inside / "filler").write_bytes(bytes(8 << 20))

    check_a_full_disk(server, fill, (inside / "filler").unlink)


@pytest.mark.embedded
def test_so_does_a_limit_on_file_size(server):
    def limit(size):
        return lambda: resource.prlimit(
            server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY)
        )

    check_a_full_disk(server, limit(4096), limit(resource.RLIM_INFINITY))


def test_sigterm_finishes_requests_and_keeps_every_click(linnet, server):
    server.create(custom_alias="busy")

    def visit_until_stopped(_):
        try:
            for count in itertools.count():
                assert server.visit("busy").status == 302
        except CONNECTION_LOST:
            return count

    body = json.dumps({"long_url": TARGET, "custom_alias": "late"})
    with server.connect() as uploading, server.connect() as idle, ThreadPoolExecutor(4) as pool:
        visits = pool.map(visit_until_stopped, range(4))
        uploading.send(post_head(server, f"Expect: 100-continue\r\nContent-Length: {len(body)}"))
        assert uploading.reply().status == 100
        time.sleep(0.3)
        server.process.terminate()
        served = sum(visits)
        assert idle.is_closed()
        uploading.send(body)
        reply = uploading.reply()
        assert (reply.status, reply.headers["Connection"]) == (201, "close")
    assert server.wait() == 0

    server = linnet.serve()
    assert server.api("GET", "urls/busy").json["clicks"] == served > 0
    assert server.visit("late").status == 302


def test_readyz_fails_first_when_there_is_a_drain_delay(linnet):
    server = linnet.serve("--set", "http.drain_delay_seconds=600")
    assert server.visit("readyz").status == 200
    server.process.terminate()
    eventually(lambda: server.visit("readyz").status == 503)
    assert server.visit("healthz").status == 200 and server.visit(server.create()["short_code"]).status == 302
    assert server.stop() == -signal.SIGTERM


def test_a_second_server_on_the_same_data_is_refused(linnet, server):
    second = linnet.run("serve", "--listen", "127.0.0.1:0")
    assert (second.returncode, second.stdout) == (1, "") and "in use" in second.stderr
    assert server.create()


@pytest.mark.parametrize("name", ["links.db", "clicks.db", "outbox.db"])
def test_data_from_a_newer_version_is_refused_untouched(linnet, server, name):
    server.create()
    with closing(sqlite3.connect(linnet.data / name)) as database:
        database.execute("PRAGMA user_version = 999")
    server.stop(signal.SIGKILL)

    def contents():
        """The killed server's address is no data, and any start removes it."""
        files = [file for file in linnet.data.iterdir() if not file.name.endswith(("-shm", "address"))]
        return {file.name: file.read_bytes() for file in files}

    before = contents()
    refused = linnet.run("serve", "--listen", "127.0.0.1:0")
    assert refused.returncode == 1 and "newer version" in refused.stderr
    assert contents() == before


def test_a_closed_terminal_is_a_clean_stop(linnet):
    server = linnet.serve(wrapper=["env", "--default-signal=HUP"])
    server.visit(server.create(custom_alias="link")["short_code"])
    assert server.stop(signal.SIGHUP) == 0
    assert linnet.serve().api("GET", "urls/link").json["clicks"] == 1
