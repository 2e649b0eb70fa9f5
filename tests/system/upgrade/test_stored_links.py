"""A migration of the links that `--earlier` stored loses nothing of them, even if it is killed."""

import select
import signal
import subprocess

import pytest

from feature_skips import require
from records.features import output_of
from records.link_set import SETTINGS, LinkSet

FIRST_KILL_SECONDS = 0.01
# Each start lives so many times as long as the one before, so kills land in a migration of any length.
KILL_DELAY_FACTOR = 1.3
LAST_KILL_SECONDS = 60


@pytest.fixture
def links(earlier, store_kind):
    require(earlier, "import")
    if store_kind != "sqlite":
        require(earlier, store_kind)
    return LinkSet(earlier)


def start_and_kill(linnet, seconds):
    """Kills a new server after so long, or once it listens. Gives whether it got that far."""
    command = [linnet.binary, "serve", "--listen", "127.0.0.1:0"]
    log = linnet.home / "killed.log"
    with log.open("a") as errors, subprocess.Popen(
        command, env=linnet.environment | SETTINGS, stdout=subprocess.PIPE, stderr=errors
    ) as process:
        select.select([process.stdout], [], [], seconds)
        process.kill()
        has_listened = process.stdout.read().startswith(b"listening")
    assert process.returncode == -signal.SIGKILL, log.read_text()
    return has_listened


@pytest.mark.shards
def test_links_with_every_option_open_whole_in_every_form(linnet, links):
    links.fill()
    links.check_is_whole(linnet.serve(**SETTINGS))


@pytest.mark.embedded
def test_links_with_every_option_come_whole_out_of_an_earlier_backup(linnet, earlier, links):
    require(earlier, "backup")
    links.fill()
    file = linnet.home / "backup"
    output_of(earlier, "backup", file)
    linnet.data.rename(linnet.home / "lost")
    output_of(linnet, "restore", file)
    links.check_is_whole(linnet.serve(**SETTINGS))


@pytest.mark.shards
def test_a_migration_survives_kill_9_at_any_moment(linnet, earlier, links):
    # One binary has nothing to migrate for itself, so more links would only take time.
    links.fill(thousands=1 if earlier.binary == linnet.binary else 20)
    seconds = FIRST_KILL_SECONDS
    while not start_and_kill(linnet, seconds):
        print(f"Killed after {seconds:.3f} s, with the formats {links.stores.formats()}.")
        seconds *= KILL_DELAY_FACTOR
        assert seconds < LAST_KILL_SECONDS, "no start got as far as listening"
    links.check_is_whole(linnet.serve(**SETTINGS))
