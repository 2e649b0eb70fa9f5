"""How a command finds the server that runs on this machine."""

import subprocess
from pathlib import Path

import pytest
from services.daemon import free_port

from harness import PATIENCE, TARGET
from small_disk import small_disk

pytestmark = pytest.mark.embedded


def test_a_command_finds_the_server_by_its_data_directory(linnet, server):
    assert (linnet.data / "address").read_text().strip() == server.url
    assert linnet.run("shorten", TARGET).stdout.startswith(server.url + "/")
    other = linnet.serve("--data", linnet.home / "other")
    assert linnet.run("shorten", TARGET, "--data", linnet.home / "other").stdout.startswith(other.url + "/")


def test_a_server_that_is_named_beats_the_file(linnet, server):
    nowhere = f"http://127.0.0.1:{free_port()}"
    assert nowhere in linnet.run("shorten", TARGET, "--server", nowhere).stderr
    assert nowhere in linnet.run("shorten", TARGET, LINNET_SERVER=nowhere).stderr


def test_the_file_outlasts_a_second_start_and_goes_with_its_server(linnet, server):
    assert linnet.run("serve", "--listen", "127.0.0.1:0").returncode == 1
    assert (linnet.data / "address").read_text().strip() == server.url
    assert server.stop() == 0
    assert not (linnet.data / "address").exists()


def test_commands_use_the_packages_data_where_the_user_has_none_or_no_running_server(linnet):
    def run(*arguments):
        """With a /var/lib of its own, in which the server's data is."""
        link_and_run = ["sh", "-c", 'ln -s "$0" /var/lib/linnet && exec "$@"', packaged]
        command = [*small_disk(Path("/var/lib"), "1m"), *link_and_run, linnet.binary, *arguments]
        return subprocess.check_output(command, env=linnet.environment, text=True, timeout=PATIENCE)

    packaged = linnet.home / "packaged"
    service = linnet.serve("--data", packaged)
    assert (packaged / "address").read_text().strip() == service.url
    assert run("shorten", TARGET).startswith(service.url + "/")
    run("backup", linnet.home / "backup")
    assert (linnet.home / "backup").exists()

    trial = linnet.serve()
    assert run("shorten", TARGET).startswith(trial.url + "/")
    assert trial.stop() == 0
    assert run("shorten", TARGET).startswith(service.url + "/")
