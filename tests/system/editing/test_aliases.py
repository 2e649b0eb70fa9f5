"""More names for one link."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

from harness import TARGET, eventually

TAKEN = (409, "ALIAS_TAKEN")


def try_create(caller, **fields):
    return caller.api("POST", "urls", {"long_url": TARGET} | fields)


@pytest.mark.shards
@pytest.mark.clickhouse
def test_an_alias_redirects_in_one_hop_and_counts_as_its_link(team):
    aliases = [f"hop-{number}" for number in range(20)]
    assert team.create(custom_alias="hop", aliases=aliases)["aliases"] == aliases
    replies = [team.visit(alias) for alias in aliases]
    assert {reply.headers["Location"] for reply in replies} == {TARGET}
    assert {reply.headers["X-Shortener-Code"] for reply in replies} == {"hop"}
    eventually(lambda: team.clicks("hop") == len(aliases))


@pytest.mark.shards
def test_an_alias_is_no_link_of_its_own(team):
    code = team.create(aliases=["no-row"], tags=["a"])["short_code"]
    assert team.codes() == [code]
    assert team.codes("status=deleted") == []
    assert team.api("GET", "urls?count=true").json["total"] == 1
    assert json.loads(team.api("GET", "export?format=jsonl").body)["aliases"] == ["no-row"]
    assert [one["action"] for one in team.every_item("audit") if one["link"]] == ["link.created"]


@pytest.mark.shards
def test_an_alias_follows_every_change_to_its_link(team):
    code = team.create(aliases=["follower"])["short_code"]
    assert team.visit("follower").status == 302
    team.edit(code, long_url=TARGET + "/new")
    assert team.visit("follower").headers["Location"] == TARGET + "/new"
    team.edit(code, status="disabled")
    assert team.visit("follower").status == 403
    team.edit(code, status="active")
    team.api("DELETE", "urls/" + code)
    assert team.visit("follower").status == 410
    team.api("POST", f"urls/{code}/restore")
    assert team.visit("follower").status == 302
    team.edit(code, expires_at="2020-01-01T00:00:00Z")
    assert team.visit("follower").status == 403


@pytest.mark.shards
def test_a_removed_alias_is_gone_and_only_its_link_can_have_it_again(team):
    code, other = team.create(aliases=["removed", "stays"])["short_code"], team.create()["short_code"]
    assert team.visit("removed").status == 302
    assert team.edit(code, aliases=["stays"])["aliases"] == ["stays"]
    assert team.visit("removed").status == 410
    assert try_create(team, custom_alias="removed").error == TAKEN
    assert team.api("PATCH", "urls/" + other, {"aliases": ["removed"]}).error == TAKEN
    team.edit(code, aliases=["removed"])
    assert team.visit("removed").status == 302
    assert team.edit(code, aliases=None)["aliases"] == []


@pytest.mark.shards
def test_a_taken_alias_fails_the_whole_call(team):
    team.create(custom_alias="held", aliases=["held-too"])
    code = team.create(title="Before")["short_code"]
    for name in ["held", "held-too"]:
        assert try_create(team, custom_alias="unmade", aliases=["unmade-too", name]).error == TAKEN
        assert team.api("PATCH", "urls/" + code, {"title": "After", "aliases": [name]}).error == TAKEN
    assert team.link(code)["title"] == "Before"
    assert team.visit("unmade").status == 404
    assert team.visit("unmade-too").status == 404
    assert try_create(team, custom_alias="unmade", aliases=["unmade-too"]).status == 201


@pytest.mark.shards
def test_a_raced_alias_has_one_winner(shared, team, store_kind):
    nodes = [team, team if store_kind == "sqlite" else shared.second_node.using(team.key)]
    links = [team.create(f"{TARGET}/{number}") for number in range(6)]

    def take(number):
        node, target = nodes[number % 2], {"long_url": f"{TARGET}/{number}"}
        if number < len(links):
            return node.api("PATCH", "urls/" + links[number]["short_code"], {"aliases": ["raced"]})
        return try_create(
            node, **target, **({"custom_alias": "raced"} if number % 3 else {"aliases": ["raced"]})
        )

    with ThreadPoolExecutor(12) as pool:
        replies = list(pool.map(take, range(12)))
    (winner,) = [reply.json for reply in replies if reply.status != 409]
    assert {node.visit("raced").headers["Location"] for node in nodes} == {winner["long_url"]}
    assert team.search("raced") == [winner["short_code"]]


@pytest.mark.shards
def test_all_names_share_one_click_limit(team):
    names = ["few", "few-a", "few-b", "few-c"]
    team.create(custom_alias="few", aliases=names[1:], max_clicks=5)
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda name: team.visit(name).status, names * 4))
    assert sorted(statuses) == [302] * 5 + [403] * 11
    assert team.link("few")["status"] == "exhausted"


@pytest.mark.embedded
def test_all_names_share_the_password_and_its_limit_on_guesses(team):
    guesser = {"X-Forwarded-For": "203.0.113.9"}
    team.create(custom_alias="locked", aliases=["locked-too"], password="sesame")
    assert team.visit("locked-too").status == 200
    assert TARGET.encode() not in team.visit("locked-too+").body
    assert team.submit("locked-too", password="sesame").headers["Location"] == TARGET
    for guess in "abcde":
        team.submit("locked", guesser, password=guess)
    assert team.submit("locked-too", guesser, password="f").status == 429


@pytest.mark.embedded
def test_an_alias_forwards_a_path_and_a_query(team):
    team.create(aliases=["onward"], forward_path=True, forward_query=True)
    assert team.visit("onward/more?a=1").headers["Location"] == TARGET + "/more?a=1"


@pytest.mark.shards
def test_every_call_that_names_a_link_takes_an_alias(shared, team):
    code = team.create(aliases=["named"])["short_code"]
    assert team.link("named")["short_code"] == code
    assert team.edit("named", title="New")["short_code"] == code
    assert team.api("POST", "lookup", {"codes": ["named"]}).json["items"][0]["short_code"] == code
    for part in ["stats", "clicks", "history", "qr"]:
        assert team.api("GET", "urls/named/" + part).status == 200, part
    team.using("").api("POST", "reports", {"short_url": "https://sho.rt/named", "reason": "Spam"})
    assert shared.admin.every_item("reports")[0]["short_code"] == code
    assert shared.new_team().api("GET", "urls/named").status == 404
    assert team.api("DELETE", "urls/named").status == 204
    assert team.visit(code).status == 410
    assert team.api("POST", "urls/named/restore").json["short_code"] == code


@pytest.mark.embedded
def test_an_alias_is_on_its_links_domain(shared, team):
    host = shared.new_domain(team)
    team.create(domain=host, aliases=["branded"])
    assert team.visit("branded", {"Host": host}).status == 302
    assert team.visit("branded").status == 404


@pytest.mark.shards
def test_an_alias_keeps_to_stems_and_has_one(shared, team):
    stranger = shared.new_team()
    team.create(custom_alias="handbook", aliases=["manual/start"])
    assert try_create(stranger, aliases=["handbook/login"]).error == TAKEN
    assert try_create(stranger, custom_alias="manual").error == TAKEN
    edited = stranger.api("PATCH", "urls/" + stranger.create()["short_code"], {"aliases": ["manual/login"]})
    assert edited.error == TAKEN
    assert try_create(team, aliases=["handbook/help", "manual"]).status == 201


@pytest.mark.embedded
def test_aliases_have_the_checks_of_a_custom_alias(shared, team):
    path = "urls/" + team.create()["short_code"]
    for aliases, error in [
        (["a b"], (400, "INVALID_ALIAS")),
        (["healthz"], (403, "RESERVED_ALIAS")),
        (["login"], (403, "RESERVED_ALIAS")),
        ("text", (400, "INVALID_REQUEST")),
        ([7], (400, "INVALID_REQUEST")),
        ([f"many-{number}" for number in range(21)], (400, "INVALID_REQUEST")),
    ]:
        assert try_create(team, aliases=aliases).error == error, aliases
        assert team.api("PATCH", path, {"aliases": aliases}).error == error, aliases
    assert try_create(team.using(""), aliases=["anonymous"]).status in (401, 403)


@pytest.mark.embedded
def test_aliases_obey_the_domains_alias_policy(shared, team):
    host, editor = shared.new_domain(team), team.new_key("editor", team.workspace)
    team.api("PATCH", "domains/" + host, {"alias_policy": "owners"})
    code = team.create(domain=host, aliases=["by-owner"])["short_code"]
    assert try_create(editor, domain=host, aliases=["by-editor"]).status == 403
    assert editor.api("PATCH", f"urls/{code}?domain={host}", {"aliases": ["by-editor"]}).status == 403
    assert editor.edit(code, "domain=" + host, title="New", aliases=["by-owner"])["title"] == "New"


@pytest.mark.embedded
def test_aliases_count_towards_the_create_limits(linnet):
    team = linnet.serve(LINNET_LIMITS_WORKSPACE_PER_DAY="3").new_team("team")
    code = team.create(aliases=["second", "third"])["short_code"]
    refused = team.api("PATCH", "urls/" + code, {"aliases": ["second", "third", "fourth"]})
    assert refused.error == (429, "RATE_LIMITED")
    assert team.edit(code, aliases=["second"])["aliases"] == ["second"]


@pytest.mark.embedded
def test_an_alias_may_look_like_a_file_or_have_emoji(team):
    for alias in ["report.pdf", "v2.1/notes.tar.gz", "a~b", "🎉", "pizza-🍕", "👩‍👩‍👧", "❤️"]:
        team.create(custom_alias=alias)
        assert team.visit(quote(alias)).status == 302, alias
    assert team.visit("report.pdf.").headers["X-Shortener-Code"] == "report.pdf"
    for alias in [".env", "end.", "a..b", "a/../b", "a./b", "a/.b", "~a", "a~"]:
        assert try_create(team, custom_alias=alias).error == (400, "INVALID_ALIAS"), alias
    for alias in ["robots.txt", "favicon.ico", "yourls-api.php"]:
        assert try_create(team, custom_alias=alias).error == (403, "RESERVED_ALIAS"), alias


@pytest.mark.embedded
def test_a_create_with_aliases_reuses_no_link(team):
    first = team.create()["short_code"]
    assert team.create(aliases=["not-reused"], reuse_existing=True)["short_code"] != first


@pytest.mark.shards
def test_a_repeated_create_with_aliases_gets_its_first_answer(team):
    call = ("POST", "urls", {"long_url": TARGET, "aliases": ["repeated"]}, {"Idempotency-Key": "k"})
    first = team.api(*call)
    assert first.status == 201
    assert team.api(*call).json == first.json


@pytest.mark.embedded
def test_a_webhook_hears_of_an_alias_as_a_change_to_its_link(team, receiver):
    team.made("webhooks", url=receiver.url)
    code = team.create(aliases=["hooked"])["short_code"]
    team.edit(code, aliases=["hooked", "hooked-too"])
    team.api("DELETE", "urls/" + code)
    eventually(lambda: len(receiver.events()) >= 3)
    assert [event["type"] for event in receiver.events()] == ["link.created", "link.updated", "link.deleted"]
    assert receiver.events()[1]["data"]["after"] == {"aliases": ["hooked", "hooked-too"]}


@pytest.mark.shards
def test_an_erased_links_aliases_are_gone_and_stay_taken(shared, team):
    team.create(aliases=["erased"])
    assert team.visit("erased").status == 302
    assert shared.admin.api("DELETE", "workspaces/" + team.workspace).status == 204
    assert shared.admin.visit("erased").status == 410
    assert try_create(shared.admin, custom_alias="erased").error == TAKEN


@pytest.mark.shards
def test_only_who_may_restore_a_deleted_alias_is_told_so(shared, team):
    team.create(custom_alias="flyer")
    assert "restorable" not in try_create(team, custom_alias="flyer").json
    team.api("DELETE", "urls/flyer")
    refused = try_create(team, custom_alias="flyer")
    assert refused.error == TAKEN
    assert refused.json["restorable"] is True
    assert "restore" in refused.json["message"].lower()
    assert team.api("GET", "aliases/flyer").json["restorable"] is True
    for caller in [team.new_key("creator", team.workspace), shared.new_team(), team.using("")]:
        refused = try_create(caller, custom_alias="flyer")
        assert refused.error == TAKEN
        assert b"restor" not in refused.body.lower()
        assert b"restor" not in caller.api("GET", "aliases/flyer").body.lower()
