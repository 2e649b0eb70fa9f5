"""Stored clicks that cannot be decoded are kept, since somebody may yet mend them."""

import sqlite3
from contextlib import closing

import pytest

from fake_clock import DAY, Clock
from harness import eventually

JUNK = b"\xffno version of Linnet can decode this".hex()


@pytest.fixture
def sql(request, linnet, store_kind):
    """Runs a statement on the click store. Gives each row as text, with blobs in hex. `:junk` is a blob."""

    def in_postgres(statement):
        postgres, database = map(request.getfixturevalue, ["shared_postgres", "database"])
        rows = postgres.sql(statement.replace(":junk", f"'\\x{JUNK}'"), database)
        return rows.replace("\\x", "").splitlines()

    def in_sqlite(statement):
        rows = in_file(linnet.data / "clicks.db", statement)
        return ["|".join(one.hex() if isinstance(one, bytes) else str(one) for one in row) for row in rows]

    return in_postgres if store_kind == "postgres" else in_sqlite


def in_file(file, statement):
    with closing(sqlite3.connect(file, timeout=30)) as database, database:
        return database.execute(statement, {"junk": bytes.fromhex(JUNK)}).fetchall()


def add_junk_block(sql, last_link="last_link"):
    """To the first segment."""
    sql(
        "INSERT INTO blocks (segment_id, first_link, last_link, earliest, latest, batch) "
        f"SELECT segment_id, first_link, {last_link}, earliest, latest, :junk FROM blocks ORDER BY id LIMIT 1"
    )


def make_segments(linnet, sql, count):
    """Each has a click on `link`. The first also gets a block that cannot be decoded. Gives its id."""
    server = linnet.serve()
    server.create(custom_alias="link")
    for number in range(1, count + 1):
        server.visit("link")
        server.await_clicks(number)
    assert server.stop() == 0
    add_junk_block(sql)
    return sql("SELECT min(id) FROM segments")[0]


def test_merging_and_ageing_leave_a_damaged_segment_whole_and_go_on_with_the_others(linnet, sql):
    clock = Clock(linnet)
    damaged = make_segments(linnet, sql, 3)
    its_blocks = f"SELECT * FROM blocks WHERE segment_id = {damaged} ORDER BY id"
    other_grains = f"SELECT grain FROM segments WHERE id <> {damaged}"
    raw, quarter_hours = "0", "2"
    before = sql(its_blocks)

    for days, grain in [(1, raw), (40, quarter_hours)]:
        clock.set(days * DAY)
        server = linnet.serve()
        eventually(lambda: sql(other_grains) == [grain])
        assert sql(its_blocks) == before
        assert server.api("GET", "urls/link/stats?from=2030-06-01&to=2030-07-01").json["clicks"] == 3
        assert server.stop() == 0


def test_an_erasure_keeps_a_damaged_block_only_if_it_may_hold_other_links_clicks(linnet, sql):
    make_segments(linnet, sql, 1)
    add_junk_block(sql, last_link="last_link + 1")
    server = linnet.serve()
    assert server.api("DELETE", "urls/link/clicks").status == 204
    eventually(lambda: sql("SELECT next_segment FROM erasures") == ["0"])
    in_segments = "blocks JOIN segments ON segments.id = segment_id"
    assert sql(f"SELECT last_link - first_link, batch FROM {in_segments}") == ["1|" + JUNK]
    assert server.api("GET", "urls/link/stats").json["clicks"] == 0


@pytest.mark.embedded
def test_a_move_to_clickhouse_keeps_a_damaged_block_and_moves_the_rest_once(linnet, sql, clickhouse_url):
    make_segments(linnet, sql, 2)
    for _ in range(2):
        moved = linnet.run("move", "--to", clickhouse_url)
        assert moved.returncode == 0, moved.stderr
        assert sql("SELECT batch FROM unread_batches") == [JUNK]
    server = linnet.serve(LINNET_CLICKHOUSE_URL=clickhouse_url)
    assert server.api("GET", "urls/link/stats").json["clicks"] == 2


@pytest.mark.clickhouse
def test_a_damaged_batch_in_the_outbox_is_set_aside_and_holds_up_no_other(linnet, server, sql):
    server.create(custom_alias="link")
    assert server.stop() == 0
    in_file(linnet.data / "outbox.db", "INSERT INTO batches (run, batch) VALUES (1, :junk)")
    server = linnet.serve()
    server.visit("link")
    eventually(lambda: server.clicks("link") == 1)
    assert sql("SELECT batch FROM unread_batches") == [JUNK]
