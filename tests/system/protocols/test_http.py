import json
import os
import resource
import socket
import time
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import pytest

from harness import TARGET, eventually, get, post_head

BODY = json.dumps({"long_url": TARGET})


def conversation(server):
    """Four pipelined requests, answered at once or by other threads."""
    return (
        get("/known")
        + post_head(server, "Transfer-Encoding: chunked")
        + f"3\r\n{BODY[:3]}\r\n{len(BODY) - 3:x};a=b\r\n{BODY[3:]}\r\n0\r\n\r\n"
        + get("/absent")
        + post_head(server, f"Content-Length: {len(BODY)}")
        + BODY
    )


def test_requests_split_at_any_byte_get_the_same_answers(server):
    server.create(custom_alias="known")
    text = conversation(server)
    with server.connect() as wire:
        for at in range(len(text)):
            wire.send(text[:at])
            time.sleep(0.002)
            wire.send(text[at:])
            assert [wire.reply().status for _ in range(4)] == [302, 201, 404, 201], at


def test_a_long_pipeline_is_answered_in_order_to_a_slow_reader(server):
    codes = [server.create(f"{TARGET}/{'x' * 1900}")["short_code"] for _ in range(3)] * 3000
    with server.connect() as wire:

        def send_all():
            wire.send("".join(get("/" + code) for code in codes))
            wire.socket.shutdown(socket.SHUT_WR)

        sender = Thread(target=send_all)
        sender.start()
        time.sleep(0.3)
        assert server.visit("healthz").status == 200
        assert [wire.reply().headers["X-Shortener-Code"] for _ in codes] == codes
        assert wire.is_closed()
        sender.join()


def test_keep_alive_follows_the_version_and_head_has_no_body(server):
    with server.connect() as wire:
        wire.send("HEAD /absent HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\nGET /healthz HTTP/1.0\r\n\r\n")
        assert wire.reply(has_body=False).headers["Connection"] == "keep-alive"
        assert wire.reply().status == 200 and wire.is_closed()


def test_continue_is_sent_only_if_the_body_is_wanted(server):
    with server.connect() as wire:
        wire.send(post_head(server, f"Expect: 100-continue\r\nContent-Length: {len(BODY)}"))
        assert wire.reply().status == 100
        wire.send(BODY)
        assert wire.reply().status == 201
        wire.send(post_head(server, "Expect: 100-continue\r\nContent-Length: 9999999"))
        assert wire.reply().error == (413, "TOO_LARGE") and wire.is_closed()


def test_a_refusal_is_clear_and_ends_the_connection(server):
    for text, error in [
        (get("/", f"Cookie: {'x' * 40_000}\r\n"), (431, "TOO_LARGE")),
        ("nonsense\r\n\r\n", (400, "INVALID_REQUEST")),
        (post_head(server, "Transfer-Encoding: chunked") + "zz\r\n", (400, "INVALID_REQUEST")),
        (
            post_head(server, "Transfer-Encoding: chunked") + f"200000\r\n{'x' * 0x200000}\r\n",
            (413, "TOO_LARGE"),
        ),
        (
            "POST /api/v1/urls HTTP/1.1\r\nHost: t\r\nContent-Length: 900000\r\n\r\n" + get("/") * 30_000,
            (401, "UNAUTHORIZED"),
        ),
    ]:
        with server.connect() as wire:
            wire.send(text)
            assert wire.reply().error == error and wire.is_closed()


def test_a_body_cut_short_creates_nothing(server):
    with server.connect() as wire:
        wire.send(post_head(server, f"Content-Length: {len(BODY) + 1}") + BODY)
        wire.socket.shutdown(socket.SHUT_WR)
        assert wire.reply().status == 400
    assert server.codes() == []


def test_slow_and_idle_clients_are_let_go(linnet):
    server = linnet.serve("--set", "http.head_timeout_seconds=1", "--set", "http.idle_timeout_seconds=1")
    with server.connect() as silent, server.connect() as idle, server.connect() as slow:
        idle.send(get("/healthz"))
        slow.send("GET / HTTP/1.1\r\nA: ")
        slow.socket.setblocking(False)

        def is_answered_despite_trickling():
            slow.send("a")
            try:
                return slow.socket.recv(12) == b"HTTP/1.1 408"
            except BlockingIOError:
                return False

        eventually(is_answered_despite_trickling)
        assert silent.is_closed() and idle.reply().status == 200 and idle.is_closed()


