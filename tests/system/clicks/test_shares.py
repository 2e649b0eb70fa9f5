"""Who can make, list, open and revoke a shared report, and how long it lasts."""

import pytest

from clicking import answer, ask
from fake_clock import DAY, stamp

PASSWORD = "pässwörd 日本"


def open_report(server, share, password=None):
    headers = {} if password is None else {"X-Share-Password": password.encode()}
    return server.using("").api("GET", f"shared/{share['token']}/stats", headers=headers)


def test_a_report_opens_with_no_key_until_it_is_revoked(team):
    share = team.made("shares")
    assert share["url"] == "https://sho.rt/app/shared/" + share["token"]
    assert open_report(team, share).status == 200
    assert team.api("DELETE", f"shares/{share['id']}").status == 204
    assert open_report(team, share).error == (404, "NOT_FOUND")
    assert team.every_item("shares") == []


def test_the_list_has_the_newest_first_and_no_token(shared, team):
    host, code = shared.new_domain(team), team.create(tags=["sale"])["short_code"]
    made = [
        team.made("shares", **subject) for subject in [{}, {"domain": host}, {"tag": "sale"}, {"code": code}]
    ]
    for share in made:
        del share["token"], share["url"]
    first = answer(team, "shares", limit=3)
    listed = first["items"] + answer(team, "shares", cursor=first["next_cursor"])["items"]
    assert listed == made[::-1]
    assert [share["kind"] for share in listed] == ["link", "tag", "domain", "workspace"]


@pytest.mark.embedded
def test_a_token_is_no_key(team):
    reader = team.using(team.made("shares")["token"])
    assert ask(reader, "stats").status == 401


@pytest.mark.embedded
def test_neither_a_token_nor_a_password_is_stored_or_logged(linnet, server):
    share = server.made("shares", password=PASSWORD)
    assert open_report(server, share, PASSWORD).status == 200
    audit = server.api("GET", "audit").body
    assert server.stop() == 0
    kept = linnet.stored_bytes() + server.log().encode() + audit
    assert share["token"].encode() not in kept
    assert PASSWORD.encode() not in kept


@pytest.mark.embedded
def test_the_audit_log_has_a_reports_start_and_end(team):
    team.api("DELETE", f"shares/{team.made('shares')['id']}")
    assert [entry["action"] for entry in team.every_item("audit")[:2]] == ["share.deleted", "share.created"]


@pytest.mark.embedded
def test_a_wrong_request_is_refused(team):
    code = team.create(tags=["sale"])["short_code"]
    for body, status in [
        ({"code": code, "tag": "sale"}, 400),
        ({"name": "n" * 201}, 400),
        ({"expires_at": "soon"}, 400),
        ({"country": "DE"}, 400),
        ({"code": "absent"}, 404),
        ({"tag": "absent"}, 404),
        ({"domain": "absent.example"}, 404),
    ]:
        assert team.api("POST", "shares", body).status == status, body


@pytest.mark.embedded
def test_a_password_may_be_in_any_script(team):
    share = team.made("shares", password=PASSWORD)
    assert share["has_password"]
    without, wrong = open_report(team, share), open_report(team, share, "wrong")
    assert without.error == (401, "UNAUTHORIZED")
    assert wrong.error == (401, "UNAUTHORIZED")
    assert without.json["message"] != wrong.json["message"]
    assert open_report(team, share, PASSWORD).status == 200


@pytest.mark.embedded
def test_wrong_passwords_are_throttled_and_right_ones_are_not(server):
    share = server.made("shares", password=PASSWORD)
    assert {open_report(server, share, PASSWORD).status for _ in range(8)} == {200}
    assert [open_report(server, share, "wrong").status for _ in range(8)][-1] == 429


