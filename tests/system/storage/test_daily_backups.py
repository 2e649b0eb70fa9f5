"""The backups that a server makes by itself, with `backup.dir`."""

import os
import re
import shutil
import time
from datetime import datetime

import pytest

from damage import damage
from doctor import examine
from fake_clock import DAY, HOUR
from harness import TARGET, eventually
from small_disk import small_disk

pytestmark = pytest.mark.embedded
NAME = re.compile(r"(linnet-\w+)-(\d{8}T\d{6}Z)\.backup")
TIME, FAILURES = "linnet_backup_time_seconds", "linnet_backup_failures_total"


@pytest.fixture
def folder(linnet):
    """It is not there yet."""
    return linnet.home / "backups"


def serve(linnet, folder, *flags, **variables):
    return linnet.serve(*flags, LINNET_BACKUP_DIR=str(folder), **variables)


def await_backup(server, after=0):
    eventually(lambda: server.metric(TIME) > after or server.metric(FAILURES))
    assert server.metric(FAILURES) == 0, server.log()
    return server


def back_up_once(linnet, folder):
    """Gives the file."""
    assert await_backup(serve(linnet, folder)).stop() == 0
    (file,) = folder.iterdir()
    return file


def time_of(file):
    return datetime.fromisoformat(NAME.fullmatch(file.name)[2]).timestamp()


def copy_as_older(file, age, start=None):
    """`start` is what the name has before its time."""
    then = time.time() - age
    start = start or NAME.fullmatch(file.name)[1]
    older = file.with_name(f"{start}-{time.strftime('%Y%m%dT%H%M%SZ', time.gmtime(then))}.backup")
    older.write_bytes(file.read_bytes())
    os.utime(older, (then, then))
    return older


def test_the_first_backup_is_made_at_the_start_and_can_be_restored(linnet, server, folder):
    code, start = server.create()["short_code"], int(time.time())
    assert examine(server, "backup").state == "warning"
    assert "backup.dir" in examine(server, "backup").text
    assert server.stop() == 0

    server = await_backup(serve(linnet, folder))
    (file,) = folder.iterdir()
    assert start <= time_of(file) <= time.time()
    assert file.stat().st_mode & 0o777 == 0o600
    assert int(server.metric(TIME)) == time_of(file)
    eventually(lambda: examine(server, "backup").state == "ok")
    assert linnet.run("restore", file, "--data", linnet.home / "restored").returncode == 0
    assert linnet.serve("--data", linnet.home / "restored").visit(code).headers["Location"] == TARGET


def test_a_restart_within_the_day_makes_no_other(linnet, folder):
    first = back_up_once(linnet, folder)
    recent = copy_as_older(first, 23 * HOUR)
    first.unlink()
    server = await_backup(serve(linnet, folder))
    assert examine(server, "backup").state == "ok"
    assert server.metric(TIME) == time_of(recent)
    assert server.stop() == 0
    assert list(folder.iterdir()) == [recent]


def test_the_next_days_backup_pushes_out_only_the_oldest_of_this_store(linnet, folder):
    first = back_up_once(linnet, folder)
    older = [copy_as_older(first, days * DAY + HOUR) for days in range(1, 5)]
    strangers = {
        copy_as_older(first, 30 * DAY, "linnet-0123456789abcdef"),
        copy_as_older(first, DAY, "by-hand"),
    }
    strangers.add(copy_as_older(first, 9 * DAY).rename(folder / (older[-1].name + ".kept")))
    first.unlink()

    server = await_backup(serve(linnet, folder, LINNET_BACKUP_KEEP="3"), after=time_of(older[0]))
    eventually(lambda: not any(file.exists() for file in older[2:]))
    assert server.stop() == 0
    (newest,) = set(folder.iterdir()) - strangers - set(older)
    assert set(folder.iterdir()) == {newest, *older[:2], *strangers}
    assert time_of(newest) >= time_of(first)


def test_a_new_server_rotates_away_no_backup_of_the_one_before(linnet, folder):
    old = back_up_once(linnet, folder)
    new = linnet.node(LINNET_BACKUP_DIR=str(folder), LINNET_BACKUP_KEEP="1")
    assert await_backup(new).stop() == 0
    assert old.exists()
    assert len(list(folder.iterdir())) == 2


def test_a_folder_that_cannot_be_written_is_a_fault_and_stops_nothing(linnet, folder):
    folder.write_text("a file, in which not even root can make a folder")
    server = serve(linnet, folder / "daily")
    eventually(lambda: server.metric(FAILURES) == 1)
    assert server.metric(TIME) == 0
    eventually(lambda: examine(server, "backup").state == "fault")
    assert str(folder) in examine(server, "backup").text
    eventually(lambda: str(folder) in server.log())
    assert server.visit(server.create()["short_code"]).status == 302


def test_a_disk_with_too_little_room_is_not_filled(linnet, folder):
    folder.mkdir()
    server = serve(linnet, folder, wrapper=small_disk(folder, "150m"))
    eventually(lambda: server.metric(FAILURES) == 1)
    assert os.listdir(f"/proc/{server.process.pid}/root{folder}") == []
    assert examine(server, "disk").state == "fault"
    assert str(folder) in examine(server, "disk").text


def test_a_damaged_database_fails_the_backup_and_costs_no_earlier_one(linnet, folder):
    server = await_backup(serve(linnet, folder))
    server.api("POST", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{'x' * 1500}"}] * 50})
    assert server.stop() == 0
    (first,) = folder.iterdir()
    earlier = copy_as_older(first, 2 * DAY)
    first.unlink()
    damage(linnet.data / "links.db", "links", "leaf")

    server = serve(linnet, folder, LINNET_BACKUP_KEEP="1")
    eventually(lambda: server.metric(FAILURES) == 1)
    assert list(folder.iterdir()) == [earlier]
    assert server.metric(TIME) == time_of(earlier)
    eventually(lambda: "linnet backup" in examine(server, "backup").text)


def test_a_backup_that_is_36_hours_old_is_a_fault(clock, linnet, folder):
    """The server looks each minute, so the doctor may find a new backup made by then."""
    clock.set_ahead(0)
    server = await_backup(serve(linnet, folder))
    clock.set_ahead(37 * HOUR)
    verdict = examine(server, "backup")
    assert verdict.state == "fault" or len(list(folder.glob("*.backup"))) == 2


def test_on_postgresql_the_setting_is_passed_over(linnet, shared_postgres, database, folder):
    node = linnet.node(LINNET_STORE_URL=shared_postgres.url(database), LINNET_BACKUP_DIR=str(folder))
    eventually(lambda: "backup.dir" in node.log())
    assert examine(node, "backup").state == "skipped"
    assert not folder.exists()


@pytest.mark.parametrize("keep", ["0", "1001"])
def test_a_number_to_keep_that_is_out_of_range_is_refused(linnet, keep):
    refused = linnet.run("config", LINNET_BACKUP_KEEP=keep)
    assert refused.returncode == 2
    assert "backup.keep" in refused.stderr


def test_a_server_that_has_lost_its_data_is_told_of_the_old_backups(linnet, folder):
    old = back_up_once(linnet, folder)
    shutil.rmtree(linnet.data)
    server = await_backup(serve(linnet, folder))
    assert str(old) in server.log()
    assert examine(server, "backup").state == "warning"
    assert str(old) in examine(server, "backup").text


def test_the_doctor_does_not_vouch_for_a_backup_that_was_deleted(linnet, folder):
    server = await_backup(serve(linnet, folder))
    assert examine(server, "backup").state == "ok"
    next(folder.iterdir()).unlink()
    assert examine(server, "backup").state == "warning"
