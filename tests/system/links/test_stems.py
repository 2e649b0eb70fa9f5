"""On the default domain, a name's stem belongs to one workspace.

The stem is the name's first segment, less the punctuation that visits drop from its end.
"""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, urlencode

import pytest

from harness import TARGET
from records.features import output_of
from records.stores import Stores

THEIRS = "https://stranger.example/"
MADE, TAKEN = (201, None), (409, "ALIAS_TAKEN")


@pytest.fixture
def server(linnet):
    return linnet.serve(LINNET_AUTH_ANONYMOUS="true")


@pytest.fixture
def owner(server):
    return server.new_team("owner")


@pytest.fixture
def stranger(server):
    return server.new_team("stranger")


def take(caller, alias, **fields):
    reply = caller.api("POST", "urls", {"long_url": THEIRS, "custom_alias": alias} | fields)
    return reply.status, reply.json.get("error")


def import_codes(caller, codes, query=""):
    """Gives each code's error, or None."""
    report = caller.import_file("code,url\n" + "".join(f"{code},{THEIRS}\n" for code in codes), query).json
    errors = {error["row"]: error["error"] for error in report["errors"]}
    return [errors.get(row) for row, _ in enumerate(codes, 2)]


def test_a_path_under_a_link_leads_where_its_owner_sent_it(server, owner, stranger):
    owner.create(custom_alias="handbook", forward_path=True)
    for alias in ["handbook/login", "handbook/a/b"]:
        assert take(stranger, alias) == TAKEN
    assert take(server, "handbook/login") == TAKEN, "an admin acts for the first workspace"
    assert server.visit("handbook/login").headers["Location"] == TARGET + "/login"
    assert take(owner, "handbook/help") == MADE
    for alias in ["handbook-", "handbook_", "handbook2/login", "hand", "ours/handbook"]:
        assert take(stranger, alias) == MADE, alias


@pytest.mark.shards
def test_a_nested_alias_keeps_its_stem_for_its_workspace(owner, stranger):
    owner.create(custom_alias="handbook/login")
    assert take(stranger, "handbook") == TAKEN
    assert take(stranger, "handbook/x") == TAKEN
    assert take(owner, "handbook") == MADE


@pytest.mark.shards
def test_generated_deleted_and_erased_links_keep_their_stems(server, owner, stranger):
    generated = owner.create()["short_code"]
    assert take(stranger, generated + "/login") == TAKEN
    assert take(owner, generated + "/help") == MADE
    for alias in ["handbook", "menu/lunch"]:
        owner.create(custom_alias=alias)
        assert owner.api("DELETE", "urls/" + quote(alias, safe="")).status == 204
    assert take(stranger, "handbook/login") == TAKEN
    assert take(stranger, "menu") == TAKEN
    assert take(owner, "handbook/help") == MADE
    assert server.api("DELETE", "workspaces/owner").status == 204
    assert take(stranger, "handbook/login") == TAKEN
    assert take(stranger, "menu") == TAKEN


@pytest.mark.shards
def test_no_code_is_generated_that_is_another_workspaces_stem(linnet):
    server = linnet.serve(LINNET_CODES_LENGTH="3", LINNET_LINKS_CASE_INSENSITIVE="true")
    server.made("workspaces", name="stranger")
    # One code in 47, so 1,000 new ones would meet about 21.
    stems = {f"{number:03}" for number in range(1000)}
    assert not any(import_codes(server, [stem + "/login" for stem in stems], "workspace=stranger"))
    made = server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 1000}).json["items"]
    assert not stems & {link["short_code"] for link in made}


