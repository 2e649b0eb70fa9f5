import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import TARGET

pytestmark = pytest.mark.shards
TAKEN = (409, "EXTERNAL_ID_TAKEN")


def try_create(caller, external_id, headers=None, **fields):
    return caller.api("POST", "urls", {"long_url": TARGET, "external_id": external_id} | fields, headers)


def test_it_is_unique_in_a_workspace_and_matches_exactly(shared, team):
    code, other = team.create(external_id="Sku-1")["short_code"], team.create()["short_code"]
    assert try_create(team, "Sku-1").error == TAKEN
    assert try_create(team, "Sku-1", domain=shared.new_domain(team)).error == TAKEN
    assert try_create(team, "Sku-1", reuse_existing=True).error == TAKEN
    assert team.api("PATCH", "urls/" + other, {"external_id": "Sku-1"}).error == TAKEN
    assert try_create(team, "sku-1").status == 201
    assert try_create(shared.new_team(), "Sku-1").status == 201
    assert team.edit(code, external_id="Sku-1", title="New")["title"] == "New"
    assert team.codes("external_id=Sku-1") == [code]
    assert team.codes("external_id=Sku") == []
    assert json.loads(team.api("GET", "export?format=jsonl&external_id=Sku-1").body)["short_code"] == code


def test_changing_or_clearing_it_frees_it_at_once(team):
    code = team.create(external_id="first")["short_code"]
    team.edit(code, external_id="second")
    assert try_create(team, "first").status == 201
    assert team.edit(code, external_id=None)["external_id"] is None
    assert team.codes("external_id=second") == []
    assert try_create(team, "second").status == 201


def test_a_deleted_link_keeps_it(team):
    code = team.create(external_id="kept")["short_code"]
    team.api("DELETE", "urls/" + code)
    refused = try_create(team, "kept")
    assert refused.error == TAKEN
    assert "restore" in refused.json["message"].lower()
    assert team.codes("external_id=kept&status=deleted") == [code]


def test_a_refused_create_takes_neither_its_id_nor_its_alias(team):
    team.create(custom_alias="held", external_id="held")
    assert try_create(team, "free", custom_alias="held").error == (409, "ALIAS_TAKEN")
    assert try_create(team, "held", custom_alias="unheld").error == TAKEN
    assert try_create(team, "free", custom_alias="unheld").status == 201


def test_a_raced_id_has_one_winner(shared, team, store_kind):
    nodes = [team, team if store_kind == "sqlite" else shared.second_node.using(team.key)]
    codes = [team.create()["short_code"] for _ in range(6)]

    def take(number, wanted):
        if number < len(codes):
            return nodes[number % 2].api("PATCH", "urls/" + codes[number], {"external_id": wanted})
        return try_create(nodes[number % 2], wanted)

    with ThreadPoolExecutor(12) as pool:
        for wanted in ["one", "two", "three"]:
            replies = list(pool.map(take, range(12), [wanted] * 12))
            (winner,) = [reply.json for reply in replies if reply.status != 409]
            assert [one for one in team.every_item("urls") if one["external_id"] == wanted] == [winner]


def test_repeats_under_an_idempotency_key_get_the_one_link(team):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: try_create(team, "once", {"Idempotency-Key": "k"}), range(8)))
    assert {reply.status for reply in replies} == {201}
    assert {reply.json["short_code"] for reply in replies} == set(team.codes())
    assert len(team.codes()) == 1
    assert try_create(team, "once", {"Idempotency-Key": "another"}).error == TAKEN


def test_a_bulk_call_and_an_import_give_it_to_the_first_that_has_it(team):
    items = [{"long_url": TARGET, "external_id": one} for one in ["a", "b", "a"]]
    made = team.api("POST", "urls/bulk", {"items": items}).json["items"]
    assert [item.get("error") for item in made] == [None, None, "EXTERNAL_ID_TAKEN"]
    report = team.import_file(
        f"code,url,external_id\nrow-c,{TARGET},c\nrow-b,{TARGET},b\nrow-d,{TARGET},c\n"
    ).json
    assert [(one["row"], one["error"]) for one in report["errors"]] == [(3, TAKEN[1]), (4, TAKEN[1])]


def import_rows(team, rows, query=""):
    report = team.import_file("url,external_id,aliases\n" + rows, query).json
    return [report[name] for name in ["created", "updated", "unchanged"]], [
        one["error"] for one in report["errors"]
    ]


def test_rows_with_no_code_are_told_apart_by_their_ids_and_aliases(team):
    first, second = f"{team.workspace}-one", f"{team.workspace}-two"
    rows = f"{TARGET},A1,\n{TARGET},A2,\n{TARGET},A2,\n{TARGET},,{first}\n{TARGET},,{second}\n"
    assert import_rows(team, rows, "dry_run=true") == ([4, 0, 1], [])
    assert import_rows(team, rows) == ([4, 0, 1], [])
    assert import_rows(team, rows) == ([0, 0, 5], [])
    codes = team.codes("external_id=A1") + team.codes("external_id=A2")
    assert len({*codes, team.link(first)["short_code"], team.link(second)["short_code"]}) == 4


def test_a_row_with_no_code_means_the_link_that_has_its_id(shared, team):
    host = shared.new_domain(team)
    code = team.create(external_id="A1", domain=host)["short_code"]
    moved = f"{TARGET}/moved,A1,\n"
    assert import_rows(team, f"{TARGET},A1,\n") == ([0, 0, 1], [])
    assert import_rows(team, moved) == ([0, 0, 0], [TAKEN[1]])
    assert import_rows(team, moved + f"{TARGET}/late,A1,\n", "on_conflict=update") == ([0, 1, 0], [TAKEN[1]])
    assert team.link(code, "domain=" + host)["long_url"] == TARGET + "/moved"
    assert team.api("DELETE", f"urls/{code}?domain={host}").status == 204
    assert import_rows(team, f"{TARGET},A1,\n", "on_conflict=update") == ([0, 0, 0], [TAKEN[1]])


@pytest.mark.embedded
def test_a_blank_one_is_refused_as_a_filter(shared, team):
    team.create()
    for path in ["urls", "export"]:
        assert team.api("GET", path + "?external_id=").error == (400, "INVALID_REQUEST")
    for command in [["links", "list"], ["export"]]:
        done = shared.run(team, *command, "--external-id", "")
        assert (done.returncode, done.stdout) == (2, "")
        assert "--external-id" in done.stderr


@pytest.mark.embedded
def test_it_is_one_line_of_up_to_255_characters(team):
    assert try_create(team, "é" * 255).status == 201
    for wrong in ["é" * 256, "two\nlines", 7]:
        refused = try_create(team, wrong)
        assert refused.error == (400, "INVALID_REQUEST")
        assert "external_id" in refused.json["message"]


@pytest.mark.embedded
def test_a_creator_who_reuses_a_link_is_not_shown_it(team):
    creator = team.new_key("creator", team.workspace)
    code = creator.create()["short_code"]
    team.edit(code, external_id="confidential")
    reused = creator.api("POST", "urls", {"long_url": TARGET, "reuse_existing": True}).json
    assert reused["short_code"] == code
    assert reused["external_id"] is None
