import os
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from faults import Load
from harness import PATIENCE, TARGET, eventually
from small_disk import small_disk

pytestmark = pytest.mark.embedded


def done(linnet, *arguments):
    run = linnet.run(*arguments)
    assert run.returncode == 0, run.stderr
    return run.stdout


def new_codes(server):
    made = server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 1000}).json["items"]
    return {link["short_code"] for link in made}


def test_a_backup_under_load_has_every_earlier_link_and_no_later_code_comes_again(linnet, server, tmp_path):
    file, clicked = tmp_path / "backup", server.create()["short_code"]
    server.visit_many([(clicked, "")] * 30)
    server.await_clicks(30)
    with Load([server]) as load:
        load.await_more(("create", 201))
        earlier = list(load.links)
        done(linnet, "backup", file)
        load.await_more(("create", 201))
    assert load.refusals() == 0 and file.stat().st_mode & 0o777 == 0o600
    later = new_codes(server)

    for name in ("second", "third"):
        done(linnet, "restore", file, "--data", tmp_path / name)
        restored = linnet.serve("--data", tmp_path / name)
        assert all(restored.visit(code).headers["Location"] == target for code, target in earlier)
        eventually(lambda: restored.clicks(clicked) == 30)
        codes = new_codes(restored)
        assert not codes & later
        later |= codes


def test_nothing_is_overwritten_unasked(linnet, server, tmp_path):
    file, kept = tmp_path / "backup", server.create()["short_code"]
    done(linnet, "backup", file)
    lost = server.create()["short_code"]
    assert "--replace" in linnet.run("backup", file).stderr
    assert "cannot be a backup" in linnet.run("backup", linnet.data / "links.db", "--replace").stderr
    assert "in use" in linnet.run("restore", file, "--replace").stderr
    server.stop()
    assert "has data already" in linnet.run("restore", file).stderr

    aside = done(linnet, "restore", file, "--replace").split()[-1].rstrip(".")
    restored = linnet.serve()
    assert restored.codes() == [kept] and linnet.serve("--data", aside).codes() == [lost, kept]
    restored.stop()
    (linnet.data / "links.db").write_text("ruined" * 1000)
    done(linnet, "restore", file, "--replace")
    assert linnet.serve().codes() == [kept]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_restores_belongs_to_the_data_directorys_owner(linnet, server, tmp_path):
    service_user = 4321
    assert server.stop() == 0
    done(linnet, "backup", tmp_path / "backup")
    os.chown(linnet.data, service_user, service_user)
    done(linnet, "restore", tmp_path / "backup", "--replace")
    for name in ["links.db", "clicks.db", "admin.key"]:
        assert (linnet.data / name).stat().st_uid == service_user, name


def test_a_damaged_or_newer_backup_changes_nothing(linnet, server, tmp_path):
    file = tmp_path / "backup"
    server.create()
    server.stop()
    done(linnet, "backup", file)
    whole, before = file.read_bytes(), (linnet.data / "links.db").read_bytes()
    cases = [(b"", "not a file"), (whole.replace(b"backup 1", b"backup 2", 1), "newer version")]
    for place in [16, 40, len(whole) // 2, len(whole) - 21, len(whole) - 1]:
        cases += [
            (whole[:place], "damaged"),
            (whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :], "damaged"),
        ]
    for content, cause in cases:
        file.write_bytes(content)
        refused = linnet.run("restore", file, "--replace")
        assert refused.returncode == 1 and cause in refused.stderr
    assert (linnet.data / "links.db").read_bytes() == before and not list(linnet.data.glob("re*"))

    with closing(sqlite3.connect(linnet.data / "links.db")) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer version" in linnet.run("backup", tmp_path / "newer").stderr


def test_postgresql_is_backed_up_and_restored_with_its_own_tools(linnet, shared_postgres, new_database):
    first, second = map(shared_postgres.url, [new_database(), new_database()])
    node, dump = linnet.node(LINNET_STORE_URL=first), shared_postgres.folder / "linnet.dump"
    assert "its own tools" in linnet.run("backup", "file", LINNET_STORE_URL=first).stderr
    kept = node.create()["short_code"]
    shared_postgres.run("pg_dump", "--format=custom", f"--file={dump}", first)
    later = new_codes(node) | new_codes(node)
    shared_postgres.run("pg_restore", "--no-owner", "--dbname=" + second, dump)
    restored = linnet.node(LINNET_STORE_URL=second)
    assert restored.codes() == [kept] and not new_codes(restored) & later


@contextmanager
def full_pipe():
    """Whoever writes to it waits."""
    reading, writing = os.pipe2(os.O_NONBLOCK)
    with suppress(BlockingIOError):
        while True:
            os.write(writing, bytes(4096))
    os.set_blocking(writing, True)
    try:
        yield writing
    finally:
        os.close(reading)
        os.close(writing)


def has_written_in(process, folder):
    """Whether it has a file open there, with a name or without, of over a MiB."""
    with suppress(FileNotFoundError):
        for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
            if descriptor.readlink().is_relative_to(folder) and descriptor.stat().st_size > 1 << 20:
                return True
    return False


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "term"])
def test_a_killed_backup_leaves_nothing_behind(linnet, server, tmp_path, how):
    server.api("POST", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{'x' * 2000}"}] * 1000})
    assert server.stop() == 0
    folder, before = tmp_path / "backups", set(linnet.data.iterdir())
    folder.mkdir()
    # It cannot get past its first line of progress, which comes once it has a MiB to pack.
    with full_pipe() as output, subprocess.Popen(
        [linnet.binary, "backup", folder / "nightly"],
        env=linnet.environment | {"TMPDIR": str(folder)},
        stdout=output,
        stderr=output,
    ) as backup:
        try:
            eventually(lambda: has_written_in(backup, folder))
        finally:
            backup.send_signal(how)
    assert list(folder.iterdir()) == []
    assert set(linnet.data.iterdir()) <= before


def small_files(_folder, size):
    return ["prlimit", f"--fsize={size}"]


@pytest.mark.parametrize("command", ["backup", "restore"])
@pytest.mark.parametrize(
    "confine, cause",
    [(small_disk, "No space left on device"), (small_files, "File too large")],
    ids=["a full disk", "a limit on file size"],
)
def test_a_lack_of_room_is_named_wherever_it_is_met(linnet, server, tmp_path, command, confine, cause):
    file, folder = tmp_path / "backup", tmp_path / "small"
    folder.mkdir()
    new_codes(server)
    assert server.stop() == 0
    done(linnet, "backup", file)
    arguments = {"backup": [folder / "backup"], "restore": [file, "--data", folder / "data"]}[command]

    def run_in(size):
        line = [*confine(folder, size), linnet.binary, command, *arguments]
        return subprocess.run(line, env=linnet.environment, timeout=PATIENCE, capture_output=True, text=True)

    # With more room, it fails at a later step.
    size = 64 << 10
    while (run := run_in(size)).returncode != 0:
        assert run.returncode == 1, run.stderr
        assert cause in run.stderr, size
        size = size * 3 // 2
    assert size > 64 << 10
