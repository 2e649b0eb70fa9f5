"""A link goes from one workspace to another."""

import pytest

from harness import TARGET, eventually
from people import join, new_user


@pytest.fixture
def other(shared):
    return shared.new_team()


def try_move(caller, code, source, sink, query=""):
    return caller.api(
        "POST", f"urls/{code}/move?workspace={source.workspace}{query}", {"workspace": sink.workspace}
    )


def move(shared, code, source, sink):
    reply = try_move(shared.admin, code, source, sink)
    assert reply.status == 200, reply.body
    return reply.json


def member_of(shared, roles):
    """Signed in. `roles` has the user's role for each team."""
    (first, role), *others = roles.items()
    email = f"user-{next(shared.numbers)}@example.com"
    user = new_user(shared.admin, email, first.workspace, role)
    for team, role in others:
        assert join(user, team.made("invitations", email=email, role=role)["token"]).status == 200
    return user


@pytest.mark.shards
def test_a_link_takes_its_names_and_its_stem_along(shared, team, other):
    team.create(custom_alias="handbook", aliases=["manual"], external_id="sku", tags=["a"])
    assert move(shared, "handbook", team, other)["short_code"] == "handbook"
    assert team.codes() == []
    assert other.codes("tag=a&external_id=sku") == ["handbook"]
    for name in ["handbook", "manual"]:
        assert team.api("GET", "urls/" + name).status == 404
        assert other.link(name)["short_code"] == "handbook"
        assert other.visit(name).headers["Location"] == TARGET
        nested = {"long_url": TARGET, "custom_alias": name + "/login"}
        assert team.api("POST", "urls", nested).error == (409, "ALIAS_TAKEN")
        assert other.api("POST", "urls", nested).status == 201
    assert team.create(external_id="sku")["external_id"] == "sku"
    assert other.api("POST", "urls", {"long_url": TARGET, "external_id": "sku"}).status == 409


@pytest.mark.shards
@pytest.mark.clickhouse
def test_its_totals_go_with_it_and_its_earlier_clicks_stay(shared, team, other):
    team.import_file(f"code,url,clicks\ncounted,{TARGET},100")
    team.visit_many([("counted", "Referer: https://earlier.example/\r\n")] * 3)
    eventually(lambda: team.clicks("counted") == 103)
    assert move(shared, "counted", team, other)["clicks"] == 103
    other.visit_many([("counted", "Referer: https://later.example/\r\n")] * 2)
    eventually(lambda: other.clicks("counted") == 105)
    assert team.api("GET", "stats").json["referrers"] == [{"value": "earlier.example", "clicks": 3}]
    for path in ["stats", "urls/counted/stats"]:
        assert other.api("GET", path).json["referrers"] == [{"value": "later.example", "clicks": 2}], path
    assert len(other.every_item("urls/counted/clicks")) == 2
    other.create()
    assert other.codes("sort=clicks")[0] == "counted"


@pytest.mark.shards
@pytest.mark.clickhouse
def test_neither_workspace_sees_what_the_other_did(shared, team, other):
    code = team.create(notes="earlier-secret")["short_code"]
    team.edit(code, notes=None)
    team.visit(code)
    eventually(lambda: team.clicks(code) == 1)
    move(shared, code, team, other)
    other.edit(code, long_url=TARGET + "/later-secret", title="later-secret", aliases=["later-secret"])
    for path in ["audit", "stats", "stats/top", "export", "urls?status=deleted", f"urls/{code}/history"]:
        assert b"later-secret" not in team.api("GET", path).body, path
        assert b"earlier-secret" not in other.api("GET", path).body, path
    assert b"later-secret" not in team.api("POST", "lookup", {"codes": [code]}).body

    def actions_of(caller):
        return [one["action"] for one in caller.every_item("audit") if one["action"].startswith("link.")]

    assert actions_of(team) == ["link.moved", "link.updated", "link.created"]
    assert actions_of(other) == ["link.updated", "link.moved"]
    assert team.every_item("audit")[0]["link"]["short_code"] == code


