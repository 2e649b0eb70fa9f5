import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import TARGET


def at_once(count, call):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(call, range(count)))


def test_all_three_routes_create(server):
    native = server.create()
    assert re.fullmatch("[0-9a-zA-Z]{7}", native["short_code"])
    assert native["short_url"] == f"{server.url}/{native['short_code']}"

    body = {"long_url": TARGET, "idempotency_key": "k"}
    first, second = (server.api("POST", "/v1/links", body) for _ in range(2))
    assert (first.status, first.json["code"]) == (201, first.json["short_code"])
    assert second.json == first.json

    first, second = (server.api("POST", "/shorten", {"url": TARGET + "/2"}) for _ in range(2))
    assert (first.status, second.status, second.json) == (201, 200, first.json)


def test_options_come_back_as_given_and_null_clears_them(server):
    metadata = '{"id":12345678901234567890123,"price":1.10,"é":["\\u0000"]}'
    fields = {
        "long_url": TARGET,
        "custom_alias": "docs/é",
        "title": "<b>'Hi'</b>",
        "tags": [" a ", "b", "a"],
        "expires_at": "2099-01-01T05:45:00+05:45",
        "redirect_type": 308,
    }
    assert (
        server.api("POST", "urls", f'{json.dumps(fields)[:-1]},"metadata":{metadata}}}'.encode()).status
        == 201
    )

    reply = server.api("GET", "urls/docs%2F%C3%A9")
    assert metadata.encode() in reply.body
    assert (
        reply.json.items()
        >= {
            "title": "<b>'Hi'</b>",
            "expires_at": "2099-01-01T00:00:00Z",
            "short_url": server.url + "/docs/%C3%A9",
            "redirect_type": 308,
        }.items()
    )
    assert server.api("PATCH", "urls/docs%2F%C3%A9", {"title": "New"}).json["tags"] == ["a", "b"]

    cleared = dict.fromkeys(["title", "tags", "metadata", "expires_at", "redirect_type"])
    edited = server.api("PATCH", "urls/docs%2F%C3%A9", cleared).json
    assert edited.items() >= (cleared | {"tags": [], "redirect_type": 302, "long_url": TARGET}).items()


def test_bad_input_is_named_and_creates_nothing(server):
    for fields, error, cause in [
        ({"alias": "x"}, (400, "INVALID_REQUEST"), "custom_alias"),
        ({"long_url": None}, (400, "INVALID_REQUEST"), "long_url"),
        ({"long_url": 7}, (400, "INVALID_REQUEST"), "string"),
        ({"long_url": "example.com"}, (400, "INVALID_URL"), "scheme"),
        ({"long_url": server.url + "/abc"}, (400, "INVALID_URL"), "loop"),
        ({"custom_alias": "a b"}, (400, "INVALID_ALIAS"), "U+0020"),
        ({"custom_alias": "healthz"}, (403, "RESERVED_ALIAS"), "healthz"),
        ({"domain": "other.example"}, (400, "INVALID_REQUEST"), "other.example"),
        ({"tags": "a"}, (400, "INVALID_REQUEST"), "array"),
        ({"title": "a\x1bb"}, (400, "INVALID_REQUEST"), "control"),
        ({"redirect_type": 303}, (400, "INVALID_REQUEST"), "308"),
        ({"expires_at": "2099-01-01"}, (400, "INVALID_REQUEST"), "RFC 3339"),
        ({"expires_at": "2001-01-01T00:00:00Z"}, (400, "INVALID_REQUEST"), "past"),
        ({"metadata": {"a": "x" * 8192}}, (413, "TOO_LARGE"), "8192"),
        ({"title": "x" * 2**20}, (413, "TOO_LARGE"), "1048576"),
    ]:
        reply = server.api("POST", "urls", {"long_url": TARGET} | fields)
        assert reply.error == error and cause in reply.json["message"], reply.body
    for body in [b"", b"[]", b"{", b"\xff\xfe{\0}\0", b'{"metadata":' + b"[" * 100_000]:
        assert server.api("POST", "urls", body).error == (400, "INVALID_REQUEST")
    for query in ["limit=0", "limit=1001", "cursor=x", "status=fine", "tags=a", "q=a&q=b", "q=%ff"]:
        assert server.api("GET", "urls?" + query).error == (400, "INVALID_REQUEST")
    for path in ["urls/%ff", "urls?workspace=other", "urls/x?domain=other.example", "nothing"]:
        assert server.api("GET", path).error == (404, "NOT_FOUND")
    assert server.api("PUT", "urls/x").headers["Allow"] == "GET, HEAD, PATCH, DELETE"
    assert server.codes() == []


