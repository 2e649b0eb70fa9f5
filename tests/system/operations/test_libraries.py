"""The libraries that are loaded only when a setting or a call needs them."""

import shutil
from pathlib import Path

import pytest

from harness import TARGET, eventually

pytestmark = pytest.mark.embedded

KAFKA = {"LINNET_KAFKA_BROKERS": "127.0.0.1:1", "LINNET_CLICKHOUSE_URL": "http://127.0.0.1:1"}


def libraries_of(server):
    return {
        Path(line.split()[-1]) for line in Path(f"/proc/{server.process.pid}/maps").read_text().splitlines()
    }


def test_a_plain_server_loads_none(linnet):
    server = linnet.serve()
    assert server.visit(server.create()["short_code"]).status == 302
    server.await_clicks(1)
    names = {path.name.partition(".")[0] for path in libraries_of(server)}
    assert "libsqlite3" in names and not names & {"libcurl", "libpq", "librdkafka"}


@pytest.mark.parametrize(
    "file, package, variables",
    [
        ("libpq.so.5", "libpq5", {"LINNET_STORE_URL": "postgresql://127.0.0.1:1/linnet"}),
        ("librdkafka.so.1", "librdkafka1", KAFKA),
        ("librdkafka.so.1", "librdkafka1", KAFKA | {"LINNET_KAFKA_OPTIONS": "linger.ms=5"}),
    ],
)
def test_a_setting_whose_library_is_broken_stops_the_start(linnet, tmp_path, file, package, variables):
    (tmp_path / file).write_text("")
    ended = linnet.run("serve", "--listen", "127.0.0.1:0", LD_LIBRARY_PATH=str(tmp_path), **variables)
    assert ended.returncode in (1, 2) and package in ended.stderr and "file too short" in ended.stderr


def test_a_library_that_lacks_a_function_is_refused(linnet, tmp_path):
    server = linnet.serve()
    another = next(path for path in libraries_of(server) if path.name.startswith("libsqlite3"))
    shutil.copy(another, tmp_path / "libcurl.so.4")
    ended = linnet.run("shorten", TARGET, "--server", server.url, LD_LIBRARY_PATH=str(tmp_path))
    assert ended.returncode == 1 and "libcurl4" in ended.stderr and "curl_easy_" in ended.stderr


def test_a_library_that_failed_to_load_is_tried_again(linnet, receiver, tmp_path):
    broken = tmp_path / "libcurl.so.4"
    broken.write_text("")
    server = linnet.serve("--set", "webhooks.allow_private=true", LD_LIBRARY_PATH=str(tmp_path))
    path = f"webhooks/{server.made('webhooks', url=receiver.url, events=['link.created'])['id']}"
    code = server.create()["short_code"]
    eventually(lambda: "libcurl4" in (server.api("GET", path).json["last_error"] or ""))
    assert server.visit(code).status == 302
    broken.unlink()
    eventually(receiver.events)
