import json
import signal
import subprocess

import pytest
from h2.errors import ErrorCodes
from h2.settings import SettingCodes

from harness import PATIENCE, TARGET, eventually
from http2 import Http2

pytestmark = pytest.mark.embedded
CREATE = json.dumps({"long_url": TARGET}).encode()


@pytest.fixture
def server(serve_tls):
    return serve_tls()


@pytest.fixture
def client(server, authority):
    with Http2(server, authority) as connected:
        yield connected


def curl(server, authority, path, *flags):
    """The body, and then the version and the status."""
    command = [
        "curl",
        "-sS",
        "--noproxy",
        "*",
        "--cacert",
        authority.root,
        "-w",
        "\n%{http_version} %{http_code}",
    ]
    command += ["-H", "Authorization: Bearer " + server.key, *flags]
    url = f"https://localhost:{server.secure_port}/{path}"
    done = subprocess.run([*command, url], capture_output=True, text=True, timeout=4 * PATIENCE)
    assert done.returncode == 0, done.stderr
    return done.stdout.rpartition("\n")[::2]


def test_curl_imports_exports_and_follows(server, authority, tmp_path):
    rows = tmp_path / "links.csv"
    rows.write_text("code,url\n" + "".join(f"c{i},{TARGET}/{'x' * 1500}\n" for i in range(1000)))
    body, outcome = curl(server, authority, "api/v1/import", "--data-binary", f"@{rows}")
    assert (outcome, json.loads(body)["created"]) == ("2 200", 1000)
    body, outcome = curl(server, authority, "api/v1/export")
    assert (outcome, body.count("x" * 1500)) == ("2 200", 1000)
    head, outcome = curl(server, authority, "c7", "-i")
    assert outcome == "2 302" and f"location: {TARGET}/xxx" in head and "x-shortener-code: c7" in head
    body, outcome = curl(server, authority, "api/v1/urls", "--data-binary", f"@{rows}")
    assert (outcome, json.loads(body)["error"]) == ("2 413", "TOO_LARGE")
    assert curl(server, authority, "c7", "--http1.1")[1] == "1.1 302"


def test_h2load_gets_every_redirect_and_each_is_counted(server):
    code = server.create()["short_code"]
    url = f"https://127.0.0.1:{server.secure_port}/{code}"
    report = subprocess.check_output(["h2load", "-n5000", "-c5", "-m100", url], text=True, timeout=PATIENCE)
    assert "Application protocol: h2" in report and "0 2xx, 5000 3xx, 0 4xx, 0 5xx" in report
    server.await_clicks(5000)


def test_streams_do_not_wait_for_each_other(server, client):
    code = server.create()["short_code"]
    live = client.start("GET", "/api/v1/stats/live")
    slow = client.start("POST", "/api/v1/urls", [("expect", "100-continue")], has_body=True)
    client.read_until(lambda: live in client.heads and slow in client.continued)
    client.send(slow, CREATE[:5], is_last=False)
    browser = [("user-agent", "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0")]
    assert client.reply(client.start("GET", "/" + code, browser)).headers["location"] == TARGET
    client.read_until(lambda: code.encode() in client.bodies[live])
    client.send(slow, CREATE[5:])
    assert client.reply(slow).json["short_url"].startswith("https://localhost/")
    page = client.reply(client.start("HEAD", "/unknown"))
    assert (page.status, page.body) == (404, b"") and int(page.headers["content-length"]) > 0


def test_a_large_head_is_refused_and_the_connection_goes_on(client):
    assert client.reply(client.start("GET", "/healthz", [("cookie", "x" * 40_000)])).error == (
        431,
        "TOO_LARGE",
    )
    assert client.reply(client.start("GET", "/healthz", [("cookie", "x" * 30_000)])).status == 200


def test_bodies_that_nobody_reads_give_their_room_back(client):
    for _ in range(12):
        stream = client.start("POST", "/api/v1/nothing", has_body=True)
        client.state.send_data(stream, b"x")
        for _ in range(12):
            client.state.send_data(stream, b"x" * 16_000)
        client.state.end_stream(stream)
        assert client.reply(stream).status == 404
        client.read_until(lambda: client.state.outbound_flow_control_window > 200_000)
    unfinished = client.start("POST", "/api/v1/nothing", has_body=True)
    client.read_until(lambda: unfinished in client.resets)
    assert (client.reply(unfinished).status, client.resets[unfinished]) == (404, ErrorCodes.NO_ERROR)


def test_a_cancelled_create_makes_no_link(server, client):
    stream = client.start("POST", "/api/v1/urls", has_body=True)
    client.send(stream, CREATE, is_last=False)
    client.state.reset_stream(stream, ErrorCodes.CANCEL)
    client.flush()
    eventually(lambda: server.metric('linnet_requests_refused_total{service="create"}') == 1)
    assert client.reply(client.start("GET", "/api/v1/urls")).json["items"] == []


def test_too_many_streams_end_the_connection(client):
    assert client.state.remote_settings.max_concurrent_streams == 100
    client.state.remote_settings.max_concurrent_streams = 1000
    client.state.remote_settings.acknowledge()
    for _ in range(101):
        client.start("POST", "/api/v1/urls", has_body=True)
    client.read_until(lambda: client.farewells or client.resets)
    assert [*client.farewells, *client.resets.values()][0] in (
        ErrorCodes.PROTOCOL_ERROR,
        ErrorCodes.REFUSED_STREAM,
    )


def test_too_many_resets_end_the_connection(server, client):
    for _ in range(300):
        client.state.reset_stream(client.start("GET", "/unknown"), ErrorCodes.CANCEL)
    client.read_until(lambda: client.is_closed)
    assert client.farewells == [ErrorCodes.ENHANCE_YOUR_CALM]
    assert server.metric('linnet_visits_total{outcome="unknown"}') <= 200


def test_a_client_that_opens_no_window_holds_little_memory(server, client):
    code = server.create()["short_code"]
    server.api("POST", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{'x' * 2000}"}] * 99})
    client.state.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: 0})
    streams = [client.start("GET", "/api/v1/urls?limit=100") for _ in range(40)]
    client.read_until(lambda: all(stream in client.heads or stream in client.resets for stream in streams))
    assert set(client.resets.values()) == {ErrorCodes.ENHANCE_YOUR_CALM} and 10 < len(client.heads) < 25
    assert client.reply(client.start("GET", "/" + code)).status == 302


def test_an_idle_connection_is_told_to_go(serve_tls, authority):
    with Http2(serve_tls("--set", "http.idle_timeout_seconds=1"), authority) as client:
        assert client.reply(client.start("GET", "/healthz")).status == 200
        client.read_until(lambda: client.is_closed)
        assert client.farewells == [ErrorCodes.NO_ERROR]


def test_a_stop_lets_streams_finish(server, client):
    stream = client.start("POST", "/api/v1/urls", [("expect", "100-continue")], has_body=True)
    client.read_until(lambda: stream in client.continued)
    server.process.send_signal(signal.SIGTERM)
    client.read_until(lambda: len(client.farewells) == 2)
    client.send(stream, CREATE)
    assert client.reply(stream).status == 201
    client.read_until(lambda: client.is_closed)
    assert server.wait() == 0