def test_an_edit_has_the_checks_of_a_create(linnet):
    server = linnet.serve("--base-url", "https://sho.rt")
    link = server.create(custom_alias="self")
    assert server.api("PATCH", "urls/self", {"long_url": link["short_url"]}).error == (400, "INVALID_URL")
    for change in [{"long_url": None}, {"status": "expired"}, {"custom_alias": "other"}, {"titel": "x"}]:
        assert server.api("PATCH", "urls/self", change).error == (400, "INVALID_REQUEST")
    assert server.api("GET", "urls/self?domain=SHO.RT&workspace=default").json == link


def test_a_deleted_link_keeps_its_code_and_can_be_restored(server):
    server.create(custom_alias="x1", title="Kept")
    assert server.api("DELETE", "urls/x1").status == 204
    for method, body in [("GET", None), ("PATCH", {"title": "x"}), ("DELETE", None)]:
        assert server.api(method, "urls/x1", body).error == (410, "GONE")
    assert server.api("POST", "urls", {"long_url": TARGET, "custom_alias": "x1"}).error == (
        409,
        "ALIAS_TAKEN",
    )
    assert (server.codes(), server.codes("status=deleted")) == ([], ["x1"])
    assert server.api("POST", "urls/x1/restore").json["title"] == "Kept"
    assert server.visit("x1").status == 302


def test_bulk_calls_answer_each_item_in_order(server):
    items = [
        {"long_url": TARGET, "custom_alias": "one"},
        {"long_url": "nope"},
        7,
        {"long_url": TARGET, "custom_alias": "one"},
        {"long_url": TARGET, "reuse_existing": True},
    ]
    made = server.api("POST", "urls/bulk", {"items": items}).json["items"]
    assert [item.get("error") or item["short_code"] for item in made] == [
        "one",
        "INVALID_URL",
        "INVALID_REQUEST",
        "ALIAS_TAKEN",
        "one",
    ]
    found = server.api("POST", "lookup", {"codes": ["none", "one", ""]}).json["items"]
    assert [item.get("error") or item["short_code"] for item in found] == ["NOT_FOUND", "one", "NOT_FOUND"]
    assert server.api("POST", "urls/bulk", {"items": [{}] * 1001}).error == (413, "TOO_LARGE")


def test_lists_page_and_search(server):
    items = [
        {"long_url": f"{TARGET}/{i}", "title": "x" * 1000, "tags": [f"tag {i % 2}"]} for i in range(1000)
    ]
    newest_first = [
        link["short_code"] for link in server.api("POST", "urls/bulk", {"items": items}).json["items"]
    ][::-1]
    first = server.api("GET", "urls?limit=600").json
    rest = server.api("GET", "urls?limit=400&cursor=" + first["next_cursor"]).json
    assert [link["short_code"] for link in first["items"] + rest["items"]] == newest_first
    assert rest["next_cursor"] is None
    assert server.codes("q=PAGE/99&tag=tag+0") == newest_first[1:10:2]


def test_reuse_finds_a_link_among_more_than_one_slice_of_the_index(server):
    for page in range(6):
        items = [{"long_url": f"{TARGET}/{page}/{i}"} for i in range(1000)]
        last = server.api("POST", "urls/bulk", {"items": items}).json["items"][-1]
    reply = server.api("POST", "urls", {"long_url": last["long_url"], "reuse_existing": True})
    assert (reply.status, reply.json) == (200, last)


