"""One edit for all the links that a filter matches, or that a list names."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import TARGET, eventually
from installation import MOST_UNINDEXED, create_many

ADD_TAG = {"add_tags": ["new"]}


def edit_all(caller, query="", **body):
    reply = caller.api("POST", "urls/edit" + query, body)
    assert reply.status == 200, reply.body
    return reply.json


def counts_in(report):
    return {name: report[name] for name in ["matched", "changed", "failed"] if report[name]}


@pytest.mark.shards
def test_it_changes_what_the_filter_matches_and_counts_only_real_changes(shared, team):
    stranger = shared.new_team()
    stranger.create(title="Spring", tags=["sale"])
    team.create(title="Autumn", tags=["sale"])
    codes = [team.create(title="Spring", tags=tags)["short_code"] for tags in (["Sale"], ["sale", "NEW"])]
    body = {"filter": {"q": "spring", "tag": "sale"}, "changes": ADD_TAG}
    assert counts_in(edit_all(team, **body)) == {"matched": 2, "changed": 1}
    assert team.codes("tag=new&sort=oldest") == codes
    assert stranger.codes("tag=new") == []
    assert team.every_item(f"urls/{codes[0]}/history")[0]["after"] == {"tags": ["Sale", "new"]}
    assert len(team.every_item(f"urls/{codes[1]}/history")) == 1
    assert counts_in(edit_all(team, **body)) == {"matched": 2}


@pytest.mark.embedded
def test_each_of_the_lists_filters_chooses_links(shared, team):
    host = shared.new_domain(team)
    team.create()
    disabled = team.edit(team.create()["short_code"], status="disabled")
    for chosen, link in [
        ({"status": "disabled"}, disabled),
        ({"domain": host}, team.create(domain=host)),
        ({"external_id": "sku"}, team.create(external_id="sku")),
        ({"q": disabled["short_url"]}, disabled),
    ]:
        sample = edit_all(team, filter=chosen, changes=ADD_TAG, dry_run=True)["sample"]
        assert [one["short_url"] for one in sample] == [link["short_url"]], chosen


@pytest.mark.shards
def test_it_reaches_every_link_though_each_leaves_the_filter(team):
    count = len(create_many(team, MOST_UNINDEXED + 100, tags=["old"]))
    report = edit_all(team, filter={"tag": "old"}, changes={"remove_tags": ["old"], "status": "disabled"})
    assert counts_in(report) == {"matched": count, "changed": count}
    assert len(report["sample"]) == 20
    assert team.api("GET", "urls?status=disabled&count=true").json["total"] == count


def test_a_preview_changes_nothing_and_its_time_leaves_later_links_out(team):
    link = team.create(tags=["old"])
    preview = edit_all(team, filter={}, changes=ADD_TAG, dry_run=True)
    assert preview["dry_run"] is True
    assert counts_in(preview) == {"matched": 1, "changed": 1}
    names = {name: link[name] for name in ["short_code", "short_url"]}
    assert preview["sample"] == [names | {"before": {"tags": ["old"]}, "after": {"tags": ["old", "new"]}}]
    assert team.link(link["short_code"]) == link

    # Times are in milliseconds.
    time.sleep(0.002)
    team.create()
    edit_all(team, filter={}, changes=ADD_TAG, as_of=preview["as_of"])
    assert team.codes("tag=new") == [link["short_code"]]


@pytest.mark.shards
def test_codes_may_be_aliases_or_short_urls_and_an_unknown_one_fails_alone(shared, team):
    host = shared.new_domain(team)
    plain, branded = team.create(), team.create(domain=host)
    team.create(aliases=["listed"])
    theirs = shared.new_team().create()["short_code"]
    codes = [plain["short_code"], branded["short_url"], "listed", "absent", theirs]
    report = edit_all(team, codes=codes, changes=ADD_TAG)
    assert counts_in(report) == {"matched": 3, "changed": 3, "failed": 2}
    assert {one["short_code"]: one["error"] for one in report["errors"]} == dict.fromkeys(
        codes[3:], "NOT_FOUND"
    )
    on_host = edit_all(team, "?domain=" + host, codes=[branded["short_code"]], changes={"title": "New"})
    assert counts_in(on_host) == {"matched": 1, "changed": 1}


def test_a_host_is_replaced_in_every_destination_and_nowhere_else(team):
    def destinations_on(host):
        return {
            "long_url": f"https://{host}/a?from=xn--mnchen-3ya.example#top",
            "expired_url": f"http://{host}:8080/over",
            "rules": [{"if": {"countries": ["NZ"]}, "long_url": f"https://{host}/nz"}],
            "split": [{"long_url": f"https://{one}/", "weight": 1} for one in [host, "other.example"]],
        }

    code = team.create(**destinations_on("münchen.example"))["short_code"]
    for host in ["www.münchen.example", "münchen.example.org"]:
        team.create(f"https://{host}/")
    assert team.visit(code).status == 302
    report = edit_all(team, filter={}, replace_host={"from": "MÜNCHEN.example", "to": "new.example"})
    assert report["changed"] == 1
    assert team.link(code).items() >= destinations_on("new.example").items()
    assert "mnchen" not in team.visit(code).headers["Location"]


@pytest.mark.embedded
@pytest.mark.parametrize("dry_run", [True, False])
def test_a_new_host_has_the_checks_of_a_target(shared, team, dry_run):
    blocked = shared.admin.made("rules", pattern=f"{team.workspace}.example")["pattern"]
    code = team.create()["short_code"]
    for host, error in [(blocked, "URL_BLOCKED"), ("sho.rt", "INVALID_URL")]:
        report = edit_all(team, filter={}, replace_host={"from": "example.com", "to": host}, dry_run=dry_run)
        assert counts_in(report) == {"matched": 1, "failed": 1}
        assert report["errors"][0]["error"] == error
    edit_all(team, filter={}, replace_host={"from": "example.com", "to": "bit.ly"}, dry_run=dry_run)
    assert team.link(code)["status"] == ("active" if dry_run else "quarantined")


@pytest.mark.embedded
def test_it_lifts_no_ban(shared, team):
    banned, disabled = create_many(team, 2, long_url="https://banned.example/")
    shared.admin.edit(banned, "workspace=" + team.workspace, status="banned")
    team.edit(disabled, status="disabled")
    assert counts_in(edit_all(team, filter={}, changes={"status": "active"})) == dict(
        matched=2, changed=1, failed=1
    )
    assert team.visit(banned).status == 403


@pytest.mark.shards
def test_it_deletes_and_restores(team):
    kept, codes = team.create()["short_code"], create_many(team, 3, tags=["old"])
    assert edit_all(team, filter={"tag": "old"}, action="delete")["changed"] == 3
    assert team.codes() == [kept]
    assert team.visit(codes[0]).status == 410
    assert edit_all(team, codes=codes[:1], action="restore")["changed"] == 1
    assert edit_all(team, filter={"status": "deleted"}, action="restore")["changed"] == 2
    assert {team.visit(code).status for code in codes} == {302}


@pytest.mark.shards
def test_edits_at_once_overwrite_nothing_of_each_other(team):
    create_many(team, 100)
    tags = ["a", "b", "c", "d"]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda tag: edit_all(team, filter={}, changes={"add_tags": [tag]}), tags))
    assert [sorted(link["tags"]) for link in team.every_item("urls")] == [tags] * 100


def test_it_runs_in_the_background_for_its_workspace_alone(shared, team):
    create_many(team, 3)
    started = team.api("POST", "urls/edit", {"filter": {}, "changes": ADD_TAG}, {"Prefer": "respond-async"})
    assert started.status == 202
    assert started.headers["Location"] == started.json["url"]
    path = f"edits/{started.json['id']}"
    eventually(lambda: team.api("GET", path).json["state"] == "done")
    assert counts_in(team.api("GET", path).json) == {"matched": 3, "changed": 3}
    assert shared.new_team().api("GET", path).status == 404


@pytest.mark.embedded
def test_only_the_first_100_errors_are_listed(team):
    report = edit_all(team, codes=[f"absent-{number}" for number in range(101)], changes=ADD_TAG)
    assert report["failed"] == 101
    assert len(report["errors"]) == 100


@pytest.mark.embedded
def test_a_body_that_is_unclear_changes_nothing(team):
    link = team.create()
    for body in [
        {"changes": ADD_TAG},
        {"filter": None, "changes": ADD_TAG},
        {"filter": {}},
        {"filter": {}, "codes": [link["short_code"]], "changes": ADD_TAG},
        {"filter": {"tags": "misspelt"}, "changes": ADD_TAG},
        {"filter": {"status": "fine"}, "changes": ADD_TAG},
        {"filter": {}, "changes": {"titel": "x"}},
        {"filter": {}, "changes": {"aliases": ["one-name"]}},
        {"filter": {}, "changes": {"external_id": "one-id"}},
        {"filter": {}, "changes": ADD_TAG, "action": "delete"},
        {"filter": {}, "changes": ADD_TAG, "dryrun": True},
        {"filter": {}, "action": "erase"},
        {"filter": {}, "replace_host": {"from": "example.com"}},
        {"filter": {}, "replace_host": {"from": "example.com", "to": TARGET}},
    ]:
        assert team.api("POST", "urls/edit", body).status == 400, body
    assert team.api("POST", "urls/edit", {"codes": ["a"] * 1001, "changes": ADD_TAG}).status in (400, 413)
    assert team.link(link["short_code"]) == link
