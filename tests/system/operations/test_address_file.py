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


class Installed:
    """Runs commands as root on a machine whose /var/lib/linnet is `data`. Root's home is the test's."""

    def __init__(self, linnet):
        self.linnet, self.data, self.users = linnet, linnet.home / "packaged", linnet.home / "passwd"
        self.users.write_text(f"root:x:0:0:root:{linnet.home}:/bin/sh\n")

    def run(self, *arguments, **variables):
        script = 'ln -s "$0" /var/lib/linnet && mount --bind "$1" /etc/passwd && shift && exec "$@"'
        start = [*small_disk(Path("/var/lib"), "1m"), "sh", "-c", script, self.data, self.users]
        return subprocess.run(
            [*start, self.linnet.binary, *arguments],
            env=self.linnet.environment | variables,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )


@pytest.fixture
def installed(linnet):
    return Installed(linnet)


def test_commands_use_the_services_data_where_the_user_has_no_running_server(linnet, installed):
    service = linnet.serve("--data", installed.data)
    assert installed.run("shorten", TARGET).stdout.startswith(service.url + "/")

    trial = linnet.serve()
    assert installed.run("shorten", TARGET).stdout.startswith(trial.url + "/")
    assert trial.stop() == 0
    assert installed.run("shorten", TARGET).stdout.startswith(service.url + "/")


def test_a_backup_is_of_the_running_service_though_the_user_has_old_data(linnet, installed):
    assert linnet.serve().stop() == 0
    linnet.serve("--data", installed.data)
    assert "from /var/lib/linnet." in installed.run("backup", linnet.home / "backup").stdout


def test_a_restore_goes_to_the_service_that_has_lost_its_data(linnet, installed):
    lost = linnet.home / "lost"
    assert linnet.serve("--data", lost).stop() == 0
    assert linnet.run("backup", linnet.home / "backup", "--data", lost).returncode == 0
    installed.data.mkdir()
    assert "It is in /var/lib/linnet." in installed.run("restore", linnet.home / "backup").stdout
    assert (installed.data / "links.db").exists()


def test_a_restore_does_not_guess_between_the_users_data_and_the_services(linnet, installed):
    assert linnet.serve().stop() == 0
    assert linnet.run("backup", linnet.home / "backup").returncode == 0
    installed.data.mkdir()
    done = installed.run("restore", linnet.home / "backup", "--replace")
    assert done.returncode == 2
    assert "--data" in done.stderr
    assert list(installed.data.iterdir()) == []


def test_a_command_with_another_home_folder_keeps_away_from_the_service(linnet, installed):
    linnet.serve("--data", installed.data)
    done = installed.run("backup", linnet.home / "backup", HOME=str(linnet.home / "other"))
    assert "has no links.db" in done.stderr
