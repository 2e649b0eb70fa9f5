from datetime import datetime, timedelta, timezone

from harness import TARGET, eventually


def test_each_type_has_its_status_and_caching(server):
    for status, caching in [
        (301, "public, max-age=300"),
        (302, "private, no-store"),
        (307, "private, no-store"),
        (308, "public, max-age=300"),
    ]:
        code = server.create(redirect_type=status)["short_code"]
        for method in ["GET", "GET", "HEAD"]:
            reply = server.visit(code + "?ignored=1", method=method)
            assert (reply.status, reply.headers["Cache-Control"]) == (status, caching)
            assert (reply.headers["Location"], reply.headers["X-Shortener-Code"]) == (TARGET, code)
    assert server.visit(code, method="POST").status == 405


def test_a_change_shows_in_the_very_next_visit(server):
    assert server.visit("link").status == 404
    server.create(custom_alias="link")
    for i in range(50):
        server.api("PATCH", "urls/link", {"long_url": f"{TARGET}/{i}"})
        assert server.visit("link").headers["Location"] == f"{TARGET}/{i}"
    for status, code, word in [
        ("disabled", 403, b"disabled"),
        ("banned", 403, b"banned"),
        ("quarantined", 200, b"quarantine"),
    ]:
        assert server.api("PATCH", "urls/link", {"status": status}).json["status"] == status
        reply = server.visit("link")
        assert (reply.status, reply.headers["Location"], reply.headers["Cache-Control"]) == (
            code,
            None,
            "private, no-store",
        )
        assert word in reply.body
    server.api("DELETE", "urls/link")
    assert server.visit("link").status == 410


def test_a_cached_link_stops_at_its_expiry(server):
    soon = datetime.now(timezone.utc) + timedelta(seconds=3)
    server.create(custom_alias="brief", redirect_type=301, expires_at=soon.isoformat())
    assert int(server.visit("brief").headers["Cache-Control"].split("=")[1]) < 3
    eventually(lambda: datetime.now(timezone.utc) >= soon)
    reply = server.visit("brief")
    assert reply.status == 403 and b"expired" in reply.body
    assert server.codes("status=expired") == ["brief"]


def test_errors_are_pages_unless_json_is_preferred(server):
    for accept, kind in [
        ("*/*", "text/html"),
        ("text/html,application/json;q=0.9", "text/html"),
        ("application/json, */*", "application/json"),
        ("application/json;q=0", "text/html"),
    ]:
        reply = server.visit("absent", {"Accept": accept})
        assert (reply.status, reply.headers.get_content_type(), reply.headers["Cache-Control"]) == (
            404,
            kind,
            "private, no-store",
        )
    assert server.visit("absent", {"Accept": "application/json"}).error == (404, "NOT_FOUND")


def test_a_target_is_only_text_on_the_warning_page(server):
    server.create("https://example.com/<script>{{title}}", custom_alias="odd")
    server.api("PATCH", "urls/odd", {"status": "quarantined"})
    assert b"https://example.com/&lt;script&gt;{{title}}" in server.visit("odd").body


def test_spellings_that_reach_a_link(server):
    server.create(custom_alias="Café/menu")
    for path in [
        "Caf%C3%A9/menu",
        "Caf%c3%a9%2Fmenu",
        "Cafe%CC%81/menu",
        "Caf%C3%A9/menu/",
        "Caf%C3%A9/menu).",
    ]:
        assert server.visit(path).headers["X-Shortener-Code"] == "Caf%C3%A9/menu"
    for path in ["caf%C3%A9/menu", "Caf%C3%A9", "%00", "%ff", "x" * 5000, "/"]:
        assert server.visit(path).status == 404


def test_letter_case_can_be_ignored(linnet):
    server = linnet.serve("--set", "links.case_insensitive=true")
    code = server.create()["short_code"]
    assert server.create(custom_alias="ÜberSale")["short_code"] == "ÜberSale"
    for _ in range(2):
        assert server.visit(code.upper()).headers["X-Shortener-Code"] == code
        assert server.visit("%C3%BCbersALE").headers["X-Shortener-Code"] == "%C3%9CberSale"
    assert server.api("POST", "urls", {"long_url": TARGET, "custom_alias": "übersale"}).status == 409


def test_only_a_persons_get_is_a_click(linnet, server):
    server.create(custom_alias="shared")
    server.visit("shared", {"User-Agent": "Twitterbot/1.0"})
    for _ in range(3):
        server.visit("shared", {"User-Agent": "Mozilla/5.0 Firefox/130.0"}, "HEAD")
    server.visit("shared", {"Sec-Purpose": "prefetch;prerender"})
    server.visit("shared", {"User-Agent": "Mozilla/5.0 Firefox/130.0"})
    eventually(lambda: server.api("GET", "urls/shared").json["clicks"] > 0)
    assert server.stop() == 0
    link = linnet.serve().api("GET", "urls/shared").json
    assert (link["clicks"], link["bot_clicks"]) == (1, 1)


def test_a_base_url_may_have_a_path_and_may_change(linnet, server):
    server.create(custom_alias="kept")
    assert server.stop() == 0
    server = linnet.serve("--base-url", "https://example.org/s")
    assert server.api("GET", "/s/api/v1/urls/kept").json["short_url"] == "https://example.org/s/kept"
    assert [server.visit(path).status for path in ["s/kept", "kept", "s", "s/healthz", "skept"]] == [
        302,
        404,
        303,
        200,
        404,
    ]
