"""Slow clients, and input that is too large or too deep, with a cap on the server's memory."""

import base64
import functools
import json
import re
import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from h2.settings import SettingCodes

from harness import PATIENCE, TARGET, eventually, get
from http2 import Http2
from spec import OPERATIONS, json_body_of

pytestmark = pytest.mark.embedded
MIB = 1 << 20
DEPTH = 100_000
DEEP = [b'{"a":' + b"[" * DEPTH + b"]" * DEPTH + b"}", b'{"a":' * DEPTH + b"0" + b"}" * DEPTH]
SHLINK_CALLS = [
    ("POST", "/rest/v3/short-urls"),
    ("PATCH", "/rest/v3/short-urls/known"),
    ("POST", "/rest/v3/short-urls/known/redirect-rules"),
    ("PUT", "/rest/v3/tags"),
    ("PATCH", "/rest/v3/domains/redirects"),
]


@functools.cache
def is_sanitized(binary):
    return re.search(rb"__[at]san_init", binary.read_bytes()) is not None


def memory(server, name):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(name + r":\s+(\d+) kB", status)[1]) * 1024


@pytest.fixture
def capped(linnet, serve_tls):
    """Starts a server whose data may grow by so many MiB. A sanitizer's own memory allows no cap."""

    def start(room, **variables):
        server = serve_tls("--threads", "2", **variables)
        server.visit(server.create(custom_alias="known")["short_code"])
        eventually(lambda: server.metric("linnet_click_rules_ready"))
        if not is_sanitized(linnet.binary):
            most = memory(server, "VmData") + room * MIB
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (most, most))
        return server

    yield start
    assert not any("bad_alloc" in server.log() for server in linnet.servers)


@pytest.fixture
def server(capped):
    return capped(128)


@pytest.fixture
def plain_build(linnet):
    if is_sanitized(linnet.binary):
        pytest.skip("it is about memory, which a sanitizer distorts")


def head(server, method, path, length):
    fields = f"Authorization: Bearer {server.key}\r\nX-Api-Key: {server.key}\r\n" if server.key else ""
    return f"{method} {path} HTTP/1.1\r\nHost: test\r\n{fields}Content-Length: {length}\r\n\r\n"


def check_it_serves(server):
    assert server.visit("known").headers["Location"] == TARGET
    assert server.visit(server.create()["short_code"]).status == 302
    assert server.visit("absent").status == 404


def json_calls():
    """Each route that reads JSON, but for those which first look for a record that is not there."""
    for method, path, operation in OPERATIONS:
        path = path.replace("{code}", "known").replace("{name}", "default")
        if json_body_of(operation) and "{" not in path:
            yield method, path


def test_redirects_and_creates_go_on_among_slow_senders(capped, authority):
    server = capped(64, LINNET_HTTP_HEAD_TIMEOUT_SECONDS="600")
    nobody, body = server.using(""), json.dumps({"long_url": TARGET})
    beginnings = [
        "GET /known HTTP/1.1\r\nCookie: " + "x" * 30_000,
        head(nobody, "POST", "/api/v1/sessions", MIB) + "{",
        head(nobody, "POST", "/yourls-api.php", MIB) + "action=",
        head(nobody, "POST", "/app/report", 8000) + "reason=",
        head(server, "POST", "/rest/v3/short-urls", MIB) + "{",
        head(server, "POST", "/api/v1/urls/bulk", 16 * MIB) + "{",
    ]
    with ExitStack() as held:
        for text in beginnings * 50 + [head(server, "POST", "/api/v1/import", 1 << 30) + "url\n"] * 4:
            held.enter_context(server.connect()).send(text)
        for _ in range(20):
            held.enter_context(socket.create_connection(("127.0.0.1", server.secure_port))).send(b"\x16\x03")
        client = held.enter_context(Http2(server, authority))
        for _ in range(99):
            client.send(client.start("POST", "/api/v1/urls/bulk", has_body=True), b"{", is_last=False)
        patient = held.enter_context(server.connect())
        patient.send(head(server, "POST", "/api/v1/urls", len(body)) + body[:-1])

        assert client.reply(client.start("GET", "/known")).status == 302
        check_it_serves(server)
        patient.send(body[-1])
        assert patient.reply().status == 201


