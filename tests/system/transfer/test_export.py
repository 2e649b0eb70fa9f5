import csv
import io
import json

import pytest

from harness import TARGET, eventually

AWKWARD = [
    "=1+1",
    "+1",
    "-1",
    "@a",
    "'=1",
    "''@a",
    "'plain",
    " =1 ",
    'a "b", c; d',
    '="1"',
    "#1",
    "null",
    "日本 🎉",
]


def furnish(server):
    for text in AWKWARD:
        server.create(title=text, tags=[text, "all"])
    server.create(tags=["a,b"], custom_alias="-dash")
    server.create(tags=['["a"]'], custom_alias="007", domain="go.example", max_clicks=2, forward_path=True)
    rules = [{"if": {"countries": ["NZ"], "until": "2090-01-01T00:00:00Z"}, "long_url": TARGET + "/nz"}]
    split = [{"long_url": TARGET + "/a", "weight": 3}]
    times = {"starts_at": "2080-01-01T00:00:00.5Z", "expires_at": "2090-01-01T00:00:00Z"}
    server.create(
        rules=rules, split=split, metadata={"n": 1.50, "url": {"a": []}}, redirect_type=308, **times
    )
    for status in ["disabled", "quarantined", "banned"]:
        server.api("PATCH", "urls/" + server.create()["short_code"], {"status": status})
    server.import_file(f"short url,url,clicks,expires\nold.example/100%25+,{TARGET},9,2020-01-01")
    server.visit("007", {"Host": "go.example", "User-Agent": "Mozilla/5.0"})
    server.visit("-dash", {"User-Agent": "Googlebot/2.1"})
    eventually(
        lambda: server.link("-dash")["bot_clicks"] == server.link("007", "domain=go.example")["clicks"] == 1
    )


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_export_imports_to_the_same_export(linnet, kind):
    def start(node):
        node.made("domains", host="go.example")
        return node

    base = ["--base-url", "https://s.example"]
    first = start(linnet.serve(*base))
    furnish(first)
    file = first.api("GET", "export?format=" + kind).body
    total = len(first.codes())
    assert first.import_file(file, "on_conflict=update").json["unchanged"] == total

    second = start(linnet.node(*base, LINNET_STORE_URL="", LINNET_STORE_SHARD_URLS=""))
    report = second.import_file(file).json
    assert (report["errors"], report["created"]) == ([], total)
    assert second.api("GET", "export?format=" + kind).body == file


@pytest.mark.embedded
def test_no_cell_is_a_formula(server):
    server.made("domains", host="go.example")
    furnish(server)
    rows = list(csv.reader(io.StringIO(server.api("GET", "export").body.decode("utf-8-sig"))))
    assert len(rows) > len(AWKWARD) and not [
        cell for row in rows for cell in row if cell.lstrip()[:1] in set("=+-@")
    ]


@pytest.mark.shards
def test_an_export_follows_the_filters_through_every_page(linnet, server):
    items = [{"long_url": f"{TARGET}/{number}", "tags": ["many"]} for number in range(550)]
    for _ in range(2):
        server.api("POST", "urls/bulk", {"items": items})
    locked = server.create(title="Needle", password="open sesame")

    def exported(*flags):
        lines = linnet.run("export", "--format", "jsonl", "--server", server.url, *flags).stdout.splitlines()
        return [json.loads(line)["short_code"] for line in lines]

    assert (
        exported("--tag", "many") == [link["short_code"] for link in server.every_item("urls?tag=many")][::-1]
    )
    assert exported("-q", "needle") == [locked["short_code"]] and exported("--status", "expired") == []
    assert b"argon" not in server.api("GET", "export?q=needle").body
    assert linnet.run("export", "--status", "odd", "--server", server.url).returncode == 1
