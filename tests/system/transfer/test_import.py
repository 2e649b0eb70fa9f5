"""What an import does with the links that it has read."""

import json
import signal

import pytest

from harness import TARGET, eventually

OTHER = "https://example.org/other"


def counts(reply):
    assert reply.status == 200, reply.body
    return {
        name: reply.json[name] for name in ["created", "updated", "unchanged", "failed"] if reply.json[name]
    }


def errors(reply):
    return {error["row"]: error["error"] for error in reply.json["errors"]}


def table(*rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def test_a_bad_or_conflicting_row_overwrites_nothing_and_stops_nothing(server):
    server.create(custom_alias="mine", title="Kept")
    server.new_team("other").create(custom_alias="theirs")
    server.api("DELETE", "urls/" + server.create(custom_alias="gone")["short_code"])
    codes = ["mine", "theirs", "gone", "api/x", "good", "good"]
    file = table(
        ["code", "url"], *[[code, OTHER] for code in codes], ["good", TARGET], ["js", "javascript:1"]
    )
    expected = dict.fromkeys([2, 3, 4, 8], "ALIAS_TAKEN") | {5: "RESERVED_ALIAS", 9: "INVALID_URL"}

    rehearsal = server.import_file(file, "dry_run=true")
    assert server.codes() == ["mine"]
    real = server.import_file(file)
    assert counts(real) == counts(rehearsal) == {"created": 1, "unchanged": 1, "failed": 6}
    assert errors(real) == errors(rehearsal) == expected
    assert (server.link("mine")["long_url"], server.link("good")["long_url"]) == (TARGET, OTHER)
    del expected[2]
    assert errors(server.import_file(file, "on_conflict=update")) == expected
    assert (server.visit("mine").headers["Location"], server.link("mine")["title"]) == (OTHER, "Kept")


@pytest.mark.shards
def test_the_audit_log_says_when_a_link_was_imported_whatever_its_own_date(server):
    made_before = server.create()["created_at"]
    server.import_file(f"code,url,created_at\nold,{TARGET},2019-03-04T00:00:00Z\n")
    assert server.link("old")["created_at"].startswith("2019-03-04")
    (entry,) = server.every_item("urls/old/history")
    assert entry["time"][:19] >= made_before[:19]


def test_an_update_brings_totals_over_and_keeps_the_clicks_made_here(server):
    def file(clicks):
        return table(["code", "url", "clicks", "title"], ["a1", TARGET, clicks, f"At {clicks}"])

    server.import_file(file(10))
    server.visit_many([("a1", "")] * 2)
    eventually(lambda: server.clicks("a1") == 12)
    assert counts(server.import_file(file(15))) == {"unchanged": 1} and server.clicks("a1") == 12
    assert counts(server.import_file(file(15), "on_conflict=update")) == {"updated": 1}
    assert counts(server.import_file(file(15), "on_conflict=update")) == {"unchanged": 1}
    assert (server.clicks("a1"), server.link("a1")["title"]) == (17, "At 15")
    assert server.api("POST", "urls", {"long_url": TARGET, "reuse_existing": True}).json["short_code"] == "a1"
    server.api("DELETE", "urls/a1/clicks")
    assert server.clicks("a1") == 0


def test_no_link_arrives_more_open_than_it_was(server):
    header = ["code", "url", "password", "status", "max clicks", "clicks", "expires"]
    rows = {
        "locked": ["hunter2", "active", "", "", ""],
        "off": ["", "Inactive", "", "", ""],
        "over": ["", "expired", "", "", ""],
        "spent": ["", "", 3, 3, ""],
        "past": ["", "", "", "", "2020-01-01"],
        "shelved": ["no", "Archived", 3, 2, ""],
    }
    file = table(header, *[[code, TARGET, *cells] for code, cells in rows.items()])
    assert "password" in server.import_file(file).json["notes"][0]
    server.import_file(file, "on_conflict=update")
    statuses = [server.link(code)["status"] for code in rows]
    assert statuses == ["disabled", "disabled", "disabled", "exhausted", "expired", "active"]
    assert server.link("shelved")["clicks_left"] == 1 and b"hunter2" not in server.api("GET", "export").body

    team = server.new_team("team")
    team.import_file(table(["code", "url", "password"], ["doubtful", "https://bit.ly/x", "yes"]))
    server.api("PATCH", "urls/doubtful?workspace=team", {"status": "active"})
    assert team.submit("doubtful", password="!").headers["Location"] is None


def test_rows_without_a_code_come_only_once(server):
    file = f"{TARGET}\n\n# More\n{OTHER}?a=1,2\n{TARGET}\n"
    assert counts(server.import_file(file)) == {"created": 2, "unchanged": 1}
    assert counts(server.import_file(file)) == {"unchanged": 3}
    assert counts(server.new_team("team").import_file(file)) == {"created": 2, "unchanged": 1}
    assert sorted(server.visit(code).headers["Location"] for code in server.codes()) == [
        TARGET,
        OTHER + "?a=1,2",
    ]


def test_only_an_admin_or_a_domains_owner_keeps_any_code(server):
    team = server.new_team("team")
    server.made("domains?workspace=team", host="go.example")
    file = table(
        ["short url", "target"], *[["old.example/" + code, TARGET] for code in ["v1=2", "login", "app"]]
    )
    assert errors(team.import_file(file)) == {2: "INVALID_ALIAS", 3: "RESERVED_ALIAS", 4: "RESERVED_ALIAS"}
    assert errors(server.import_file(file)) == {4: "RESERVED_ALIAS"}
    mapped = team.import_file(file, "map_domain=OLD.example=go.example").json
    assert (mapped["created"], mapped["domains"]) == (
        3,
        [{"from": "old.example", "to": "go.example", "rows": 3}],
    )
    assert server.visit("app", {"Host": "go.example"}).status == server.visit("v1=2").status == 302
    assert server.import_file(file, "map_domain=old.example=go.example").error == (400, "INVALID_REQUEST")


def test_trusted_targets_may_be_anything_but_dangerous_or_a_cycle(server):
    kept = [
        "http://wiki/",
        "http://10.0.0.1/",
        "ftp://example.com/f",
        server.url + "/k0",
        server.url + "/later",
    ]
    refused = ["javascript:alert(1)", "file:///etc/passwd", server.url + "/r2", server.url + "/r3/."]
    rows = [[f"k{i}", url] for i, url in enumerate(kept)] + [[f"r{i}", url] for i, url in enumerate(refused)]
    file = table(["code", "url"], *rows)
    assert counts(server.import_file(file)) == {"failed": 9}
    assert server.new_key("owner").import_file(file, "trust_targets=true").error == (403, "FORBIDDEN")
    assert counts(server.import_file(file, "trust_targets=true")) == {"created": 5, "failed": 4}
    assert [server.visit(f"k{i}").headers["Location"] for i in range(5)] == kept
    loops = table(["code", "url"], ["later", server.url + "/k4"], ["k0", server.url + "/k3"])
    assert counts(server.import_file(loops, "trust_targets=true&on_conflict=update")) == {"failed": 2}
    assert counts(server.import_file(f"{TARGET}?{'x' * 16000}")) == {"created": 1}


def test_an_untrusted_workspace_has_a_quota_and_the_block_list_holds_for_all(linnet):
    server = linnet.serve("--set", "limits.imports_per_day=3", "--set", "limits.user_per_day=1")
    team, file = server.new_team("team"), "\n".join(f"{TARGET}/{number}" for number in range(5))
    team.import_file(file, "dry_run=true")
    assert errors(team.import_file(file)) == {4: "RATE_LIMITED", 5: "RATE_LIMITED"}
    team.create()
    server.made("rules", pattern="example.org")
    assert errors(server.import_file(OTHER, "trust_targets=true")) == {1: "URL_BLOCKED"}


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_import_is_finished_by_running_it_again(linnet, how):
    server, total = linnet.serve(), 4000
    file = table(["code", "url"], *[[f"c{n}" if n % 2 else "", f"{TARGET}/{n}"] for n in range(total)])
    path = "imports/" + server.start_import(file)["id"]
    eventually(lambda: server.api("GET", path).json["created"] > 0)
    assert server.stop(how) == (0 if how == signal.SIGTERM else -how)
    assert not list(linnet.data.glob("import-*"))

    server = linnet.serve()
    path = "imports/" + server.start_import(file)["id"]
    eventually(lambda: server.api("GET", path).json["state"] == "done", 120)
    report = server.api("GET", path).json
    assert report["unchanged"] > 0 and report["created"] + report["unchanged"] == total
    assert server.api("GET", "export").body.count(b"\n") == total + 1


def dump(total, *agents, pruned=0):
    log = [
        f"({n + 1},'2024-03-0{n + 1} 10:00:00','docs','https://t.example/x','{agent}','192.0.2.{n}','NZ')"
        for n, agent in enumerate(agents)
    ][pruned:]
    link = f"('docs','{TARGET}',NULL,'2024-01-01 00:00:00','192.0.2.1',{total})"
    return f"INSERT INTO `my_log` VALUES {','.join(log)};\nINSERT INTO `my_url` VALUES {link};"


def test_a_click_log_becomes_history_and_is_never_counted_twice(linnet):
    server = linnet.serve("--set", "retention.day_days=36500")
    person, bot = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0", "Googlebot/2.1"

    def seen():
        stats = server.api("GET", "urls/docs/stats?from=2024-03-01&to=2024-03-04").json
        return server.clicks("docs"), [day["clicks"] for day in stats["series"]], stats

    for _ in range(2):
        server.import_file(dump(10, person, bot, person))
        assert seen()[:2] == (10, [1, 0, 1, 0])
    assert [seen()[2][name][0]["value"] for name in ["countries", "referrers", "browsers"]] == [
        "NZ",
        "t.example",
        "Firefox",
    ]
    server.import_file(dump(11, person, bot, person, person))
    assert seen()[:2] == (10, [1, 0, 1, 0])
    server.import_file(dump(11, person, bot, person, person), "on_conflict=update")
    assert seen()[:2] == (11, [1, 0, 1, 1])
    server.import_file(f"code,url,hits\ndocs,{TARGET},12", "on_conflict=update")
    assert seen()[:2] == (12, [1, 0, 1, 1]) and b"192.0.2." not in linnet.stored_bytes()
    server.import_file(dump(13, person, bot, person, person, person, pruned=3), "on_conflict=update")
    assert seen()[:2] == (13, [1, 0, 1, 1])


@pytest.mark.parametrize("query", ["on_conflict=update", "dry_run=true"])
def test_of_two_rows_with_one_code_the_first_counts_however_far_apart(server, query):
    between = [[f"code-{n}", TARGET] for n in range(1500)]
    reply = server.import_file(table(["code", "url"], ["twice", TARGET], *between, ["twice", OTHER]), query)
    assert counts(reply) == {"created": 1501, "failed": 1} and errors(reply) == {1503: "ALIAS_TAKEN"}


def test_an_update_spends_no_click_of_a_limit_that_the_file_lacks(server):
    server.create(custom_alias="limited", max_clicks=100)
    server.import_file(f"code,url,clicks\nlimited,{TARGET},7", "on_conflict=update")
    assert (server.clicks("limited"), server.visit("limited").status) == (7, 302)


@pytest.mark.embedded
def test_what_could_be_misread_is_refused(server):
    for file, query, cause in [
        (f"url,Clicks (7 days),Clicks (total)\n{TARGET},1,2", "", "Both"),
        (f"url,expires,expiry date\n{TARGET},,2030-01-01", "", "Both"),
        (f"Wohin,Kennung\n{TARGET},a", "", "No column"),
        (f"code,url,password\na,{TARGET},\nb,{TARGET[:-2]}", "", "cut off"),
        (f"url,expires\n{TARGET},203001311200", "", "203001311200"),
        (f"url,expires\n{TARGET},5 12 30", "", "day or its month"),
        (f"url,expires\n{TARGET},13/01/2030", "date_order=mdy", "13/01/2030"),
        ("example.com/a,k1", 'columns={"long_url":1,"short_code":2}', "no scheme"),
        ('{"a":' * 200_000, "", "too deeply"),
        ("[" + "{" * 2_000_000, "", "not end"),
        *[
            (f"url\n{target}", "trust_targets=true", "not allowed")
            for target in ["view-source:file:///a", "jar:file:a", "ms-msdt:a", "intranet:8080/a"]
        ],
    ]:
        assert cause in server.import_file(file, query).body.decode(), file[:60]
    assert server.codes() == ["a"]


@pytest.mark.embedded
def test_what_only_looks_like_a_link_or_a_code_is_passed_over(server):
    def preview(file):
        links = server.import_file(file, "dry_run=true").json["preview"]
        return [(len(link["short_code"]), link["long_url"], link["status"]) for link in links]

    wrapped = {"url": OTHER, "links": [{"code": "a", "url": TARGET, "status": "active", "banned": True}]}
    assert preview(json.dumps(wrapped)) == [(1, TARGET, "disabled")]
    assert preview(f"url,source,medium\n{TARGET},newsletter,mail") == [(7, TARGET, "active")]
    assert preview(f"url,password\n{TARGET},\n{TARGET},x") == [(7, TARGET, "active"), (7, TARGET, "disabled")]


@pytest.mark.embedded
def test_the_command_reports_rows_and_says_how_to_name_columns(linnet, server, tmp_path):
    def run(*flags, **more):
        return linnet.run("import", *flags, "--server", server.url, **more)

    file = tmp_path / "links.csv"
    file.write_text(f"Seite;Kürzel\n{TARGET};eins\nnowhere;zwei\n")
    unmapped = run(file)
    assert unmapped.returncode == 1 and "--column" in unmapped.stderr and "Seite, Kürzel" in unmapped.stderr
    columns = ["--column", "long_url=seite", "--column", "short_code=2"]
    assert "eins" in run(file, *columns, "--dry-run").stdout and server.codes() == []
    done = run(file, *columns)
    assert (done.returncode, server.codes()) == (1, ["eins"])
    assert "Row 3: The URL has no scheme" in done.stderr and "1 created" in done.stdout
    piped = run("-", "--json", stdin=OTHER)
    assert (piped.returncode, json.loads(piped.stdout)["created"]) == (0, 1)
    assert [
        run(tmp_path / "none").returncode,
        run(tmp_path).returncode,
        run(file, "--column", "x").returncode,
    ] == [1, 1, 2]


@pytest.mark.embedded
def test_pasted_files_and_a_spreadsheets_counts_are_read(server):
    def clicks(file):
        report = server.import_file(file, "dry_run=true").json
        return [link["clicks"] for link in report["preview"]], report["failed"]

    rows = [[f"{TARGET}/{n}", count, "Active."] for n, count in enumerate(["4.120E+02", "４１２", "4.1E+02"])]
    assert clicks(table(["```csv"], ["url", "clicks", "status"], *rows, ["```"])) == ([412, 412], 1)
    link = {"url": TARGET, "hits": 5.0, "expiry_time": 0.0}
    assert clicks(f"// Mine\n```json\n{json.dumps([link], indent=1)}\n```") == ([5], 0)
