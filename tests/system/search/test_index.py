"""When a workspace has an index on disk, and when that is kept or thrown away."""

import shutil

import pytest

from harness import NO_ARCHIVING, TARGET, eventually
from installation import MOST_UNINDEXED, create_many, outgrow_reading_whole
from people import new_user
from records.features import output_of

LINKS_READ = "linnet_list_index_links_total"
SIZE = "linnet_list_index_bytes"


def index_files(linnet):
    return [file for file in (linnet.data / "index").rglob("*") if file.is_file()]


@pytest.mark.embedded
def test_only_a_large_workspace_that_is_searched_pays_for_an_index(linnet, server):
    create_many(server, MOST_UNINDEXED, title="Some words that a search could find")
    for query in ["q=absent", "sort=code", "sort=clicks&count=true", "tag=absent"]:
        server.codes(query)
    assert index_files(linnet) == []

    create_many(server, 100)
    server.every_item("urls")
    server.codes("sort=oldest")
    server.api("GET", "export")
    assert index_files(linnet) == []

    server.codes("sort=code")
    without_text = server.metric(SIZE)
    assert without_text > 0
    server.search("absent")
    eventually(lambda: server.metric(SIZE) > without_text)
    assert {file.stat().st_mode & 0o777 for file in index_files(linnet)} == {0o600}


def test_an_index_outlasts_a_restart_and_can_be_deleted(linnet, server):
    server.create(custom_alias="needle")
    outgrow_reading_whole(server)
    server.search("needle")
    assert server.metric(LINKS_READ) > MOST_UNINDEXED
    assert server.stop() == 0

    server = linnet.serve()
    assert server.search("needle") == ["needle"]
    assert server.metric(LINKS_READ) < MOST_UNINDEXED
    assert server.stop() == 0

    shutil.rmtree(linnet.data / "index")
    assert linnet.serve().search("needle") == ["needle"]


@pytest.mark.embedded
@pytest.mark.parametrize("harm", ["emptied", "cut short"])
def test_a_damaged_index_is_built_anew(linnet, server, harm):
    server.create(custom_alias="needle")
    outgrow_reading_whole(server)
    server.search("needle")
    assert server.stop() == 0
    for file in index_files(linnet):
        content = file.read_bytes()
        file.write_bytes(content[: 0 if harm == "emptied" else len(content) // 2])
    assert linnet.serve().search("needle") == ["needle"]


@pytest.mark.embedded
def test_a_search_after_a_crash_sees_every_acknowledged_change(linnet, server):
    server.create(custom_alias="edited", title="needle")
    outgrow_reading_whole(server)
    server.search("needle")
    server.edit("edited", title=None)
    server.create(custom_alias="added", title="needle")
    server.stop(9)
    assert linnet.serve().search("needle") == ["added"]


@pytest.mark.shards
def test_archived_links_are_found(linnet):
    server = linnet.serve(*NO_ARCHIVING, LINNET_LIMITS_ENABLED="false")
    large = server.new_team("large")
    codes = {}
    for caller in [server, large]:
        codes[caller] = caller.create(TARGET + "/winter", title="Clearance", tags=["old"])["short_code"]
        caller.edit(codes[caller], expires_at="2020-01-01T00:00:00Z", external_id="sku-1")
    outgrow_reading_whole(large)
    assert server.stop() == 0
    restarted = linnet.serve()
    eventually(lambda: restarted.metric("linnet_links_archived_total") == 2)
    for caller, code in codes.items():
        caller = restarted.using(caller.key)
        assert caller.search("/winter clearance", tag="OLD", status="expired") == [code]
        assert caller.codes("external_id=sku-1") == [code]


@pytest.mark.shards
def test_a_search_sees_what_any_node_has_acknowledged(shared, team, store_kind):
    searcher = team if store_kind == "sqlite" else shared.second_node.using(team.key)
    outgrow_reading_whole(team)
    for number in range(10):
        code = team.create(title=f"first-{number}")["short_code"]
        assert searcher.search(f"first-{number}") == [code]
        team.edit(code, title=f"second-{number}")
        assert searcher.search(f"second-{number}") == [code]
        assert searcher.search(f"first-{number}") == []
        team.api("DELETE", "urls/" + code)
        assert searcher.search(f"second-{number}") == []


@pytest.mark.parametrize("erased", ["workspace", "user"])
def test_erasure_leaves_none_of_the_text_in_the_data_directory(linnet, erased):
    server = linnet.serve(LINNET_LIMITS_ENABLED="false")
    owner = server.new_team("acme")
    user = new_user(server, workspace="acme")
    fields = {name: "confidential" for name in ["title", "notes", "external_id"]}
    code = user.create(TARGET + "/confidential", tags=["confidential"], **fields)["short_code"]
    user.edit(code, expired_url=TARGET + "/confidential/over")
    outgrow_reading_whole(owner)
    assert owner.search("confidential") == [code]
    before = {file.read_bytes() for file in index_files(linnet)}

    path = "workspaces/acme" if erased == "workspace" else f"users/{user.api('GET', 'me').json['user']['id']}"
    assert server.api("DELETE", path).status == 204
    eventually(lambda: b"confidential" not in linnet.stored_bytes())
    # An index has the text in pieces, which no search for it in the files would find.
    assert max(before, key=len) not in linnet.map_files(lambda file: file.read_bytes())
    if erased == "user":
        assert owner.search("confidential") == []


@pytest.mark.embedded
@pytest.mark.parametrize("way", ["restore", "copied files"])
def test_a_store_that_went_back_in_time_does_not_meet_a_stale_index(linnet, server, tmp_path, way):
    server.create(custom_alias="kept", title="needle")
    outgrow_reading_whole(server)
    assert server.stop() == 0
    output_of(linnet, "backup", tmp_path / "backup")
    shutil.copytree(linnet.data, tmp_path / "snapshot")

    server = linnet.serve()
    server.edit("kept", title="changed")
    server.create(custom_alias="lost", title="needle")
    assert server.search("needle") == ["lost"]
    assert server.stop() == 0
    if way == "restore":
        output_of(linnet, "restore", tmp_path / "backup", "--replace")
    else:
        for file in linnet.data.glob("*.db*"):
            file.unlink()
        shutil.copytree(tmp_path / "snapshot", linnet.data, dirs_exist_ok=True)

    server = linnet.serve()
    # These take the audit log past the place that the index had reached.
    later = create_many(server, 5, title="needle")
    assert server.search("needle", sort="oldest") == ["kept", *later]
    assert server.search("changed") == []
