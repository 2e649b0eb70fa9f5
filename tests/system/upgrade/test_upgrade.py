"""What was stored with `--earlier` opens, whole, with the binary under test. See scripts/upgrade-check."""

import base64
import hashlib
import hmac
import json
import re
import time
from urllib.parse import quote

import pytest

from feature_skips import require, require_none
from harness import PATIENCE, ROOT, TARGET, eventually
from people import join, try_sign_in
from records.features import SIGNS, features_of, output_of
from records.filler import (
    CLICKS_IN_OUTBOX,
    FORGETFUL,
    FUTURE,
    GUARDED,
    HOST,
    NOT_YET_MAILED,
    PASSWORD,
    Records,
    call,
    visitor,
)
from records.snapshot import losses, snapshot
from totp import STEP, code_at
from vendors import Vendors
from webhook_receiver import WebhookReceiver

MAY_BE_EMPTY = {
    "certificates": "Its rows need an ACME authority. The tests of certificates restore and move them.",
    "click_receipts": "Its rows matter for only 30 seconds after a form has spent a click.",
    "live_batches": "It is unlogged, and has only the last few seconds' clicks.",
    "nodes": "It has rows only for nodes that run, or have only just been killed.",
    "touched": "It has rows only while a reshard runs.",
    "unread_batches": "It has rows only after a batch of clicks was damaged.",
    "shards": "It has rows only with shards, and then no link is found without them.",
}


@pytest.fixture
def records(earlier, services, store_kind, smtp):
    if store_kind != "sqlite":
        require(earlier, store_kind)
    receiver = services.enter_context(WebhookReceiver(503, "127.0.0.1"))
    return Records(earlier, services.start(Vendors), receiver, smtp)


def fill(records):
    """Gives what users saw before the kill."""
    server = records.fill()
    before = snapshot(records, server)
    records.kill_at_work(server)
    return before


def check_nothing_is_left_out(records):
    empty = records.stores.empty_tables() - MAY_BE_EMPTY.keys()
    assert not empty, "Fill these tables in records/filler.py, or give a reason in MAY_BE_EMPTY."
    if records.features == SIGNS.keys():
        headers = "".join(file.read_text() for file in ROOT.glob("src/accounts/model/*records.hpp"))
        kinds = set(re.findall(r'kind = "(\w+)"', headers))
        assert records.stores.values("account_records", "kind") == kinds
        assert records.stores.values("links", "state") == set("012345")


def check_opens_whole(records, linnet, before):
    records.receiver.status = 200
    server = linnet.serve(**records.settings)
    assert server.key == records.tokens["admin"]
    lost = list(losses(before, snapshot(records, server)))
    assert not lost, "\n".join(lost)
    check_accounts_work(records, server)
    if "second factors" in records.features:
        check_second_factors_work(records, server)
    if "mail" in records.features:
        check_mailed_links_work(records, server)
    check_links_work(server, before)
    check_stems_are_kept(records, server)
    if "extra aliases" in records.features:
        check_names_are_kept(records, server)
    check_a_visitor_is_known_again(server)
    if "import" in records.features:
        check_imports_go_on(records, server)
    if "moderation" in records.features:
        check_bans_hold(records, server)
    check_work_is_finished(records, server)


def check_accounts_work(records, server):
    nobody = server.using("")
    assert nobody.sign_in("ada@example.com", PASSWORD).create()
    joined = call(nobody, "POST", "join", {"token": records.invitation, "password": PASSWORD})
    assert joined["workspace"] == "team"
    assert server.made("keys", name="new")["id"] > records.leaver


def check_second_factors_work(records, server):
    def status_with(code):
        return try_sign_in(server, GUARDED, PASSWORD, code=code).status

    assert try_sign_in(server, GUARDED, PASSWORD).error == (401, "SECOND_FACTOR_REQUIRED")
    spent, unspent = records.totp.recovery_codes[:2]
    assert status_with(spent) == 401
    assert status_with(unspent) == 201
    assert status_with(code_at(records.totp.secret, time.time() + STEP)) == 201
    assert records.passkey.try_sign_in(server).status == 201


