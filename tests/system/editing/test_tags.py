from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import eventually
from installation import create_many, outgrow_reading_whole


def counts_of(caller):
    return {one["tag"]: one["links"] for one in caller.api("GET", "tags").json["items"]}


def test_tags_are_removed_and_then_added_in_any_case(team):
    code = team.create(tags=["Sale", "été", "SALE"])["short_code"]
    assert team.link(code)["tags"] == ["Sale", "été"]
    assert team.edit(code, add_tags=["sale", "new"], remove_tags=["ÉTÉ", "absent"])["tags"] == ["Sale", "new"]
    assert team.edit(code, tags=["a", "b"], remove_tags=["a", "B"], add_tags=["A"])["tags"] == ["A"]


@pytest.mark.shards
def test_tags_that_are_added_at_once_are_all_kept(team):
    code, tags = team.create()["short_code"], [f"tag-{number}" for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda tag: team.edit(code, add_tags=[tag]), tags))
    assert sorted(team.link(code)["tags"]) == tags


@pytest.mark.embedded
def test_added_tags_have_the_checks_of_tags(team):
    path = "urls/" + team.create(tags=["a"])["short_code"]
    for wrong in ["text", [7], ["x" * 1000], [str(number) for number in range(1000)]]:
        assert team.api("PATCH", path, {"add_tags": wrong}).error == (400, "INVALID_REQUEST")
    assert team.api("GET", path).json["tags"] == ["a"]


@pytest.mark.shards
def test_a_tag_is_listed_once_in_the_spelling_that_most_links_have(team):
    for tag in ["sale", "Sale", "Sale", "SALE"]:
        team.create(tags=[tag])
    assert counts_of(team) == {"Sale": 4}
    outgrow_reading_whole(team)
    assert counts_of(team) == {"Sale": 4}


@pytest.mark.clickhouse
def test_stats_take_a_tag_in_any_case(team):
    codes = [team.create(tags=[tag])["short_code"] for tag in ["Été", "éTÉ", "other"]]
    team.visit_many([(code, "") for code in codes])
    eventually(lambda: team.api("GET", "stats").json["clicks"] == 3)
    assert team.api("GET", "stats?tag=%C3%A9t%C3%A9").json["clicks"] == 2


@pytest.mark.shards
def test_a_rename_merges_into_a_tag_that_exists(shared, team):
    both, old, deleted = (
        team.create(tags=tags)["short_code"] for tags in (["a/b", "new"], ["A/B", "x"], ["a/b"])
    )
    team.api("DELETE", "urls/" + deleted)
    stranger = shared.new_team()
    stranger.create(tags=["a/b"])
    report = team.api("PATCH", "tags/a%2Fb", {"name": "new"}).json
    assert report.items() >= {"matched": 3, "changed": 3, "failed": 0}.items()
    assert team.link(both)["tags"] == ["new"]
    assert sorted(team.link(old)["tags"]) == ["new", "x"]
    assert team.api("POST", f"urls/{deleted}/restore").json["tags"] == ["new"]
    assert counts_of(stranger) == {"a/b": 1}


@pytest.mark.embedded
def test_a_rename_may_change_only_the_case(team):
    team.create(tags=["sale"])
    team.create(tags=["Sale"])
    assert team.api("PATCH", "tags/sale", {"name": "Sale"}).json["changed"] == 1
    assert [link["tags"] for link in team.every_item("urls")] == [["Sale"], ["Sale"]]


@pytest.mark.shards
def test_deleting_a_tag_keeps_its_links(team):
    kept, deleted = create_many(team, 2, tags=["old", "other"])
    team.api("DELETE", "urls/" + deleted)
    assert team.api("DELETE", "tags/OLD").status == 204
    assert team.link(kept)["tags"] == ["other"]
    assert team.api("POST", f"urls/{deleted}/restore").json["tags"] == ["other"]


@pytest.mark.embedded
def test_an_unknown_tag_or_a_bad_name_is_refused(team):
    team.create(tags=["known"])
    assert team.api("PATCH", "tags/absent", {"name": "new"}).error == (404, "NOT_FOUND")
    assert team.api("DELETE", "tags/absent").error == (404, "NOT_FOUND")
    for body in [{}, {"name": ""}, {"name": " "}, {"name": 7}, {"name": "x" * 1000}]:
        assert team.api("PATCH", "tags/known", body).error == (400, "INVALID_REQUEST"), body
    assert counts_of(team) == {"known": 1}


@pytest.mark.embedded
@pytest.mark.parametrize("method, body, left", [("PATCH", {"name": "new"}, {"new": 3}), ("DELETE", None, {})])
def test_a_tag_can_be_changed_in_the_background(team, method, body, left):
    create_many(team, 3, tags=["old"])
    started = team.api(method, "tags/old", body, {"Prefer": "respond-async"})
    assert started.status == 202
    eventually(lambda: team.api("GET", f"edits/{started.json['id']}").json["state"] == "done")
    assert counts_of(team) == left
