"""The archive, unpacked in a system that has nothing installed, and run by a user who is not root."""

import functools
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import uses
from services.certificates import Authority
from services.kafka import Kafka

from bare_system import HOST, Installed, inside, write_program
from harness import PATIENCE, TARGET, eventually

USER = 1234
PLACE = "/opt/short links: $ORIGIN"


@functools.cache
def unpack(root, made):
    place = root / PLACE[1:]
    place.mkdir()
    subprocess.run(["tar", "-xzf", made, "-C", place], check=True)
    (top,) = place.iterdir()
    (root / "usr/local/bin/linnet").symlink_to(f"{PLACE}/{top.name}/bin/linnet")
    shutil.rmtree(root / "usr/share/zoneinfo", ignore_errors=True)
    assert not (root / "etc/ssl/certs/ca-certificates.crt").exists()
    return top


@pytest.fixture
def unpacked(root, made):
    return unpack(root, made)


@pytest.fixture
def linnet(root, unpacked, folder):
    home = folder / "home"
    home.mkdir()
    shutil.chown(home, USER, USER)
    with Installed(write_program(folder / "linnet", *inside(root, USER, USER), "linnet"), home) as program:
        yield program


@pytest.fixture
def authority(folder):
    return Authority(folder)


@pytest.fixture
def secure_server(linnet, authority, folder):
    chain, key = authority.issue(folder / "tls", HOST)
    shutil.chown(key, USER)
    files = {"LINNET_TLS_CERT": str(chain), "LINNET_TLS_KEY": str(key)}
    return linnet.serve(LINNET_TLS_LISTEN="127.0.0.1:0", **files).read_secure_port()


def status_of(server):
    lines = Path(f"/proc/{server.process.pid}/status").read_text().splitlines()
    return {name: value.split() for name, _, value in (line.partition(":") for line in lines)}


def test_it_serves_the_app_as_a_process_named_linnet(linnet):
    server = linnet.serve()
    uses.check_the_app(server)
    assert status_of(server)["Name"] == ["linnet"]
    assert set(status_of(server)["Uid"]) == {str(USER)}


def test_a_click_has_its_country(linnet):
    uses.check_a_click_has_its_country(linnet.serve())


def test_stats_are_in_any_time_zone(linnet):
    uses.check_time_zones(linnet.serve())


def test_it_serves_https_with_a_certificate_file(secure_server, authority):
    code = secure_server.create()["short_code"]
    assert uses.target_over_https(code, authority.root, secure_server.secure_port) == TARGET


def test_with_the_units_capability_it_gets_a_certificate_by_acme(linnet, root, pebble):
    write_program(linnet.binary, *inside(root, USER, USER, may_bind_low_ports=True), "linnet")
    uses.check_https_by_acme(linnet.serve_as_given("--https", HOST, **pebble.settings()), pebble)


@pytest.mark.parametrize("by_link", [True, False], ids=["by a link", "by its path"])
def test_the_command_that_the_server_prints_makes_a_link(linnet, root, unpacked, by_link):
    if not by_link:
        write_program(linnet.binary, *inside(root, USER, USER), f".{PLACE}/{unpacked.name}/bin/linnet")
    server = linnet.serve()
    command = next(line for line in server.process.stdout if " shorten https" in line)
    shell = [*inside(root, USER, USER), "sh", "-c", "cd /usr && " + command]
    short_url = subprocess.check_output(shell, env=linnet.environment, text=True, timeout=PATIENCE)
    assert server.visit(short_url.strip().rpartition("/")[2]).status == 302


@pytest.mark.parametrize(
    "bundle",
    ["etc/ssl/certs/ca-certificates.crt", "etc/pki/tls/certs/ca-bundle.crt", "etc/ssl/ca-bundle.pem"],
    ids=["Debian", "Red Hat", "SUSE"],
)
def test_the_systems_authorities_are_trusted(linnet, root, secure_server, authority, bundle):
    command = ["shorten", TARGET, "--server", f"https://{HOST}:{secure_server.secure_port}"]
    command += ["--key", secure_server.key]
    assert "certificate" in linnet.run(*command).stderr
    (root / bundle).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(authority.root, root / bundle)
    try:
        ended = linnet.run(*command)
    finally:
        (root / bundle).unlink()
    assert ended.returncode == 0, ended.stderr


def test_without_the_systems_authorities_it_has_mozillas(linnet, root):
    environment = Path(f"/proc/{linnet.serve().process.pid}/environ").read_text()
    bundle = root / re.search("SSL_CERT_FILE=/([^\0]*)", environment)[1]
    assert Path("/usr/share/ca-certificates/mozilla/ISRG_Root_X1.crt").read_text() in bundle.read_text()


def test_it_keeps_links_in_postgresql(linnet, postgres):
    server = linnet.serve(LINNET_STORE_URL=postgres.url().replace("127.0.0.1", "db." + HOST))
    uses.check_a_click_has_its_country(server)
    assert postgres.count_rows("links") == 1


def test_every_library_that_it_loads_is_its_own(linnet, unpacked, postgres, folder):
    with Kafka(folder / "kafka") as kafka:
        server = linnet.serve(
            LINNET_STORE_URL=postgres.url(),
            LINNET_KAFKA_BROKERS=kafka.brokers,
            LINNET_CLICKHOUSE_URL="http://127.0.0.1:1",
        )
        maps = Path(f"/proc/{server.process.pid}/maps")
        eventually(lambda: all(name in maps.read_text() for name in ["libcurl", "libpq", "librdkafka"]))
        code = {Path(path) for path in re.findall(r" r-xp [^/\n]*(/.*)", maps.read_text())}
        assert {path.parent for path in code} == {unpacked / "lib"}
        assert server.stop() == 0


def test_it_has_the_licences_the_manual_and_a_unit(unpacked):
    licences = unpacked / "share/doc/linnet/licenses"
    listed = re.findall(r"^([a-z]\S+)\t", (licences / "README").read_text(), re.MULTILINE)
    assert {"libc6", "libpq5", "librdkafka1", "tzdata"} <= set(listed)
    assert all((licences / package).stat().st_size > 0 for package in listed)
    assert (unpacked / "share/doc/linnet/docs/guides/install.md").exists()
    assert "\nExecStart=/opt/linnet/bin/linnet " in (unpacked / "share/linnet/linnet.service").read_text()
