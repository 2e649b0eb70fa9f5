"""A store that goes back in time, as with a machine's snapshot, gives no code a second time."""

import shutil
import subprocess

import pytest
from services.postgres import Postgres

from fake_clock import DAY, Clock
from harness import TARGET
from records.stores import Stores

FEW_CODES = {"LINNET_CODES_LENGTH": "3", "LINNET_LINKS_CASE_INSENSITIVE": "true"}
COUNT_OF_FEW_CODES = 36**3


def new_links(server, count=100, label="new"):
    """Gives each code's target."""
    items = [{"long_url": f"{TARGET}/{label}/{number}"} for number in range(count)]
    reply = server.api("POST", "urls/bulk", {"items": items})
    assert reply.status == 200, reply.body
    assert [item for item in reply.json["items"] if "error" in item] == []
    links = {link["short_code"]: link["long_url"] for link in reply.json["items"]}
    assert len(links) == count
    return links


def codes_of_one_run(linnet):
    server = linnet.serve()
    codes = set(new_links(server))
    assert server.stop() == 0
    return codes


def targets_of(server, codes):
    return {code: server.visit(code).headers["Location"] for code in codes}


@pytest.mark.embedded
@pytest.mark.parametrize("is_running", [False, True], ids=["stopped", "running"])
def test_a_copy_of_the_data_directory_that_is_put_back_gives_new_codes(linnet, server, tmp_path, is_running):
    kept = server.create()["short_code"]
    if not is_running:
        server.stop()
    with server.paused():
        shutil.copytree(linnet.data, tmp_path / "snapshot")
    given = set(new_links(server if is_running else linnet.serve()))
    linnet.servers[-1].stop()

    for _ in range(2):
        shutil.rmtree(linnet.data)
        shutil.copytree(tmp_path / "snapshot", linnet.data)
        codes = codes_of_one_run(linnet)
        assert not codes & given
        given |= codes
    assert linnet.serve().visit(kept).status == 302


@pytest.mark.embedded
def test_the_original_directory_that_is_renamed_back_gives_new_codes(linnet, tmp_path):
    codes_of_one_run(linnet)
    original = linnet.data.rename(tmp_path / "original")
    shutil.copytree(original, linnet.data)
    given = codes_of_one_run(linnet)
    shutil.rmtree(linnet.data)
    original.rename(linnet.data)
    assert not codes_of_one_run(linnet) & given


@pytest.mark.embedded
@pytest.mark.heavy
def test_a_copy_of_postgresqls_disk_that_is_put_back_gives_new_codes(linnet, services):
    postgres = services.start(Postgres, fsync="off")
    linnet.use_postgres(postgres, "linnet")
    codes_of_one_run(linnet)
    postgres.stop()
    subprocess.run(["cp", "-a", postgres.data, postgres.folder / "snapshot"], check=True)
    postgres.start()
    given = set(new_links(linnet.node()))
    linnet.servers[-1].stop()

    postgres.stop()
    postgres.data = postgres.folder / "snapshot"
    postgres.start()
    # This node has not seen the later state, and so cannot tell that it is gone.
    assert not set(new_links(linnet.node())) & given


def test_the_counter_steps_when_the_time_of_day_jumps(linnet):
    """That is all that a process sees of a snapshot which has its memory too."""

    def counter():
        return int(Stores(linnet).links[0].column("SELECT next_id FROM store")[0])

    least_step = 62**7 // 8192
    clock = Clock(linnet)
    server = linnet.serve()
    server.create()
    before = counter()
    new_links(server, 1000)
    assert counter() - before < least_step
    clock.set(DAY)
    server.create()
    assert counter() - before >= least_step


@pytest.mark.embedded
def test_restarts_do_not_use_up_the_codes(linnet):
    """Each start steps over a sixteenth of these codes or more."""
    links = {}
    for run in range(24):
        server = linnet.serve(**FEW_CODES)
        made = new_links(server, 10, run)
        assert not made.keys() & links.keys()
        links |= made
        assert server.stop() == 0
    assert targets_of(linnet.serve(**FEW_CODES), links) == links


@pytest.mark.shards
def test_past_the_last_code_the_counter_goes_round_again_and_passes_over_taken_ones(linnet):
    server = linnet.serve(**FEW_CODES)
    # One code in 47, so 1,000 new ones meet about 21.
    first_lap = new_links(server, 1000, "first")
    deleted = next(iter(first_lap))
    assert server.api("DELETE", "urls/" + deleted).status == 204
    server.stop()
    Stores(linnet).change(f"UPDATE store SET next_id = next_id + {COUNT_OF_FEW_CODES}")

    server = linnet.serve(**FEW_CODES)
    second_lap = new_links(server, 1000, "second")
    assert not second_lap.keys() & first_lap.keys()
    assert {len(code) for code in second_lap} == {3}
    server.stop()

    server = linnet.serve(**FEW_CODES)
    sample = dict(list((first_lap | second_lap).items())[1::20])
    assert targets_of(server, sample) == sample
    assert server.visit(deleted).status == 410
    taken = next(iter(second_lap))
    assert server.api("POST", "urls", {"long_url": TARGET, "custom_alias": taken}).status == 409