@pytest.mark.shards
def test_the_old_workspace_cannot_reuse_it_or_erase_it(shared, team, other):
    code = team.create(reuse_existing=True)["short_code"]
    move(shared, code, team, other)
    assert team.create(reuse_existing=True)["short_code"] != code
    assert shared.admin.api("DELETE", "workspaces/" + team.workspace).status == 204
    assert other.visit(code).headers["Location"] == TARGET


def test_erasing_the_new_workspace_leaves_none_of_it_in_the_old_ones_log(shared, team, other):
    code = team.create(title="confidential")["short_code"]
    team.edit(code, title="still confidential")
    move(shared, code, team, other)
    assert shared.admin.api("DELETE", "workspaces/" + other.workspace).status == 204
    assert team.visit(code).status == 410
    assert b"confidential" not in team.api("GET", "audit").body


@pytest.mark.embedded
def test_only_who_manages_both_workspaces_moves_a_link(shared, team, other):
    code = team.create()["short_code"]
    for caller in [
        team,
        other,
        member_of(shared, {team: "owner"}),
        member_of(shared, {team: "owner", other: "editor"}),
        member_of(shared, {team: "editor", other: "owner"}),
    ]:
        assert try_move(caller, code, team, other).status in (403, 404)
    owner_of_both = member_of(shared, {team: "owner", other: "owner"})
    assert try_move(owner_of_both.new_key("owner", team.workspace), code, team, other).status in (403, 404)
    assert team.codes() == [code]
    assert try_move(owner_of_both, code, team, other).status == 200


@pytest.mark.embedded
def test_it_is_checked_again_as_a_link_of_the_new_workspace(shared, team, other):
    shared.admin.api("PATCH", "workspaces/" + team.workspace, {"is_trusted": True})
    doubtful, blocked = team.create("https://bit.ly/x"), team.create("https://blocked.example/")
    assert doubtful["status"] == "active"
    shared.admin.made("rules", pattern="blocked.example")
    owner = member_of(shared, {team: "owner", other: "owner"})
    assert try_move(owner, doubtful["short_code"], team, other).json["status"] == "quarantined"
    assert try_move(owner, blocked["short_code"], team, other).error == (403, "URL_BLOCKED")


@pytest.mark.embedded
@pytest.mark.parametrize("status", ["quarantined", "banned"])
def test_a_move_to_a_trusted_workspace_lifts_nothing(shared, team, other, status):
    shared.admin.api("PATCH", "workspaces/" + other.workspace, {"is_trusted": True})
    code = team.create(f"https://{status}.example/")["short_code"]
    shared.admin.edit(code, "workspace=" + team.workspace, status=status)
    assert move(shared, code, team, other)["status"] == status
    assert "Location" not in other.visit(code).headers


@pytest.mark.shards
def test_an_external_id_that_is_in_use_there_stops_it(shared, team, other):
    link = team.create(external_id="sku")
    other.create(external_id="sku")
    assert try_move(shared.admin, link["short_code"], team, other).error == (409, "EXTERNAL_ID_TAKEN")
    assert team.link(link["short_code"]) == link


@pytest.mark.embedded
def test_a_link_on_a_custom_domain_stays(shared, team, other):
    host = shared.new_domain(team)
    code = team.create(domain=host)["short_code"]
    assert try_move(shared.admin, code, team, other, "&domain=" + host).error == (400, "INVALID_REQUEST")


@pytest.mark.embedded
def test_a_move_to_its_own_workspace_or_to_none_changes_nothing(shared, team):
    link = team.create()
    path = f"urls/{link['short_code']}/move?workspace={team.workspace}"
    assert shared.admin.api("POST", path, {"workspace": "absent"}).error == (404, "NOT_FOUND")
    assert shared.admin.api("POST", path, {}).error == (400, "INVALID_REQUEST")
    assert move(shared, link["short_code"], team, team) == link