def descriptors_of(server):
    return [int(path.name) for path in Path(f"/proc/{server.process.pid}/fd").iterdir()]


def limit_descriptors(server, more):
    limit = len(descriptors_of(server)) + more
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
    # It looks at its limit four times a second.
    time.sleep(0.6)
    return limit


@pytest.mark.embedded
def test_clients_leave_a_fifth_of_the_descriptors_for_the_stores(linnet):
    server = linnet.serve("--set", "http.threads=1")
    code = server.create()["short_code"]
    limit = limit_descriptors(server, 200)
    with ExitStack() as idle:
        for _ in range(600):
            idle.enter_context(server.connect())
        assert server.visit(code).status == 302
        # The client that showed the shortage, and a file that another thread may have open.
        assert sum(number >= limit - limit // 5 for number in descriptors_of(server)) <= 2


@pytest.mark.embedded
@pytest.mark.parametrize("more, wanted, pins", [(0, "true", True), (0, "false", False), (1, "true", False)])
def test_http_threads_alone_are_pinned_when_each_core_has_one(linnet, more, wanted, pins):
    cores = sorted(os.sched_getaffinity(0))
    server = linnet.serve(LINNET_HTTP_THREADS=str(len(cores) + more), LINNET_HTTP_PIN_THREADS=wanted)
    # An import starts a thread, which must not inherit a pin.
    server.import_file(TARGET)
    threads = [
        ((thread / "comm").read_text().strip(), sorted(os.sched_getaffinity(int(thread.name))))
        for thread in Path(f"/proc/{server.process.pid}/task").iterdir()
    ]
    assert ("import", cores) in threads
    pinned = sorted(thread for thread in threads if thread[1] != cores)
    assert pinned == [("http", [core]) for core in cores if pins and len(cores) > 1]


def test_it_serves_on_when_it_runs_out_of_descriptors(server):
    server.create(custom_alias="cold")
    limit_descriptors(server, 200)
    with ExitStack() as idle:
        for _ in range(400):
            idle.enter_context(server.connect())
        assert server.visit("cold").status == 302
        assert server.visit(server.create()["short_code"]).status == 302
        assert server.metric("linnet_http_accept_failures_total") > 0
    assert "ulimit" in server.log()


def test_ipv6(linnet):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    server = linnet.serve("--listen", "[::1]:0")
    link = server.create()
    assert link["short_url"].startswith("http://[::1]:") and server.visit(link["short_code"]).status == 302


def test_on_a_wildcard_address_short_urls_follow_the_request(linnet):
    server = linnet.serve("--listen", "0.0.0.0:0")
    for headers, base in [
        ({"Host": "go.example:81"}, "http://go.example:81/"),
        ({"X-Forwarded-Host": "go.example", "X-Forwarded-Proto": "https"}, "https://go.example/"),
    ]:
        assert server.api("POST", "urls", {"long_url": TARGET}, headers).json["short_url"].startswith(base)
        assert server.api("POST", "urls", {"long_url": base + "abc"}, headers).error == (400, "INVALID_URL")
    assert "--base-url" in server.log()


def test_an_untrusted_proxy_is_warned_of_once(linnet):
    server = linnet.serve("--set", "http.trusted_proxies=10.0.0.0/8")
    for _ in range(5):
        server.visit("absent", {"X-Forwarded-For": "203.0.113.9"})
    assert server.log().count("http.trusted_proxies") == 1 and "203.0.113.9" not in server.log()


def test_a_stray_line_break_is_no_request_and_cuts_no_response(linnet):
    server = linnet.serve("--set", "http.head_timeout_seconds=1")
    server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET, "title": "x" * 1000}] * 1000})
    with server.connect() as wire:
        wire.send(get("/healthz") + "\r\n")
        assert wire.reply().status == 200
        time.sleep(1.5)
        wire.send(
            get("/api/v1/urls?limit=1000", f"Authorization: Bearer {server.key}\r\nConnection: close\r\n")
        )
        time.sleep(0.01)
        wire.send("\r\n")
        time.sleep(0.5)
        assert len(wire.reply().json["items"]) == 1000
