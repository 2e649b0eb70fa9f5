import pytest

from harness import TARGET, eventually


def outcome(caller, url, **fields):
    link = caller.api("POST", "urls", {"long_url": url} | fields).json
    return link.get("error") or link["status"]


def test_rules_apply_to_new_links_and_old_and_the_longest_wins(server):
    old = server.create(rules=[{"if": {"countries": ["JP"]}, "long_url": "https://a.bad.example/"}])[
        "short_code"
    ]
    assert server.visit(old).status == 302
    rule = server.made("rules", pattern="*.Bad.example")
    server.made("rules", pattern="good.bad.example", list="allow")
    server.made("rules", pattern="https://forms.example/d/evil")
    for url, expected in {
        "http://BAD.example.:8080/x": "URL_BLOCKED",
        "https://notbad.example/": "active",
        "https://x.good.bad.example/": "active",
        "https://forms.example/d/fine": "active",
        "https://forms.example/x/..//d/%2565vil?a": "URL_BLOCKED",
    }.items():
        assert outcome(server, url) == expected, url
    assert server.visit(old).status == 403 and server.api("GET", "urls/" + old).json["status"] == "banned"
    assert server.visit(old + "+").status == 403
    forms = {"long_url": "https://forms.example/"}
    for fields in forms, {"split": [forms, forms]}, {"rules": [forms | {"if": {"languages": ["de"]}}]}:
        open_ended = server.create(forward_path=True, **fields)["short_code"]
        assert [server.visit(f"{open_ended}/d/{page}").status for page in ("fine", "evil")] == [302, 403]
    assert server.api("DELETE", f"rules/{rule['id']}").status == 204 and server.visit(old).status == 302
    assert server.api("POST", "rules", {"pattern": "not a host"}).error == (400, "INVALID_REQUEST")


@pytest.mark.embedded
def test_list_files_are_read_as_people_keep_them_and_again_when_they_change(linnet):
    blocked, reserved = linnet.home / "hosts", linnet.home / "reserved"
    blocked.write_text(
        "# A list\r\n127.0.0.1 localhost\r\n0.0.0.0\ta.example b.example # ads\r\n"
        "http://c.example/x,y\r\nno|pe\r\n",
        "utf-16",
    )
    reserved.write_text("Acme\n")
    server = linnet.serve(
        LINNET_SAFETY_BLOCK_FILES=blocked, LINNET_LINKS_RESERVED_FILE=reserved, LINNET_AUTH_ANONYMOUS="true"
    )
    urls = ["https://a.example/", "https://b.example/", "https://c.example/x,y", "https://c.example/x"]
    assert [outcome(server, url) for url in urls] == ["URL_BLOCKED"] * 3 + [
        "active"
    ] and "line 5" in server.log()
    code = server.create()["short_code"]
    blocked.write_text("example.com")
    eventually(lambda: server.visit(code).status == 403)

    editor, anyone = server.new_key("editor"), server.using("")
    for caller, alias, expected in [
        (editor, "ACME/x", "RESERVED_ALIAS"),
        (server, "acme", "active"),
        (anyone, "Duo-Lingo", "RESERVED_ALIAS"),
        (editor, "duolingo", "active"),
    ]:
        assert outcome(caller, urls[0], custom_alias=alias) == expected
    assert (
        "Cannot read"
        in linnet.run(
            "serve",
            "--data",
            linnet.home / "b",
            "--listen",
            "127.0.0.1:0",
            LINNET_SAFETY_ALLOW_FILES="absent",
        ).stderr
    )


def test_a_doubtful_link_from_an_untrusted_caller_waits_for_a_moderator(server):
    team = server.new_team("team")
    server.made("rules", pattern="t.co", list="allow")
    banned = team.create("https://phish.example/a")
    assert server.api("POST", "bans", {"short_url": banned["short_url"]}).json == {"banned": 1}
    team.api(
        "PATCH", "urls/" + banned["short_code"], {"long_url": "https://münchen.example/", "status": "banned"}
    )
    doubtful = ["https://bit.ly/x", "https://аррӏе.com/", "https://pаypal.com/", "https://phish.example/b"]
    assert {outcome(team, url) for url in doubtful} == {"quarantined"}
    assert {outcome(server, url) for url in doubtful} == {"active"}
    assert {
        outcome(team, url) for url in ["https://t.co/x", "https://münchen.example/", "https://пример.рф/"]
    } == {"active"}

    code = team.create()["short_code"]
    assert team.api("PATCH", "urls/" + code, {"long_url": doubtful[0]}).json["status"] == "quarantined"
    assert team.api("PATCH", "urls/" + code, {"status": "active"}).status == 403
    warning = server.visit(code)
    assert (
        warning.status == 200
        and "Location" not in warning.headers
        and b"/app/report?short_url=" in warning.body
    )
    queue = server.every_item("reports")
    assert len(queue) == 5 and (queue[0]["short_code"], queue[0]["source"]) == (code, "server")
    assert (
        server.api("PATCH", f"reports/{queue[0]['id']}", {"resolution": "released"}).json["status"]
        == "active"
    )
    assert server.visit(code).status == 302 and len(server.every_item("reports")) == 4

    server.api("PATCH", f"urls/{banned['short_code']}?workspace=team", {"status": "active"})
    assert outcome(team, doubtful[-1]) == "active"