def test_redirects_and_creates_go_on_among_clients_that_do_not_read(server, authority):
    items = [{"long_url": f"{TARGET}/{'x' * 2000}"}] * 200
    code = server.api("POST", "urls/bulk", {"items": items}).json["items"][0]["short_code"]
    key = f"Authorization: Bearer {server.key}\r\n"
    # These ask for far more than the kernel's buffers and the cap take together.
    pipelines = [get("/" + code) * 5000, get("/api/v1/export", key) * 100, get("/api/v1/stats/live", key)]
    with ExitStack() as held:
        for text in pipelines * 8:
            deaf = held.enter_context(socket.socket())
            deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            deaf.settimeout(PATIENCE)
            deaf.connect(server.address)
            deaf.send(text.encode())
            assert deaf.recv(8) == b"HTTP/1.1"
        client = held.enter_context(Http2(server, authority))
        client.state.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: 0})
        streams = [client.start("GET", path) for path in ["/api/v1/export", "/api/v1/stats/live"] * 10]
        client.read_until(lambda: all(one in client.heads or one in client.resets for one in streams))
        check_it_serves(server)


def test_strangers_unfinished_bodies_leave_room_for_callers(capped):
    server = capped(96)
    items = [{"long_url": f"{TARGET}/{'x' * 2000}"}] * 100
    with ExitStack() as held:
        wires = [held.enter_context(server.connect()) for _ in range(200)]
        for wire in wires:
            with suppress(ConnectionError):
                wire.send(head(server.using(""), "POST", "/api/v1/sessions", MIB) + " " * (MIB - 1))
        # Sixteen fit. Which ones depends on the order in which the server reads them.
        eventually(lambda: sum(not wire.has_news() for wire in wires) <= 16)
        refusals = [wire.reply() for wire in wires if wire.has_news()]
        assert {(refusal.status, refusal.headers["Retry-After"]) for refusal in refusals} == {(503, "5")}
        assert len(server.api("POST", "urls/bulk", {"items": items}).json["items"]) == len(items)
        check_it_serves(server)


def test_stalled_bodies_give_way_when_descriptors_run_out(server):
    limit = len(list(Path(f"/proc/{server.process.pid}/fd").iterdir())) + 20
    resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
    # It looks at its limit four times a second.
    time.sleep(0.6)
    with ExitStack() as held:
        stalled = [held.enter_context(server.connect()) for _ in range(25)]
        for wire in stalled:
            wire.send(head(server, "POST", "/api/v1/urls", 100) + "{")
        check_it_serves(server)
        assert stalled[0].is_closed()


def test_a_form_of_very_many_fields_is_not_multiplied(server):
    part = 'Content-Disposition: form-data; name="a"\r\n' * 10_000 + "\r\n" + "x" * 500_000
    multipart = {"Content-Type": "multipart/form-data; boundary=edge"}
    assert server.request("POST", "/yourls-api.php", f"--edge\r\n{part}\r\n--edge--", multipart).status == 403
    assert server.request("POST", "/yourls-api.php", "a&" * 500_000).status == 413


def test_a_body_that_is_too_large_is_refused_before_it_is_sent(server):
    server.create(custom_alias="locked", password="a password")
    forms = [("POST", path) for path in ["/yourls-api.php", "/app/report", "/app/join"]]
    for method, path in [*json_calls(), *SHLINK_CALLS, *forms, ("POST", "/api/v1/import")]:
        with server.connect() as wire:
            wire.send(head(server, method, path, 5 << 30))
            assert (wire.reply().status, wire.is_closed()) == (413, True), path
    with server.connect() as wire:
        wire.send(head(server, "POST", "/locked", 5 << 30))
        assert (wire.reply().status, wire.is_closed()) == (403, True)


def test_deep_json_is_refused_by_every_route(server):
    for method, path in [*json_calls(), *SHLINK_CALLS]:
        # The reports take only a few KiB.
        for body in [one[:8000] for one in DEEP] if path.endswith("/reports") else DEEP:
            reply = server.api(method, path, body, {"X-Api-Key": server.key})
            assert reply.status == 400 and b"nested" in reply.body, path


