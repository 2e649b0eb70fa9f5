"""A key that is limited to one domain finds and changes only that domain's links."""

from types import SimpleNamespace

import pytest

from harness import TARGET, eventually
from installation import HOST, outgrow_reading_whole

pytestmark = pytest.mark.embedded


@pytest.fixture
def world(shared, team):
    """Whatever a test does, the link on the other domain must stay as it was."""
    host = shared.new_domain(team)
    beyond = team.create(title="Spring", tags=["both", "beyond"], external_id="beyond")
    within = team.create(title="Spring", tags=["both"], domain=host)["short_code"]
    key = team.new_key("owner", team.workspace, domain=host)
    yield SimpleNamespace(host=host, key=key, within=within, beyond=beyond["short_code"])
    assert team.link(beyond["short_code"]) == beyond


@pytest.mark.parametrize("is_indexed", [False, True], ids=["read whole", "indexed"])
def test_it_finds_and_counts_only_its_domains_links(team, world, is_indexed):
    if is_indexed:
        outgrow_reading_whole(team)
    for order in ["newest", "oldest", "code", "clicks"]:
        assert world.key.search("spring", sort=order) == [world.within]
    for text in [HOST, f"https://{HOST}/{world.beyond}"]:
        assert world.key.search(text) == []
    assert world.key.codes("external_id=beyond") == []
    assert world.key.api("GET", "urls?count=true").json["total"] == 1
    assert world.key.api("GET", "tags").json["items"] == [{"tag": "both", "links": 1}]


def test_its_edit_of_all_links_reaches_only_those(world):
    def edit(query="", **chosen):
        return world.key.api("POST", "urls/edit" + query, chosen | {"changes": {"title": "New"}})

    assert edit(filter={}).json["matched"] == 1
    assert edit(codes=[world.beyond, f"https://{HOST}/{world.beyond}"]).json["failed"] == 2
    assert edit(filter={"domain": HOST}).status in (403, 404)
    assert edit("?domain=" + HOST, codes=[world.beyond]).status in (403, 404)


def test_it_renames_and_deletes_a_tag_only_on_those(world):
    assert world.key.api("PATCH", "tags/beyond", {"name": "new"}).status == 404
    assert world.key.api("DELETE", "tags/beyond").status == 404
    assert world.key.api("PATCH", "tags/both", {"name": "beyond"}).json["changed"] == 1
    assert world.key.api("DELETE", "tags/beyond").status == 204


def test_it_cannot_read_the_report_of_a_wider_edit(team, world):
    path = "edits/" + team.start_edit(filter={}, changes={"title": "New"}, dry_run=True)["id"]
    eventually(lambda: team.api("GET", path).json["state"] == "done")
    assert world.key.api("GET", path).status == 404


def test_it_duplicates_neither_from_another_domain_nor_onto_one(world):
    assert world.key.made(f"urls/{world.within}/duplicate")["domain"] == world.host
    assert world.key.api("POST", f"urls/{world.beyond}/duplicate?domain={HOST}").status in (403, 404)
    assert world.key.api("POST", f"urls/{world.within}/duplicate", {"domain": HOST}).status in (400, 403, 404)


def test_it_moves_no_link_and_chooses_no_default_domain(team, world):
    assert world.key.api("POST", f"urls/{world.beyond}/move", {"workspace": "default"}).status == 403
    assert (
        world.key.api("PATCH", "workspaces/" + team.workspace, {"default_domain": world.host}).status == 403
    )


def test_a_taken_external_id_does_not_name_a_link_beyond_its_reach(world):
    refused = world.key.api("POST", "urls", {"long_url": TARGET, "external_id": "beyond"})
    assert refused.error == (409, "EXTERNAL_ID_TAKEN")
    assert world.beyond.encode() not in refused.body


@pytest.mark.parametrize("query", ["on_conflict=update", "on_conflict=update&dry_run=true"])
def test_an_import_does_not_reach_a_link_by_its_external_id(world, query):
    report = world.key.import_file(f"url,external_id\n{TARGET}/new,beyond\n", query)
    assert [one["error"] for one in report.json["errors"]] == ["EXTERNAL_ID_TAKEN"]
    assert world.beyond.encode() not in report.body