def check_mailed_links_work(records, server):
    nobody = server.using("")
    # If the kill cut an attempt short, the next is a minute later.
    queued = records.smtp.next_to(NOT_YET_MAILED, 60 + PATIENCE)
    for token in [records.mailed_invitation, queued.token]:
        assert join(nobody, token, password=PASSWORD).json["email_verified"]
    call(nobody, "POST", "password-resets/confirm", {"token": records.mailed_reset, "password": "remembered"})
    assert try_sign_in(server, FORGETFUL, "remembered").status == 201


def check_links_work(server, before):
    assert [server.submit("locked", password=one).status == 303 for one in ("wrong", PASSWORD)] == [
        False,
        True,
    ]
    assert [server.visit("limited", visitor(1)).status for _ in range(3)] == [302, 302, 403]
    call(server, "PATCH", "urls/archived", {"expires_at": FUTURE})
    assert server.visit("archived", {"Accept-Language": "es"}).headers["Location"] == TARGET + "/es"
    call(server, "POST", "urls/deleted/restore")
    assert server.visit("deleted").headers["Location"] == "https://links.example/deleted"
    reused = call(server, "POST", "/shorten", {"url": TARGET + "/reused"})
    assert reused["short_code"] == before["/shorten again as admin"]["short_code"]

    for alias in ["plain", "erased-user", "erased-team"]:
        assert server.api("POST", "urls", {"long_url": TARGET, "custom_alias": alias}).status == 409
    lists = [links for path, links in before.items() if path.startswith("urls?workspace=")]
    assert not new_codes(server) & {link["short_code"] for links in lists for link in links}


def check_stems_are_kept(records, server):
    team = server.using(records.tokens["team"])
    for alias, owner, stranger in [("handbook", team, server), ("forwarding/login", server, team)]:
        body = {"long_url": TARGET, "custom_alias": alias}
        assert stranger.api("POST", "urls", body).status == 409, alias
        assert owner.api("GET", "aliases/" + quote(alias, safe="")).json["available"], alias


def check_names_are_kept(records, server):
    team = server.using(records.tokens["team"])
    assert server.visit("also").headers["X-Shortener-Code"] == "named.pdf"
    assert server.visit("was").status == 410
    assert server.visit("sold-out").headers["Location"] == TARGET + "/over"
    assert team.link("moved-too")["short_code"] == "moved"
    assert call(team, "GET", "me")["default_domain"] == HOST
    for caller, external_id in [(server, "sku-1"), (team, "sku-2")]:
        repeated = caller.api("POST", "urls", {"long_url": TARGET, "external_id": external_id})
        assert repeated.error == (409, "EXTERNAL_ID_TAKEN")


def check_a_visitor_is_known_again(server):
    server.visit("restored", visitor(1))
    eventually(lambda: server.clicks("restored") == 2)
    days = {click["time"][:10] for click in server.every_item("urls/restored/clicks")}
    assert call(server, "GET", "urls/restored/stats")["unique_visitors"] == len(days)


