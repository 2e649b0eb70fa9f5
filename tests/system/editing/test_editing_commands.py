import json

import pytest

from harness import TARGET
from installation import create_many

pytestmark = pytest.mark.embedded


@pytest.fixture
def run(shared, team):
    """Gives the output of a command that must succeed."""

    def run(*arguments):
        done = shared.run(team, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_the_new_fields_are_set_shown_and_cleared(team, run):
    flags = ["--external-id", "sku-1", "--expired-url", TARGET + "/over", "--also", "one", "--also", "two"]
    run("shorten", TARGET, "--alias", "flyer", *flags)
    wanted = {"external_id": "sku-1", "expired_url": TARGET + "/over", "aliases": ["one", "two"]}
    assert team.link("flyer").items() >= wanted.items()
    shown = run("links", "show", "two")
    assert [text for text in ["sku-1", "/over", "one"] if text not in shown] == []
    run("links", "edit", "flyer", "--external-id", "", "--expired-url", "")
    assert team.link("flyer").items() >= {"external_id": None, "expired_url": None}.items()


def test_aliases_and_tags_are_added_and_removed(team, run):
    code = team.create(aliases=["stays", "goes"], tags=["stays", "goes"])["short_code"]
    run("links", "edit", code, "--add-alias", "comes", "--remove-alias", "goes")
    run("links", "edit", code, "--add-tag", "comes", "--remove-tag", "GOES")
    assert team.link(code)["aliases"] == ["stays", "comes"]
    assert team.link(code)["tags"] == ["stays", "comes"]


def test_a_list_is_sorted_counted_and_chosen_by_id(team, run):
    def listed(*flags):
        return [link["short_code"] for link in json.loads(run("links", "list", "--json", *flags))["items"]]

    for code in ["list-b", "list-a", "list-c"]:
        team.create(custom_alias=code, external_id=code)
    assert listed("--sort", "code") == ["list-a", "list-b", "list-c"]
    assert listed("--external-id", "list-a") == ["list-a"]
    assert run("links", "list", "--count") == "3\n"
    assert json.loads(run("export", "--format", "jsonl", "--external-id", "list-a"))["short_code"] == "list-a"


def test_edit_all_changes_what_its_filter_matches(team, run):
    untouched, (code,) = team.create(), create_many(team, 1, tags=["old"])
    changes = [
        "--add-tag",
        "new",
        "--remove-tag",
        "old",
        "--set-status",
        "disabled",
        "--expires",
        "2100-01-01",
    ]
    command = ["links", "edit-all", "--tag", "old", *changes, "--replace-host", "example.com=example.org"]
    assert code in run(*command, "--dry-run")
    assert team.link(code)["tags"] == ["old"]
    run(*command)
    wanted = {"tags": ["new"], "status": "disabled", "expires_at": "2100-01-01T00:00:00Z"}
    assert team.link(code).items() >= (wanted | {"long_url": "https://example.org/page/0"}).items()
    assert team.link(untouched["short_code"]) == untouched


def test_edit_all_needs_a_filter_or_all(shared, team, run):
    codes = create_many(team, 2)
    refused = shared.run(team, "links", "edit-all", "--delete")
    assert refused.returncode == 2
    assert "--all" in refused.stderr
    assert shared.run(team, "links", "edit-all", "--tag", "", "--delete").returncode != 0
    assert team.codes("sort=oldest") == codes
    run("links", "edit-all", "--all", "--delete")
    assert team.codes() == []
    run("links", "edit-all", "--status", "deleted", "--restore")
    assert team.codes("sort=oldest") == codes


def test_edit_all_names_the_links_that_failed(shared, team):
    code = team.create()["short_code"]
    failed = shared.run(team, "links", "edit-all", "--all", "--replace-host", "example.com=sho.rt")
    assert failed.returncode == 1
    assert code in failed.stdout + failed.stderr


def test_a_link_is_duplicated_and_moved(shared, team, run):
    other, code = shared.new_team(), team.create(title="Spring")["short_code"]
    assert run("links", "duplicate", code, "--alias", "copied") == "https://sho.rt/copied\n"
    shared.run(
        shared.admin, "links", "move", "copied", "--workspace", team.workspace, "--to", other.workspace
    )
    assert other.link("copied")["title"] == "Spring"


def test_tags_are_listed_renamed_and_deleted(shared, team, run):
    code = team.create(tags=["a/b", "spare"])["short_code"]
    run("tag", "rename", "a/b", "é c")
    run("tag", "delete", "spare")
    assert team.link(code)["tags"] == ["é c"]
    assert "é c" in run("tag", "list")
    assert shared.run(team, "tag", "delete", "spare").returncode == 1