@pytest.mark.embedded
def test_a_report_expires(linnet, clock):
    server = linnet.serve()
    share = server.made("shares", expires_at=stamp(DAY))
    assert open_report(server, share).json["report"]["expires_at"] == stamp(DAY)
    clock.set(DAY + 1)
    assert open_report(server, share).error == (410, "GONE")
    assert server.every_item("shares")[0]["status"] == "expired"


@pytest.mark.embedded
def test_it_takes_an_editor_of_the_same_workspace(shared, team):
    code = team.create()["short_code"]
    share, stranger = team.new_key("editor", team.workspace).made("shares"), shared.new_team()
    assert team.new_key("viewer", team.workspace).api("POST", "shares", {}).status == 403
    assert stranger.api("POST", "shares", {"code": code}).status == 404
    assert stranger.api("POST", "shares", {"domain": shared.new_domain(team)}).status == 404
    assert stranger.api("DELETE", f"shares/{share['id']}").status == 404
    assert stranger.every_item("shares") == []


@pytest.mark.embedded
def test_a_key_for_one_domain_reaches_only_reports_on_it(shared, team):
    host, whole = shared.new_domain(team), team.made("shares")
    narrow = team.new_key("editor", team.workspace, domain=host)
    assert narrow.every_item("shares") == []
    assert narrow.api("DELETE", f"shares/{whole['id']}").status == 404
    assert narrow.api("POST", "shares", {"domain": "sho.rt"}).status in (403, 404)
    own = narrow.made("shares")
    assert own["domain"] == host
    assert narrow.api("DELETE", f"shares/{own['id']}").status == 204


def test_a_report_follows_a_renamed_tag_but_not_a_merged_one(team):
    team.create(tags=["old"])
    team.create(tags=["other"])
    share = team.made("shares", tag="old")
    team.api("PATCH", "tags/OLD", {"name": "new"})
    assert open_report(team, share).json["report"]["subject"] == "new"
    team.api("PATCH", "tags/new", {"name": "other"})
    assert open_report(team, share).json["report"]["subject"] == "new"


def test_a_links_report_is_not_found_while_the_link_is_deleted(team):
    code = team.create()["short_code"]
    share = team.made("shares", code=code)
    team.api("DELETE", "urls/" + code)
    assert open_report(team, share).status == 404
    assert team.every_item("shares")[0]["status"] == "link_gone"
    team.api("POST", f"urls/{code}/restore")
    assert open_report(team, share).status == 200
    assert team.every_item("shares")[0]["status"] == "active"


def test_a_links_report_ends_when_the_link_moves(shared, team):
    code = team.create()["short_code"]
    share, there = team.made("shares", code=code), {"workspace": shared.new_team().workspace}
    assert shared.admin.api("POST", f"urls/{code}/move?workspace={team.workspace}", there).status == 200
    assert open_report(team, share).status == 404


def test_erasing_a_workspace_ends_its_reports(shared, team):
    share = team.made("shares")
    assert shared.admin.api("DELETE", "workspaces/" + team.workspace).status == 204
    assert open_report(team, share).status == 404


def serve_a_report(linnet):
    """Gives the report, with the server stopped."""
    server = linnet.serve()
    share = server.made("shares", password=PASSWORD)
    assert server.stop() == 0
    return share


@pytest.mark.embedded
def test_a_report_is_in_a_backup(linnet):
    share, file, restored = serve_a_report(linnet), linnet.home / "backup", linnet.home / "restored"
    assert linnet.run("backup", file).returncode == 0
    assert linnet.run("restore", file, "--data", restored).returncode == 0
    assert open_report(linnet.serve("--data", restored), share, PASSWORD).status == 200


@pytest.mark.embedded
def test_a_report_moves_to_postgres(linnet, shared_postgres, database):
    share = serve_a_report(linnet)
    assert linnet.run("move", "--to", shared_postgres.url(database)).returncode == 0
    linnet.use_postgres(shared_postgres, database)
    assert open_report(linnet.serve(), share, PASSWORD).status == 200