def test_a_hundred_creates_at_once_make_a_hundred_links(server):
    links = at_once(100, lambda i: server.create(f"{TARGET}/{i}"))
    assert [server.visit(link["short_code"]).headers["Location"] for link in links] == [
        f"{TARGET}/{i}" for i in range(100)
    ]


def test_a_raced_alias_has_one_winner(server):
    replies = at_once(
        100, lambda i: server.api("POST", "urls", {"long_url": f"{TARGET}/{i}", "custom_alias": "raced"})
    )
    statuses = [reply.status for reply in replies]
    assert sorted(statuses) == [201] + [409] * 99
    assert server.visit("raced").headers["Location"] == f"{TARGET}/{statuses.index(201)}"


def test_an_idempotency_key_holds_through_races_edits_and_restarts(linnet, server):
    key = {"Idempotency-Key": "order-7"}
    assert server.api("POST", "urls", {"long_url": "refused"}, key).status == 400
    replies = at_once(30, lambda _: server.api("POST", "urls", {"long_url": TARGET, "title": "t"}, key))
    assert {(reply.status, reply.body) for reply in replies} == {(201, replies[0].body)}
    code = replies[0].json["short_code"]
    server.api("PATCH", "urls/" + code, {"title": "changed"})
    assert server.stop() == 0

    server = linnet.serve("--base-url", server.url)
    repeat = server.api("POST", "urls", {"title": "t", "long_url": TARGET}, key)
    assert (repeat.body, repeat.headers["Idempotent-Replayed"]) == (replies[0].body, "true")
    assert server.api("POST", "urls", {"long_url": TARGET}, key).error == (422, "IDEMPOTENCY_MISMATCH")
    assert server.codes() == [code]


def test_repeating_a_bulk_call_creates_only_what_is_missing(server):
    def call(*targets):
        return server.api(
            "POST", "urls/bulk", {"items": [{"long_url": url} for url in targets]}, {"Idempotency-Key": "k"}
        )

    first, second = call(TARGET, "typo").json["items"], call(TARGET, TARGET).json["items"]
    assert (second[0], second[1]["long_url"]) == (first[0], TARGET)
    assert call(TARGET + "/other", TARGET, TARGET).error == (422, "IDEMPOTENCY_MISMATCH")
    assert len(server.codes()) == 2


@pytest.mark.parametrize(
    "setting, shape",
    [
        ("codes.alphabet=base58", "[1-9A-HJ-NP-Za-km-z]{7}"),
        ("codes.length=4", r"\w{4}"),
        ("codes.generator=snowflake", r"\w{10,11}"),
        ("links.case_insensitive=true", "[0-9a-z]{7}"),
    ],
)
def test_a_code_format_is_used_and_then_fixed(linnet, setting, shape):
    server = linnet.serve("--set", setting)
    for code in [server.create()["short_code"] for _ in range(30)]:
        assert re.fullmatch(shape, code) and server.visit(code).status == 302
    assert server.stop() == 0
    refused = linnet.run("serve", "--listen", "127.0.0.1:0")
    assert refused.returncode == 1 and setting.replace("=", " to ") in refused.stderr


def test_reuse_compares_only_the_options_that_are_given(server):
    first = server.create(redirect_type=301, expires_at="2099-01-01T00:00:00Z")
    assert server.api("POST", "/shorten", {"url": TARGET}).json == first
    for option in [{"redirect_type": 302}, {"expires_at": "2098-01-01T00:00:00Z"}, {"custom_alias": "mine"}]:
        assert server.api("POST", "/shorten", {"url": TARGET} | option).status == 201


def test_a_body_of_too_many_small_values_is_refused(server):
    reply = server.api("POST", "lookup", b'{"codes":[' + b"0," * 1_100_000 + b"0]}")
    assert reply.error == (413, "TOO_LARGE") and "values" in reply.json["message"]
