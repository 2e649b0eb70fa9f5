"""The package, as apt installed it. There is no systemd: the unit's command runs as the unit's user."""

import re
import shlex
import subprocess

import pytest
import uses

from bare_system import HOST, Installed, inside, write_program
from harness import PATIENCE, TARGET


@pytest.fixture
def start_service(root, folder):
    unit = dict(re.findall(r"^(\w+)=(.*)", (root / "lib/systemd/system/linnet.service").read_text(), re.M))
    program, command, *flags = shlex.split(unit["ExecStart"])
    assert command == "serve"
    as_service = inside(
        root, unit["User"], unit["User"], unit["AmbientCapabilities"] == "CAP_NET_BIND_SERVICE"
    )
    with Installed(write_program(folder / "linnet", *as_service, program), folder) as linnet:
        linnet.data = root / "var/lib/linnet"
        yield lambda **variables: linnet.serve_as_given(*flags, **variables)


def as_root(root, *command):
    return subprocess.run(
        [*inside(root), *command], env={"HOME": "/root"}, capture_output=True, text=True, timeout=PATIENCE
    )


def test_it_serves_with_the_settings_that_it_came_with(start_service):
    server = start_service()
    assert server.url == "http://127.0.0.1:8080"
    uses.check_the_app(server)
    uses.check_a_click_has_its_country(server)
    uses.check_time_zones(server)


def test_it_makes_daily_backups(start_service, root):
    uses.await_backup(start_service())
    assert list((root / "var/backups/linnet").iterdir())


def test_roots_commands_need_no_flags(start_service, root):
    server = start_service()
    assert as_root(root, "linnet", "shorten", TARGET).stdout.startswith(server.url)
    assert "backup" in as_root(root, "linnet", "doctor").stdout.lower()


def test_the_commented_settings_turn_https_on(start_service, root, pebble):
    settings = root / "etc/linnet/linnet.toml"
    original = settings.read_text()
    settings.write_text(re.sub(r"^# (listen|base_url|acme) =", r"\1 =", original, flags=re.M))
    try:
        uses.check_https_by_acme(start_service(**pebble.settings()), pebble)
        assert as_root(root, "linnet", "shorten", TARGET).stdout.startswith(f"https://{HOST}/")
    finally:
        settings.write_text(original)


def test_a_purge_keeps_the_links_and_the_backups(start_service, root):
    """It must be the last."""
    server = start_service()
    uses.await_backup(server)
    assert server.stop() == 0
    assert as_root(root, "dpkg", "--purge", "linnet").returncode == 0
    assert not (root / "etc/linnet").exists()
    assert (root / "var/lib/linnet/admin.key").exists()
    assert list((root / "var/backups/linnet").iterdir())