@pytest.mark.embedded
@pytest.mark.parametrize("held, wanted", [("handbook", "handbook/login"), ("handbook/login", "handbook")])
def test_every_way_to_make_a_link_keeps_to_stems(owner, stranger, held, wanted):
    owner.create(custom_alias=held)
    asked = stranger.api("GET", "aliases/" + quote(wanted, safe="")).json
    assert (asked["available"], asked["error"]) == (False, "ALIAS_TAKEN")
    assert owner.api("GET", "aliases/" + quote(wanted, safe="")).json["available"]

    items = [{"long_url": THEIRS, "custom_alias": alias} for alias in [wanted, "bulk", "bulk/more"]]
    made = stranger.api("POST", "urls/bulk", {"items": items}).json["items"]
    assert [item.get("error") for item in made] == ["ALIAS_TAKEN", None, None]

    body = {"longUrl": THEIRS, "customSlug": wanted}
    by_shlink = stranger.using("").api("POST", "/rest/v3/short-urls", body, {"X-Api-Key": stranger.key})
    assert by_shlink.json.get("type") == "https://shlink.io/api/error/non-unique-slug"

    query = {"signature": stranger.key, "action": "shorturl", "format": "json", "url": THEIRS + "new"}
    by_yourls = stranger.request("GET", "/yourls-api.php?" + urlencode(query | {"keyword": wanted}))
    assert by_yourls.json.get("code") == "error:keyword"

    for query in ["dry_run=true", "", "on_conflict=update"]:
        assert import_codes(stranger, [wanted, "imported"], query) == ["ALIAS_TAKEN", None], query
    assert sorted(stranger.codes()) == ["bulk", "bulk/more", "imported"]


@pytest.mark.shards
def test_a_code_with_punctuation_that_visits_drop_has_the_same_stem(server, owner, stranger):
    owner.create(custom_alias="handbook")
    codes = ["handbook.", "handbook+", "handbook).", "handbook…", "handbook/", "handbook./login"]
    for query in ["workspace=stranger&dry_run=true", "workspace=stranger"]:
        assert import_codes(server, codes, query) == ["ALIAS_TAKEN"] * len(codes), query
    assert server.visit("handbook.").headers["Location"] == TARGET
    assert import_codes(server, ["handbook!"], "workspace=owner") == [None]

    assert import_codes(server, ["menu.", "handbook.pdf"], "workspace=stranger") == [None, None]
    assert take(owner, "menu") == TAKEN
    assert take(stranger, "menu") == MADE


def test_an_anonymous_caller_gets_no_slash_and_is_a_stranger_to_every_link(server):
    anyone = server.using("")
    assert take(anyone, "our-outing") == MADE
    assert take(anyone, "our-outing/map") == (400, "INVALID_ALIAS")
    assert take(anyone, "unused/map") == (400, "INVALID_ALIAS")
    server.create(custom_alias="handbook/login")
    assert take(anyone, "handbook") == TAKEN
    assert import_codes(server, ["menu."]) == [None]
    assert take(anyone, "menu") == TAKEN


@pytest.mark.shards
def test_a_call_that_makes_no_link_claims_no_stem(server, owner, stranger):
    assert stranger.api("GET", "aliases/asked%2Fx").json["available"]
    assert import_codes(stranger, ["rehearsed/x"], "dry_run=true") == [None]
    server.made("rules", pattern="stranger.example")
    assert take(stranger, "blocked/x") == (403, "URL_BLOCKED")
    for alias in ["asked", "rehearsed", "blocked"]:
        assert take(owner, alias, long_url=TARGET) == MADE, alias


@pytest.mark.shards
def test_of_racing_creates_one_workspace_wins(linnet, store_kind, server, owner, stranger):
    other_node = server if store_kind == "sqlite" else linnet.node()
    rival = other_node.using(stranger.key)
    with ThreadPoolExecutor(4) as pool:
        for stem in [f"race-{number}" for number in range(20)]:
            aliases = [stem + "/a", stem + "/b", stem + "/c", stem]
            outcomes = list(pool.map(take, [owner, rival] * 2, aliases))
            assert outcomes in ([MADE, TAKEN] * 2, [TAKEN, MADE] * 2)


@pytest.mark.shards
def test_stems_match_in_any_case_where_codes_do(linnet):
    server = linnet.serve(LINNET_LINKS_CASE_INSENSITIVE="true")
    owner, stranger = server.new_team("owner"), server.new_team("stranger")
    for alias in ["Handbook", "CAFÉ/menu"]:
        owner.create(custom_alias=alias)
    for alias in ["hANDBOOK/login", "café", owner.create()["short_code"].upper() + "/login"]:
        assert take(stranger, alias) == TAKEN, alias


@pytest.mark.embedded
def test_stems_differ_by_case_where_codes_do_but_not_by_how_an_accent_is_spelt(owner, stranger):
    owner.create(custom_alias="café")
    assert take(stranger, "Café/menu") == MADE
    assert take(stranger, "cafe\N{COMBINING ACUTE ACCENT}/menu") == TAKEN