def test_anyone_can_report_a_link_and_an_admin_bans_it(linnet, server):
    link, anyone = server.new_team("team").create(custom_alias="café"), server.using("")
    markup = '"><script>alert(1)</script>'
    assert b"<script>" not in server.request("GET", "/app/report?short_url=%22%3E%3Cscript%3E").body
    unknown = server.submit("app/report", short_url=server.url + "/absent", reason=markup)
    assert unknown.status == 404 and b"<script>" not in unknown.body and b"alert(1)" in unknown.body
    assert (
        server.submit("app/report", short_url=link["short_url"] + "?utm_source=x", reason=markup).status
        == 200
    )
    reports = [{"short_url": link["short_url"], "reason": f"Phishing {number}"} for number in range(21)]
    statuses = [anyone.api("POST", "reports", one, {"X-Forwarded-For": "18.9.0.1"}).status for one in reports]
    assert statuses == [204] * 20 + [429] and server.visit("caf%C3%A9").status == 302

    queue = server.every_item("reports")
    assert len(queue) == 10 and queue[-1]["reason"] == markup and queue[0]["workspace"] == "team"
    assert link["short_url"] in linnet.run("report", "list", "--server", server.url).stdout
    assert (
        linnet.run("report", "resolve", str(queue[0]["id"]), "banned", "--server", server.url).returncode == 0
    )
    assert server.visit("caf%C3%A9").status == 403 and not server.every_item("reports")
    assert {one["resolution"] for one in server.every_item("reports?status=all")} == {"banned"}


def test_the_same_report_is_stored_once_while_it_is_open(server):
    def reasons():
        return sorted(report["reason"] for report in server.every_item("reports"))

    short_url = server.create()["short_url"]
    for reason in ["Spam", "Spam", "Phishing", "Spam"]:
        assert server.submit("app/report", short_url=short_url, reason=reason).status == 200
    assert reasons() == ["Phishing", "Spam"]
    server.submit("app/report", short_url=server.create()["short_url"], reason="Spam")
    assert reasons() == ["Phishing", "Spam", "Spam"]

    for report in server.every_item("reports"):
        server.api("PATCH", f"reports/{report['id']}", {"resolution": "dismissed"})
    server.submit("app/report", short_url=short_url, reason="Spam")
    assert reasons() == ["Spam"]


@pytest.mark.embedded
def test_a_short_url_on_a_host_that_is_not_ours_is_neither_banned_nor_reported(server):
    server.made("domains", host="go.acme.example")
    server.new_team("squatter").made("domains", host="unproven.example")
    server.create(custom_alias="sale")
    server.create(custom_alias="sale", domain="go.acme.example")
    for url in ["go.acme.exmaple/sale", "https://bit.ly/sale", "https://unproven.example/sale"]:
        assert server.api("POST", "bans", {"short_url": url}).status == 404, url
        report = {"short_url": url, "reason": "Phishing"}
        assert server.using("").api("POST", "reports", report).error == (404, "NOT_FOUND")
        assert server.submit("app/report", **report).status == 404
    assert server.codes("status=banned") == []
    assert server.every_item("reports?status=all") == []


@pytest.mark.embedded
def test_a_short_url_is_banned_and_reported_on_the_domain_that_serves_its_host(linnet):
    server = linnet.serve("--base-url", "https://sho.rt")
    server.made("domains", host="acme.example")
    called = {"Host": "internal.example:8080"}
    domains = {
        "https://sho.rt": "sho.rt",
        "http://WWW.sho.rt.": "sho.rt",
        "http://internal.example:8080": "sho.rt",
        "acme.example": "acme.example",
        "https://www.acme.example": "acme.example",
    }
    for number, (origin, domain) in enumerate(domains.items()):
        code = f"sale-{number}"
        for host in ["sho.rt", "acme.example"]:
            server.create(custom_alias=code, domain=host)
        named = {"short_url": f"{origin}/{code}"}
        assert server.api("POST", "reports", named | {"reason": "Spam"}, called).status == 204
        assert [one["short_url"] for one in server.every_item("reports")] == [f"https://{domain}/{code}"]
        assert server.api("POST", "bans", named, called).status == 200
        banned = [
            host for host in ["sho.rt", "acme.example"] if server.visit(code, {"Host": host}).status == 403
        ]
        assert banned == [domain]


def test_one_call_bans_a_users_links_or_a_hosts_for_good(linnet, server):
    user = server.made("users", email="a@example.com", password="long enough", role="owner")
    session = server.sign_in("a@example.com", "long enough")
    theirs = [caller.create()["short_code"] for caller in (session, session.new_key("editor"))]
    innocent = server.create()["short_code"]
    assert (
        '"banned":2'
        in linnet.run("ban", "--creator", str(user["id"]), "--json", "--server", server.url).stdout
    )
    assert [server.visit(code).status for code in [*theirs, innocent]] == [403, 403, 302]

    made = server.api("POST", "urls/bulk", {"items": [{"long_url": "https://www.bad.example/"}] * 450}).json[
        "items"
    ]
    rule = server.api("POST", "bans", {"host": "bad.example", "reason": "Malware"}).json["rule"]
    assert server.visit(made[-1]["short_code"]).status == 403
    eventually(lambda: len(server.every_item("urls?status=banned")) == 452)
    server.api("DELETE", f"rules/{rule}")
    assert (
        server.visit(made[0]["short_code"]).status == 403
        and server.visit(innocent).headers["Location"] == TARGET
    )
    log = server.every_item("audit")
    assert (
        sum(entry["after"] == {"status": "banned"} and entry["actor"]["kind"] == "admin_key" for entry in log)
        == 452
    )
    assert any(entry["action"] == "rule.created" and entry["after"]["reason"] == "Malware" for entry in log)


@pytest.mark.embedded
def test_a_hosts_ban_reaches_every_node(linnet, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    api, node = linnet.node("--role", "api"), linnet.node("--role", "redirect")
    code = api.create()["short_code"]
    assert node.visit(code).status == 302 and api.api("POST", "bans", {"host": "example.com"}).status == 200
    eventually(lambda: node.visit(code).status == 403)