def new_codes(server):
    made = call(server, "POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 100})["items"]
    codes = {link["short_code"] for link in made}
    assert len(codes) == 100
    return codes


def check_imports_go_on(records, server):
    def figures():
        stats = call(server, "GET", f"urls/logged/stats?from={records.day(600)}&interval=month")
        return server.clicks("logged"), stats["clicks"]

    total, logged = figures()
    call(server, "POST", "import?on_conflict=update", records.yourls_dump(more=1))
    assert figures() == (total + 1, logged + 1)
    assert call(server, "POST", "import", f"url\n{TARGET}/codeless\n".encode())["unchanged"] == 1


def check_bans_hold(records, server):
    team = server.using(records.tokens["team"])
    assert team.api("POST", "urls", {"long_url": "https://malware.example/"}).error == (403, "URL_BLOCKED")
    assert team.create("https://phishing.example/other")["status"] == "quarantined"


def check_work_is_finished(records, server):
    busy, receiver = server.using(records.tokens["busy"]), records.receiver
    eventually(lambda: busy.clicks("in-outbox") == CLICKS_IN_OUTBOX)
    clicks = busy.every_item("urls/in-outbox/clicks")
    assert sorted((one["source"], one["country"], one["system"]) for one in clicks) == [
        (str(n), "NZ", "iOS") for n in range(CLICKS_IN_OUTBOX)
    ]
    eventually(lambda: busy.link("unscanned")["status"] == "active")

    def delivered():
        """A delivery may come twice."""
        return {headers["webhook-id"]: body for headers, body in receiver.answered(200)}

    def codes(event_type):
        events = map(json.loads, delivered().values())
        return [event["data"]["link"]["short_code"] for event in events if event["type"] == event_type]

    eventually(lambda: len(delivered()) >= 3)
    # The idle webhook goes on from its mark, and so hears nothing of the link that was restored before it.
    assert (codes("link.created"), codes("link.restored")) == (["in-outbox", "unscanned"], ["deleted"])
    headers, body = next(post for post in receiver.answered(200) if b"in-outbox" in post[1])
    first_headers, first_body = receiver.answered(503)[0]
    assert (headers["webhook-id"], body) == (first_headers["webhook-id"], first_body)
    key = base64.b64decode(records.webhook_secret.removeprefix("whsec_"))
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.digest(key, signed, hashlib.sha256)
    assert headers["webhook-signature"] == "v1," + base64.b64encode(digest).decode()


@pytest.mark.shards
def test_every_kind_of_record_opens_whole(linnet, records):
    before = fill(records)
    check_nothing_is_left_out(records)
    check_opens_whole(records, linnet, before)


@pytest.mark.embedded
def test_an_earlier_backup_restores_whole(linnet, earlier, records):
    require(earlier, "backup")
    before, file = fill(records), linnet.home / "backup"
    output_of(earlier, "backup", file)
    linnet.data.rename(linnet.home / "lost")
    output_of(linnet, "restore", file)
    check_opens_whole(records, linnet, before)


@pytest.mark.embedded
def test_every_kind_of_record_moves_to_postgres_whole(linnet, records, shared_postgres, database):
    before = fill(records)
    output_of(linnet, "move", "--to", shared_postgres.url(database))
    linnet.use_postgres(shared_postgres, database)
    check_opens_whole(records, linnet, before)


@pytest.mark.parametrize(
    "setting",
    ["codes.alphabet=base58", "codes.length=3", "codes.generator=snowflake", "links.case_insensitive=true"],
)
def test_codes_of_every_format_lead_where_they_did(linnet, earlier, store_kind, setting):
    if store_kind != "sqlite":
        require(earlier, store_kind)
    server = earlier.serve("--set", setting)
    items = [{"long_url": f"{TARGET}/{n}"} for n in range(20)] + [
        {"long_url": TARGET, "custom_alias": "MiXed"}
    ]
    links = {
        one["short_code"]: one["long_url"]
        for one in call(server, "POST", "urls/bulk", {"items": items})["items"]
    }
    assert server.stop() == 0

    server = linnet.serve("--set", setting)
    assert not new_codes(server) & links.keys()
    spell = str.swapcase if "case_insensitive" in setting else str
    assert {code: server.visit(spell(code)).headers["Location"] for code in links} == links


@pytest.fixture
def without_stems(earlier, store_kind):
    require_none(earlier, "stems")
    if store_kind != "sqlite":
        require(earlier, store_kind)
    return earlier


@pytest.mark.shards
def test_links_under_anothers_stem_keep_working_and_go_to_the_queue(linnet, without_stems):
    server = without_stems.serve(LINNET_AUTH_ANONYMOUS="true")
    owner, stranger = server.new_team("owner"), server.new_team("stranger")
    for alias in ["handbook", "handbook/start", "menu/lunch"]:
        owner.create(custom_alias=alias, forward_path=True)
    server.create(custom_alias="sale")
    intruders = {
        "handbook/login": stranger,
        "menu/dinner": stranger,
        owner.create()["short_code"] + "/login": stranger,
        "handbook/anonymous": server.using(""),
        "sale/anonymous": server.using(""),
    }
    for alias, caller in intruders.items():
        caller.create(f"https://stranger.example/{alias}", custom_alias=alias)
    assert server.stop() == 0

    server = linnet.serve()
    queue = server.every_item("reports")
    assert sorted(report["short_code"] for report in queue) == sorted(intruders)
    assert {report["source"] for report in queue} == {"server"}
    for alias in intruders:
        assert server.visit(alias).headers["Location"] == f"https://stranger.example/{alias}"
    more = {"long_url": TARGET, "custom_alias": "handbook/more"}
    assert server.using(stranger.key).api("POST", "urls", more).status == 409
    assert server.using(owner.key).api("POST", "urls", more).status == 201


@pytest.mark.shards
def test_a_node_without_stems_goes_on_redirecting_but_cannot_write(linnet, without_stems, store_kind):
    if store_kind == "sqlite":
        pytest.skip("the embedded store has one node")
    old = without_stems.node()
    code = old.create()["short_code"]
    new = linnet.node()
    later = new.create()["short_code"]
    writes = [
        ("POST", "urls", {"long_url": TARGET}),
        ("POST", "urls", {"long_url": TARGET, "custom_alias": later + "/login"}),
        ("PATCH", "urls/" + code, {"title": "Edited"}),
        ("DELETE", "urls/" + code),
        ("POST", "keys", {"name": "late"}),
    ]
    assert [old.api(*write).status for write in writes] == [503] * len(writes)

    assert [old.visit(one).status for one in (code, later)] == [302, 302]
    eventually(lambda: new.clicks(code) == new.clicks(later) == 1)
    call(new, "PATCH", "urls/" + code, {"long_url": TARGET + "/edited"})
    eventually(lambda: old.visit(code).headers["Location"] == TARGET + "/edited")
    assert sorted(new.codes()) == sorted([code, later])


@pytest.mark.embedded
def test_a_binary_without_stems_does_not_open_an_upgraded_data_directory(linnet, without_stems):
    for program in [without_stems, linnet]:
        assert program.serve().stop() == 0
    refused = without_stems.run("serve", "--listen", "127.0.0.1:0")
    assert refused.returncode != 0
    assert "newer version" in refused.stderr


@pytest.mark.embedded
def test_the_shards_urls_that_were_stored_in_the_clear_are_wiped(
    linnet, without_stems, shared_postgres, new_database
):
    require(without_stems, "shards")
    shards = [new_database(), new_database()]
    linnet.use_postgres(shared_postgres, new_database(), shards)
    server = without_stems.serve()
    code = server.create()["short_code"]
    assert server.stop() == 0
    assert shards[0].encode() in linnet.stored_bytes()
    server = linnet.serve()
    assert server.visit(code).status == 302
    assert server.stop() == 0
    assert [name for name in shards if name.encode() in linnet.stored_bytes()] == []


@pytest.mark.embedded
def test_no_feature_of_the_binary_under_test_goes_unnoticed(linnet):
    assert features_of(linnet) == SIGNS.keys()


def test_an_answer_may_gain_fields_and_do_nothing_else():
    before = {"items": [{"a": 1, "b": None}]}
    assert not list(losses(before, {"items": [{"a": 1, "b": None, "c": 2}], "more": 3}))
    for items in [[], [{"a": 1}], [{"a": 2, "b": None}], [{"a": True, "b": None}], before["items"] * 2, None]:
        assert len(list(losses(before, {"items": items}))) == 1, items
