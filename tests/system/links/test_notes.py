import pytest

from fake_clock import DAY, YEAR, Clock, stamp
from harness import TARGET, eventually

NOTES = '=Printed on the "spring" flyer, é 🎉\n\tAsk <b>marketing</b> before a change.\r\nThanks'
MOST_CHARACTERS = 4096


def test_notes_are_set_kept_changed_and_cleared(server):
    assert server.create(custom_alias="flyer", notes=NOTES)["notes"] == NOTES
    assert server.api("PATCH", "urls/flyer", {"title": "Flyer"}).json["notes"] == NOTES
    assert server.api("PATCH", "urls/flyer", {"notes": "Reprinted"}).json["notes"] == "Reprinted"
    assert [link["notes"] for link in server.every_item("urls")] == ["Reprinted"]
    assert server.api("PATCH", "urls/flyer", {"notes": None}).json["notes"] is None


def test_the_limit_counts_characters(server):
    assert server.create(notes="🎉" * MOST_CHARACTERS)["notes"] == "🎉" * MOST_CHARACTERS


@pytest.mark.parametrize(
    "notes, cause",
    [("a" * (MOST_CHARACTERS + 1), "4096"), ("a\0b", "control character"), (7, "string")],
    ids=["long", "control", "number"],
)
@pytest.mark.embedded
def test_bad_notes_are_refused_with_the_cause(server, notes, cause):
    reply = server.api("POST", "urls", {"long_url": TARGET, "notes": notes})
    assert reply.status == 400
    assert "notes" in reply.json["message"]
    assert cause in reply.json["message"]


def test_the_audit_log_has_a_change_of_notes(server):
    server.create(custom_alias="flyer", notes="Before")
    server.api("PATCH", "urls/flyer", {"notes": "After"})
    (entry,) = [one for one in server.every_item("audit") if one["action"] == "link.updated"]
    assert (entry["before"], entry["after"]) == ({"notes": "Before"}, {"notes": "After"})


@pytest.mark.embedded
@pytest.mark.parametrize("options", [{}, {"password": "a password"}, {"max_clicks": 1}])
def test_visitors_never_see_them(server, options):
    server.create(custom_alias="flyer", notes="confidential", **options)
    for path in ["flyer+", "flyer"]:
        reply = server.visit(path)
        assert b"confidential" not in reply.body + reply.headers.as_bytes()


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_export_brings_them_back(server, kind):
    server.create(custom_alias="flyer", notes=NOTES)
    file = server.api("GET", "export?format=" + kind).body
    server.api("PATCH", "urls/flyer", {"notes": None})
    assert server.import_file(file, "on_conflict=update").json["updated"] == 1
    assert server.link("flyer")["notes"] == NOTES
    assert server.link("flyer")["title"] is None


@pytest.mark.embedded
def test_a_spreadsheets_notes_are_its_titles_only_if_it_has_no_others(server):
    server.import_file(f'Code,URL,Title,Notes\nboth,{TARGET},Flyer,"Two\nlines"')
    server.import_file(f"Code,URL,Notes\nalone,{TARGET},Flyer")
    assert (server.link("both")["title"], server.link("both")["notes"]) == ("Flyer", "Two\nlines")
    assert (server.link("alone")["title"], server.link("alone")["notes"]) == ("Flyer", None)


def test_erasure_takes_them(linnet, server):
    acme = server.new_team("acme")
    acme.api("POST", "urls", {"long_url": TARGET, "notes": "confidential"}, {"Idempotency-Key": "k"})
    acme.api("PATCH", "urls/" + acme.codes()[0], {"notes": "still confidential"})
    assert b"confidential" in linnet.stored_bytes()
    assert server.api("DELETE", "workspaces/acme").status == 204
    eventually(lambda: b"confidential" not in linnet.stored_bytes())


@pytest.mark.embedded
def test_the_archive_keeps_them(linnet):
    clock = Clock(linnet)
    server = linnet.serve()
    server.create(custom_alias="flyer", notes=NOTES, expires_at=stamp(DAY))
    server.stop()
    clock.set(YEAR)
    server = linnet.serve()
    eventually(lambda: server.metric("linnet_links_archived_total") == 1)
    assert server.link("flyer")["notes"] == NOTES


@pytest.mark.embedded
def test_the_commands_set_and_clear_them(linnet, server):
    linnet.run("shorten", TARGET, "--alias", "flyer", "--notes", NOTES, LINNET_SERVER=server.url)
    assert server.link("flyer")["notes"] == NOTES
    shown = linnet.run("links", "show", "flyer", LINNET_SERVER=server.url).stdout
    assert "Thanks" in [line.strip() for line in shown.splitlines()]
    linnet.run("links", "edit", "flyer", "--notes", "", LINNET_SERVER=server.url)
    assert server.link("flyer")["notes"] is None


@pytest.mark.embedded
def test_only_white_space_is_no_notes(server):
    assert server.create(notes="  \n ")["notes"] is None


def test_a_creator_who_reuses_a_link_is_not_shown_what_the_team_wrote(server):
    creator = server.new_key("creator")
    code = creator.create()["short_code"]
    server.api("PATCH", "urls/" + code, {"notes": "confidential"})
    reused = creator.api("POST", "urls", {"long_url": TARGET, "reuse_existing": True}).json
    assert reused["short_code"] == code
    assert reused["notes"] is None
    assert server.link(code)["notes"] == "confidential"
