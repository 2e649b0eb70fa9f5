"""A backup of databases with damaged pages saves what can be read, and lists the rest."""

import re
import shutil
import sqlite3
from collections import namedtuple
from contextlib import closing
from pathlib import Path

import pytest

from damage import damage
from harness import TARGET, Linnet, get

pytestmark = pytest.mark.embedded
# With targets so long that two fill a page, these make a tree of three levels.
COUNT = 1200
PADDING = "x" * 1500
EARLIER_BACKUP = "an earlier backup"

Store = namedtuple("Store", "folder targets")


@pytest.fixture(scope="module")
def sound(request, tmp_path_factory):
    """A stopped server's data. Every other link has an alias, and the rest have generated codes."""
    linnet = Linnet(Path(request.config.getoption("--linnet")).resolve(), tmp_path_factory.mktemp("home"))
    server, targets = linnet.serve(), {}
    try:
        items = [
            {"long_url": f"{TARGET}/{n}/{PADDING}", "custom_alias": f"alias-{n}" if n % 2 else None}
            for n in range(COUNT)
        ]
        for part in items[:1000], items[1000:]:
            made = server.api("POST", "urls/bulk", {"items": part}).json["items"]
            targets |= {link["short_code"]: link["long_url"] for link in made}
        server.visit("alias-1")
    finally:
        status = server.stop()
    assert status == 0, server.log()
    for file in linnet.data.glob("*.db"):
        with closing(sqlite3.connect(file)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return Store(linnet.data, targets)


@pytest.fixture
def targets(linnet, sound):
    """Gives `linnet` a copy of the sound data."""
    shutil.copytree(sound.folder, linnet.data)
    return sound.targets


@pytest.fixture
def file(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups/nightly"


def salvage(linnet, file):
    """Gives a server on what was saved, and the words of the list of what was lost."""
    backup = linnet.run("backup", file)
    assert backup.returncode == 1, backup.stderr
    restore = linnet.run("restore", f"{file}.salvaged", "--replace")
    assert restore.returncode == 0, backup.stderr + restore.stderr
    return linnet.serve(), set(re.findall(r"[\w-]+", Path(f"{file}.lost").read_text()))


def locations(server, codes):
    """Of those that redirect."""
    found, codes = {}, list(codes)
    with server.connect() as wire:
        for first in range(0, len(codes), 50):
            part = codes[first:][:50]
            wire.send("".join(get("/" + code) for code in part))
            found |= {code: wire.reply().headers["Location"] for code in part}
    return {code: location for code, location in found.items() if location}


@pytest.mark.parametrize(
    "tree, kind, filler",
    [
        ("links", "leaf", b"junk"),
        ("links", "leaf", b"\0"),
        ("links", "interior", b"junk"),
        ("links", "root", b"junk"),
        ("indexed_codes", "leaf", b"junk"),
        ("audit_by_link", "root", b"junk"),
        ("audit", "leaf", b"junk"),
        ("account_records", "root", b"junk"),
        ("store", "root", b"junk"),
        ("sqlite_schema", "root", b"junk"),
        ("sqlite_schema", "root", b"\0"),
    ],
    ids=lambda value: {b"\0": "zeros", b"junk": "junk"}.get(value),
)
def test_every_link_is_saved_or_named_as_lost(linnet, targets, file, tree, kind, filler):
    page = damage(linnet.data / "links.db", tree, kind, filler)
    server, named = salvage(linnet, file)
    saved = locations(server, targets)
    lost = targets.keys() - saved.keys()
    assert [code for code, location in saved.items() if location != targets[code]] == []
    assert lost - named == set()
    assert len(lost) <= (page.cells if (tree, kind) == ("links", "leaf") else 0)

    new_code = server.create()["short_code"]
    assert new_code not in targets
    assert server.visit(new_code).headers["Location"] == TARGET
    again = linnet.run("backup", file)
    assert again.returncode == 0, again.stderr


def test_damaged_clicks_cost_no_link(linnet, targets, file):
    damage(linnet.data / "clicks.db", "blocks", "root")
    server, named = salvage(linnet, file)
    assert locations(server, targets).keys() == targets.keys()
    assert named & targets.keys() == set()
    assert server.clicks("alias-1") >= 1


@pytest.mark.usefixtures("targets")
def test_a_salvage_says_where_it_is_and_spares_the_last_whole_backup(linnet, file):
    damage(linnet.data / "links.db", "links", "leaf")
    before = (linnet.data / "links.db").read_bytes()
    file.write_text(EARLIER_BACKUP)
    backup = linnet.run("backup", file, "--replace")
    assert backup.returncode == 1
    assert f"{file}.salvaged" in backup.stderr
    assert f"{file}.lost" in backup.stderr
    assert file.read_text() == EARLIER_BACKUP
    assert {one.name for one in file.parent.iterdir()} == {"nightly", "nightly.lost", "nightly.salvaged"}
    assert Path(f"{file}.salvaged").stat().st_mode & 0o777 == 0o600
    assert (linnet.data / "links.db").read_bytes() == before


@pytest.mark.usefixtures("targets")
def test_a_sound_store_gets_no_salvage(linnet, file):
    assert linnet.run("backup", file).returncode == 0
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.usefixtures("targets")
def test_a_call_that_meets_the_damage_says_to_make_a_backup(linnet):
    damage(linnet.data / "links.db", "links", "leaf")
    refusal = linnet.serve().api("GET", "urls?limit=1000")
    assert refusal.status == 503
    assert "linnet backup" in refusal.json["message"]


def test_a_file_that_has_lost_its_header_is_saved_with_the_writes_in_its_log(linnet, targets, file):
    links = linnet.data / "links.db"
    with closing(sqlite3.connect(links)) as database:
        with database:
            database.execute(
                "UPDATE links SET target = replace(target, '/1/x', '/1/y') WHERE code = 'alias-1'"
            )
        pages, log = links.read_bytes(), Path(f"{links}-wal").read_bytes()
    links.write_bytes(bytes(100) + pages[100:])
    Path(f"{links}-wal").write_bytes(log)
    server, _ = salvage(linnet, file)
    assert locations(server, targets) == targets | {"alias-1": targets["alias-1"].replace("/1/x", "/1/y")}


@pytest.mark.parametrize("torn", [0, 1], ids=["in the middle", "at the end"])
def test_a_torn_write_in_the_log_changes_no_link(linnet, targets, file, torn):
    links = linnet.data / "links.db"
    changed = ["alias-1", "alias-601"]
    assert set(changed) <= set(targets)
    with closing(sqlite3.connect(links)) as database:
        for code in changed:
            with database:
                database.execute(
                    "UPDATE links SET target = replace(target, '/x', '/y') WHERE code = ?", [code]
                )
        pages, log = links.read_bytes(), Path(f"{links}-wal").read_bytes()
    written = targets[changed[torn]].replace("/x", "/y").encode()
    assert log.count(written) == 1
    links.write_bytes(bytes(100) + pages[100:])
    Path(f"{links}-wal").write_bytes(log.replace(written, written.replace(b"/y", b"/z")))
    server, _ = salvage(linnet, file)
    whole = changed[1 - torn]
    assert locations(server, targets) == targets | {whole: targets[whole].replace("/x", "/y")}


@pytest.mark.usefixtures("targets")
def test_an_export_that_meets_the_damage_says_to_make_a_backup(linnet):
    damage(linnet.data / "links.db", "links", "leaf")
    server = linnet.serve()
    export = linnet.run("export", "--server", server.url, "--key", server.key)
    assert export.returncode == 1
    assert "linnet backup" in export.stderr