def test_deep_json_inside_a_token_or_a_parameter_is_refused(capped):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        issuer = f"http://127.0.0.1:{unused.getsockname()[1]}"
        server = capped(
            64,
            LINNET_AUTH_ISSUER=issuer,
            LINNET_AUTH_JWKS_URL=issuer + "/jwks",
            LINNET_AUTH_AUDIENCE="linnet",
        )
        deep, header = [base64.urlsafe_b64encode(one).decode() for one in [b"[" * 21_000, b'{"alg":"RS256"}']]
        for token in [f"{deep}.e30.e30", f"{header}.{deep}.e30"]:
            assert server.using(token).api("GET", "urls").error == (401, "UNAUTHORIZED")
    assert server.import_file(TARGET, "columns=" + "%5B" * 10_000).error == (400, "INVALID_REQUEST")


@pytest.mark.usefixtures("plain_build")
def test_bulk_bodies_of_millions_of_values_are_refused_several_at_a_time(capped):
    server = capped(400)
    bodies = [b'{"items":[' + value * (15 * MIB // len(value)) + b"0]}" for value in [b"0,", b"{},", b"[],"]]
    calls = [(path, body) for path in ["urls/bulk", "lookup"] for body in bodies]
    with ThreadPoolExecutor(3) as pool:
        replies = pool.map(lambda call: server.api("POST", *call), calls)
        check_it_serves(server)
        assert [reply.error for reply in replies] == [(413, "TOO_LARGE")] * len(calls)


def test_imports_that_are_deep_or_never_end_a_row_are_refused(server):
    for content in [
        "[" + '{"a":' * DEPTH,
        '{"a":' + "[" * MIB,
        (DEEP[0].decode() + "\n") * 2,
        "INSERT INTO yourls_url " + "(" * MIB,
        "INSERT INTO yourls_url (keyword, url) VALUES ('a', '" + "x" * MIB,
        'url,title\n"' + "x" * MIB,
        f"url,title\n{TARGET}," + "x" * MIB,
    ]:
        reply = server.import_file(content)
        assert reply.status == 400 or (reply.status == 200 and reply.json["failed"] > 0), content[:40]
    assert server.codes() == ["known"]


def test_an_imported_row_is_not_multiplied(server):
    for content, words in [
        (f"url,title\n{TARGET},a\n{TARGET}" + ",x" * 100_000, "1000 cells"),
        (f"url,tags\n{TARGET}," + "|".join(map(str, range(30_000))), "1000 of them"),
        (f"url,more_urls\n{TARGET}," + "|".join(f"sho.rt/{n}" for n in range(10_000)), "at most 100"),
        (f"url,domain\n{TARGET}," + "x" * 100_000, "260 bytes"),
    ]:
        assert words in server.import_file(content).json["errors"][0]["message"]
    row = {"url": TARGET, "x" * 100_000: {str(number): 0 for number in range(10_000)}}
    assert server.import_file(json.dumps([row])).json["created"] == 1


@pytest.mark.usefixtures("plain_build")
def test_an_import_of_a_million_bad_rows_keeps_only_the_first_errors(capped):
    report = capped(64).import_file(f'[{{"url":"{TARGET}"}}' + ",{}" * 1_000_000 + "]").json
    assert (report["created"], report["failed"], len(report["errors"])) == (1, 1_000_000, 1000)


def test_deep_settings_are_a_usage_error(linnet):
    file = linnet.home / "linnet.toml"
    for value in ["[" * DEPTH, "{a=" * DEPTH]:
        file.write_text(f"[http]\ncors_origins = {value}\n")
        refused = linnet.run("config", "--config", file)
        assert refused.returncode == 2 and "depth" in refused.stderr
    file.write_text("a." * DEPTH + "a = 1\n")
    refused = linnet.run("config", "--config", file)
    assert refused.returncode == 2 and "line 1, has over 5000 dots" in refused.stderr
    assert linnet.run("config", LINNET_HTTP_CORS_ORIGINS="[" * DEPTH).returncode == 2