@pytest.mark.embedded
def test_a_custom_domain_has_no_stems(server, owner, stranger):
    host = server.made("domains?workspace=stranger", host="go.stranger.example")["host"]
    owner.create(custom_alias="handbook")
    assert take(stranger, "handbook/login", domain=host) == MADE
    assert take(stranger, "menu/lunch", domain=host) == MADE
    assert take(owner, "menu") == MADE

    for code in ["handbook%2Flogin", "menu%2Flunch"]:
        stranger.api("DELETE", f"urls/{code}?domain={host}")
    assert stranger.api("DELETE", "domains/" + host).status == 204
    server.made("domains?workspace=owner", host=host)
    assert take(owner, "handbook", domain=host) == MADE


@pytest.mark.embedded
@pytest.mark.parametrize("way", ["backup", "move"])
def test_stems_go_along_with_their_links(shared_postgres, database, linnet, server, owner, stranger, way):
    for alias in ["handbook", "menu/lunch"]:
        owner.create(custom_alias=alias)
    generated = owner.create()["short_code"]
    server.stop()
    if way == "backup":
        output_of(linnet, "backup", linnet.home / "backup")
        output_of(linnet, "restore", linnet.home / "backup", "--data", linnet.home / "new")
    else:
        url = shared_postgres.url(database)
        output_of(linnet, "move", "--to", url)
        linnet.environment["LINNET_STORE_URL"] = url

    server = linnet.serve("--data", linnet.home / "new")
    for alias in ["handbook/login", "menu", generated + "/login"]:
        assert take(server.using(stranger.key), alias) == TAKEN, alias
        assert take(server.using(owner.key), alias) == MADE, alias
    assert server.every_item("reports") == []


def give_to_newest_workspace(stores, codes):
    """Of those that have links."""
    newest = max(map(int, stores.values("links", "workspace_id")))
    listed = ", ".join(f"'{code}'" for code in codes)
    stores.change(f"UPDATE links SET workspace_id = {newest} WHERE code IN ({listed})")


@pytest.mark.shards
def test_stored_links_under_anothers_stem_keep_working_and_go_to_the_queue(linnet, server, owner, stranger):
    owner.create(custom_alias="handbook", forward_path=True)
    owner.create(custom_alias="menu/lunch")
    generated = owner.create()["short_code"]
    server.create(custom_alias="sale")
    innocent = {
        "handbook/help": owner,
        "kiosk": stranger,
        "kiosk/cart": stranger,
        "our-outing": server.using(""),
    }
    for alias, caller in innocent.items():
        caller.create(custom_alias=alias)
    intruders = ["handbook/login", "handbook.", "menu/dinner", generated + "/login"]
    assert not any(import_codes(server, intruders, "workspace=owner"))
    server.create(THEIRS, custom_alias="sale/anonymous")
    server.stop()
    stores = Stores(linnet)
    stores.change("UPDATE links SET creator_id = 0 WHERE code = 'sale/anonymous'")
    give_to_newest_workspace(stores, intruders)
    intruders.append("sale/anonymous")

    # The second time, as after a survey that was cut short.
    for _ in range(2):
        stores.forget_stems()
        server = linnet.serve()
        queue = server.every_item("reports")
        assert sorted(report["short_code"] for report in queue) == sorted(intruders)
        assert {report["source"] for report in queue} == {"server"}
        for code in intruders:
            assert server.visit(code).headers["Location"] == THEIRS, code
        for alias in ["handbook/more", "menu/more", generated + "/more"]:
            assert take(server.using(stranger.key), alias) == TAKEN, alias
        assert take(server.using(owner.key), "kiosk/more") == TAKEN
        server.stop()

    server = linnet.serve()
    for report in queue:
        assert server.api("PATCH", f"reports/{report['id']}", {"resolution": "dismissed"}).status == 200
    server.stop()
    assert linnet.serve().every_item("reports") == []


@pytest.mark.shards
def test_a_stored_stem_stays_with_the_workspace_that_had_it_first(linnet, server, owner, stranger):
    owner.create(custom_alias="menu/lunch")
    stranger.create()
    owner.create(THEIRS, custom_alias="menu", forward_path=True)
    server.stop()
    give_to_newest_workspace(Stores(linnet), ["menu"])
    Stores(linnet).forget_stems()

    server = linnet.serve()
    (report,) = server.every_item("reports")
    assert report["short_code"] == "menu"
    assert "menu/lunch" in report["reason"]
    assert take(server.using(stranger.key), "menu/more") == TAKEN
    assert take(server.using(owner.key), "menu/more") == MADE
