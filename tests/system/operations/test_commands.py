import json
import os
import re
import socket
import stat
import subprocess
import tomllib
import urllib.request

import pytest

from harness import TARGET


@pytest.fixture
def client(linnet, server):
    return lambda *arguments: linnet.run(*arguments, LINNET_SERVER=server.url)


def test_the_command_that_the_server_prints_can_be_pasted(linnet):
    server = linnet.serve("--data", linnet.home / "it's my $data")
    command = next(line for line in server.process.stdout if " shorten https" in line)
    short_url = subprocess.check_output(command, shell=True, env=linnet.environment, cwd="/", text=True)
    assert re.fullmatch(re.escape(server.url) + r"/\w{7}\n", short_url)
    assert server.visit(short_url[-8:-1]).status == 302


def test_the_admin_key_is_private_and_lasts(linnet, server):
    assert {stat.S_IMODE(file.st_mode) for file in linnet.map_files(os.stat)} == {0o600}
    assert server.key not in server.log() and server.stop() == 0
    assert linnet.serve().key == server.key


def test_a_given_admin_key_is_not_written(linnet):
    server = linnet.serve(LINNET_AUTH_ADMIN_KEY="any 16 letters é")
    assert not (linnet.data / "admin.key").exists()
    assert linnet.run("shorten", TARGET, "--server", server.url, "--key", "any 16 letters é").returncode == 0
    assert "UNAUTHORIZED" in linnet.run("shorten", TARGET, "--server", server.url, "--key", "wrong").stderr


def test_a_links_life_at_the_command_line(client, server):
    made = client("shorten", "--tag", "a", "--tag", "b c", TARGET, "--alias", "docs/é", "--expires", "7d")
    assert made.stdout == server.url + "/docs/%C3%A9\n"
    link = json.loads(client("links", "show", made.stdout.strip(), "--json").stdout)
    assert link["tags"] == ["a", "b c"] and link["expires_at"]

    edited = client("links", "edit", "docs/é", "--url", TARGET + "/new", "--expires", "never", "--clear-tags")
    assert (
        TARGET + "/new" in edited.stdout and "expires_at" not in edited.stdout and "tags" not in edited.stdout
    )
    assert client("shorten", TARGET + "/new", "--reuse").stdout == made.stdout
    assert re.fullmatch(r"CODE .*\ndocs/é +active +0 .*/new\n", client("links", "list", "-q", "NEW").stdout)

    partly = client("links", "delete", "absent", "docs/é")
    assert (partly.returncode, partly.stdout) == (1, "Deleted docs/é\n") and "absent" in partly.stderr
    assert client("links", "restore", "docs/é").stdout == made.stdout


def test_a_list_goes_on_past_one_page(client, server):
    for _ in range(2):
        server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 600})
    assert len(json.loads(client("links", "list", "--all", "--json").stdout)["items"]) == 1200
    assert len(client("links", "list", "--limit", "1100").stdout.splitlines()) == 1101


def test_exit_statuses(client):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for arguments, status, words in [
            (["--version"], 0, "linnet "),
            (["--help"], 0, "shorten"),
            (["links", "edit", "--help"], 0, "--expires"),
            ([], 2, "serve"),
            (["frob"], 2, "frob"),
            (["shorten"], 2, "required"),
            (["links"], 2, "subcommand"),
            (["shorten", TARGET, "--expires", "soon"], 2, "7d"),
            (["links", "edit", "x"], 2, "Nothing"),
            (["shorten", b"https://example.com/\xe9"], 2, "UTF-8"),
            (["serve", "--set", "cache.memry_mb=1"], 2, "cache.memory_mb"),
            (["shorten", "example.com"], 1, "no scheme"),
            (["shorten", TARGET, "--data", "/absent"], 1, "--key"),
            (
                ["shorten", TARGET, "--server", f"http://127.0.0.1:{closed.getsockname()[1]}"],
                1,
                "linnet serve",
            ),
        ]:
            result = client(*arguments)
            assert result.returncode == status and words in (
                result.stderr if status else result.stdout
            ), arguments


def test_a_port_in_use_is_named(linnet, server):
    result = linnet.run(
        "serve", "--data", linnet.home / "other", "--listen", server.url.removeprefix("http://")
    )
    assert result.returncode == 1 and "already in use" in result.stderr


def test_config_prints_the_result_without_secrets(linnet):
    result = linnet.run(
        "config",
        "--threads",
        "3",
        "--set",
        "http.threads=9",
        LINNET_PORT="tcp://injected",
        LINNET_AUTH_ADMIN_KEY="a-secret-of-some-length",
    )
    assert tomllib.loads(result.stdout)["http"].items() >= {"threads": 3, "listen": "127.0.0.1:8080"}.items()
    assert "a-secret" not in result.stdout and "LINNET_PORT" in result.stderr


def test_metrics_can_have_a_listener_of_their_own(linnet):
    server = linnet.serve("--set", "metrics.listen=127.0.0.1:0")
    server.visit(server.create()["short_code"])
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(re.search(r"http://\S+/metrics", server.log())[0]) as reply:
        assert b'\nlinnet_visits_total{outcome="redirected"} 1\n' in reply.read()
    assert server.visit("metrics").status == 401


def test_a_short_url_names_only_its_own_link(linnet):
    server = linnet.serve("--base-url", "https://sho.rt/s")
    for alias in ["abc", "s/abc"]:
        server.create(custom_alias=alias)
    for url, status in [
        ("https://other.example/s/abc", 1),
        ("https://sho.rt/abc", 1),
        ("https://sho.rt/s/abc", 0),
    ]:
        assert linnet.run("links", "delete", url, "--server", server.url).returncode == status
    assert server.codes() == ["s/abc"]


def test_the_key_for_a_local_server_goes_to_no_proxy(linnet, server):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert linnet.run("shorten", TARGET, "--server", server.url, http_proxy=proxy).returncode == 0
