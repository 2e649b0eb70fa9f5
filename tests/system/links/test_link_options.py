import html
import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import NO_ARCHIVING, TARGET, eventually

BROWSER = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}
IPHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148 Safari/604.1"
FUTURE, PAST = "2099-01-01T00:00:00Z", "2001-01-01T00:00:00Z"


def location(server, path, headers=None):
    return server.visit(path, headers).headers["Location"]


def shows_nothing(reply):
    return "Location" not in reply.headers and b"example.com" not in reply.body


def test_a_link_is_unknown_until_it_starts(server):
    assert server.create(custom_alias="soon", starts_at=FUTURE)["status"] == "scheduled"
    assert server.visit("soon").body == server.visit("soon+").body == server.visit("absent").body
    assert server.visit("soon").status == 404 and server.codes("status=scheduled") == ["soon"]
    assert server.api("PATCH", "urls/soon", {"starts_at": None}).json["status"] == "active"
    assert server.visit("soon").status == 302


def test_max_clicks_is_exact_under_concurrency_and_across_a_crash(linnet, server):
    server.create(custom_alias="few", max_clicks=25, redirect_type=301)
    assert [server.visit("few", BROWSER).headers["Cache-Control"] for _ in range(5)] == [
        "private, no-store"
    ] * 5
    server.stop(signal.SIGKILL)
    server = linnet.serve()
    with ThreadPoolExecutor(16) as pool:
        assert Counter(pool.map(lambda _: server.visit("few", BROWSER).status, range(100))) == {
            301: 20,
            403: 80,
        }
    assert b"used up" in server.visit("few").body and server.codes("status=exhausted") == ["few"]
    assert server.api("PATCH", "urls/few", {"max_clicks": 26}).json["clicks_left"] == 1
    assert [server.visit("few", BROWSER).status for _ in range(2)] == [301, 403]


def test_a_preview_neither_spends_a_click_nor_learns_the_target(server):
    server.create(custom_alias="once", max_clicks=1)
    for path, headers, method in [
        ("once", {"User-Agent": "Slackbot-LinkExpanding 1.0"}, "GET"),
        ("once", {"User-Agent": "Viber"}, "GET"),
        ("once", BROWSER | {"Sec-Purpose": "prefetch"}, "GET"),
        ("once", BROWSER, "HEAD"),
        ("once+", BROWSER, "GET"),
    ]:
        reply = server.visit(path, headers, method)
        assert reply.status == 200 and shows_nothing(reply), (path, headers)
    assert b"<button>" in server.visit("once", {"User-Agent": "Twitterbot/1.0"}).body
    pressed = server.submit("once", BROWSER)
    assert (pressed.status, pressed.headers["Location"]) == (303, TARGET)
    assert server.submit("once").status == server.visit("once", BROWSER).status == 403


def test_a_password_hides_the_target_and_wrong_guesses_are_throttled(linnet, server):
    link = server.create(custom_alias="secret", password="open sésame", redirect_type=308, forward_query=True)
    assert (
        link["has_password"]
        and "password" not in link
        and "open sésame".encode() not in linnet.stored_bytes()
    )
    form = server.visit("secret", {"Referer": 'https://t.co/"><b>'})
    assert form.status == 200 and shows_nothing(form) and b"<b>" not in form.body
    assert shows_nothing(server.visit("secret+")) and shows_nothing(
        server.visit("secret?password=open+s%C3%A9same")
    )
    opened = server.submit("secret?a=1", password="open sésame", referrer="https://t.co/x")
    assert (opened.status, opened.headers["Location"], opened.headers["Cache-Control"]) == (
        303,
        TARGET + "?a=1",
        "private, no-store",
    )

    guesser = {"X-Forwarded-For": "203.0.113.9"}
    replies = [server.submit("secret", guesser, password=guess) for guess in [*"abcde", "open sésame"]]
    assert [reply.status for reply in replies] == [403] * 5 + [429] and all(map(shows_nothing, replies))
    assert (
        replies[-1].headers["Retry-After"] and server.submit("secret", password="open sésame").status == 303
    )
    server.await_clicks(2)
    assert {"value": "t.co", "clicks": 1} in server.api("GET", "urls/secret/stats").json["referrers"]

    server.api("PATCH", "urls/secret", {"status": "quarantined"})
    assert shows_nothing(server.visit("secret")) and shows_nothing(
        server.submit("secret", password="open sésame")
    )
    server.api("PATCH", "urls/secret", {"status": "active", "password": None})
    assert server.visit("secret").status == 308


def test_a_guarded_link_is_never_given_out_as_a_reuse(server):
    codes = {
        server.create(reuse_existing=True, **options)["short_code"]
        for options in [{"password": "x"}, {"max_clicks": 1}, {"max_clicks": 1}, {}]
    }
    assert len(codes) == 4 and server.api("POST", "/shorten", {"url": TARGET}).json["max_clicks"] is None


def test_a_query_and_a_path_are_forwarded_as_typed(server):
    server.create(
        "https://example.com/docs/?v=2#top", custom_alias="d", forward_query=True, forward_path=True
    )
    server.create("https://example.com/fixed", custom_alias="d/own")
    for path, target in {
        "d?Two%20Words=1&x=1&x=2": "/docs/?v=2&Two%20Words=1&x=1&x=2#top",
        "d?qr": "/docs/?v=2#top",
        "d/": "/docs/?v=2#top",
        "d/a%2Fb/C%20d.html?e=+": "/docs/a%2Fb/C%20d.html?v=2&e=+#top",
        "d/own?x=1": "/fixed",
        "d/own/more": "/docs/own/more?v=2#top",
    }.items():
        assert location(server, path) == "https://example.com" + target, path
    assert [server.visit(path).status for path in ["d/../x", "d/%2e%2E/x", "d/a/..%5Cb"]] == [404] * 3
    server.api("PATCH", "urls/d", {"forward_path": False})
    assert server.visit("d/a").status == 404


def test_forwarding_can_be_the_default(linnet):
    server = linnet.serve("--set", "links.forward_query=true")
    assert location(server, server.create()["short_code"] + "?a") == TARGET + "?a"
    assert location(server, server.create(forward_query=False)["short_code"] + "?a") == TARGET


def test_the_first_rule_that_a_visitor_meets_wins(server):
    conditions = {
        "over": {"until": PAST},
        "later": {"from": FUTURE},
        "app": {"systems": ["iOS"], "devices": ["mobile"], "countries": ["JP", "de"]},
        "english": {"languages": ["en"]},
        "mexican": {"languages": ["es-MX"]},
        "spanish": {"languages": ["es"], "from": PAST},
    }
    rules = [
        {"if": condition, "long_url": f"https://example.com/{name}"} for name, condition in conditions.items()
    ]
    assert server.create(custom_alias="r", rules=rules, redirect_type=301)["rules"] == rules
    for name, headers in [
        ("page", {}),
        ("app", {"User-Agent": IPHONE, "X-Forwarded-For": "133.11.0.1", "Accept-Language": "en"}),
        ("page", {"User-Agent": IPHONE, "X-Forwarded-For": "18.9.0.1"}),
        ("page", BROWSER | {"X-Forwarded-For": "133.11.0.1", "Accept-Language": "fr,en;q=0.5"}),
        ("spanish", {"Accept-Language": "es-ES,es;q=0.9,en;q=0.7"}),
        ("mexican", {"Accept-Language": "en;q=0.2, ES-mx;q=0.8, *;q=0.1"}),
        ("page", {"Accept-Language": "est, en;q=0"}),
    ]:
        assert location(server, "r", headers) == "https://example.com/" + name, headers
    assert server.visit("r").headers["Cache-Control"] == "private, no-store"


def test_a_split_keeps_each_visitors_variant_and_counts_by_it(server):
    a, b, off = (f"https://example.com/{name}" for name in "abc")
    server.create(
        custom_alias="ab",
        split=[{"long_url": a, "weight": 3}, {"long_url": off, "weight": 0}, {"long_url": b}],
    )
    visitors = [{"X-Forwarded-For": f"203.0.{n // 250}.{n % 250}"} for n in range(400)]
    first = [location(server, "ab", visitor) for visitor in visitors]
    assert first == [location(server, "ab", visitor) for visitor in visitors]
    assert 260 < first.count(a) < 340 and set(first) == {a, b}
    server.await_clicks(800)
    variants = server.api("GET", "urls/ab/stats").json["variants"]
    assert variants == [{"value": url, "clicks": 2 * first.count(url)} for url in (a, b)]


def test_wrong_options_name_their_fault_in_creates_and_edits(server):
    own = server.create(custom_alias="link")["short_url"]
    for fields, words in [
        ({"max_clicks": 0}, "max_clicks"),
        ({"password": ""}, "password"),
        ({"password": "x" * 2000}, "1024"),
        ({"starts_at": FUTURE, "expires_at": "2098-01-01T00:00:00Z"}, "before"),
        ({"rules": [{"if": {"countries": ["UK"]}, "long_url": TARGET}]}, "UK"),
        ({"rules": [{"if": {"country": ["DE"]}, "long_url": TARGET}]}, "countries"),
        ({"rules": [{"if": {"systems": ["BeOS"]}, "long_url": TARGET}]}, "BeOS"),
        ({"rules": [{"if": {}, "long_url": TARGET}]}, "no condition"),
        ({"rules": [{"if": {"devices": ["tv"]}, "long_url": own}]}, "loop"),
        ({"split": [{"long_url": TARGET}, {"long_url": "javascript:x"}]}, "Entry 2"),
        ({"split": [{"long_url": TARGET, "weight": 0}]}, "weight"),
        ({"split": [{"long_url": TARGET + "x" * 2000}] * 30}, "bytes"),
    ]:
        for method, path in [("POST", "urls"), ("PATCH", "urls/link")]:
            reply = server.api(method, path, {"long_url": TARGET} | fields)
            assert reply.status in (400, 413) and words in reply.json["message"], (method, reply.body)
    assert server.codes() == ["link"]


def test_the_plus_page_shows_every_target_as_text_and_is_no_click(server):
    odd = 'https://example.com/"><script>'
    server.create(odd, custom_alias="p", rules=[{"if": {"devices": ["tv"]}, "long_url": TARGET}])
    for path in ["p+", "p%2B"]:
        page = server.visit(path)
        assert page.status == 200 and "Location" not in page.headers and b"<script>" not in page.body
        assert all(text in html.unescape(page.body.decode()) for text in [odd, TARGET, 'href="/p"'])
    server.visit("p")
    eventually(lambda: server.clicks("p") == 1)


@pytest.mark.parametrize("format", ["png", "svg"])
@pytest.mark.heavy
def test_qr_codes_decode_to_the_short_url(linnet, server, format):
    def scan(query):
        image = server.api("GET", f"urls/gr%C3%BC%C3%9Fe/qr?format={format}&{query}").body
        if format == "svg":
            image = subprocess.check_output(["rsvg-convert"], input=image)
        (linnet.home / "code.png").write_bytes(image)
        return subprocess.check_output(
            ["zbarimg", "-q", "--raw", "--nodbus", linnet.home / "code.png"], text=True
        ).strip()

    url = server.create(custom_alias="grüße")["short_url"]
    assert (scan(""), scan("size=150&marker=false"), scan("size=2048")) == (url + "?qr", url, url + "?qr")
    assert server.api("GET", "urls/gr%C3%BC%C3%9Fe/qr?size=9999").status == 400


def test_expired_links_are_archived_and_can_come_back(linnet):
    server = linnet.serve(*NO_ARCHIVING)
    server.create(custom_alias="old", title="Sale")
    before = server.api("PATCH", "urls/old", {"expires_at": PAST}).json
    assert server.stop() == 0
    server = linnet.serve()
    eventually(lambda: server.metric("linnet_links_archived_total") == 1)
    assert server.visit("old").status == 403 and server.api("GET", "urls/old").json | {
        "short_url": ""
    } == before | {"short_url": ""}
    assert server.api("POST", "urls", {"long_url": TARGET, "custom_alias": "old"}).status == 409
    server.api("PATCH", "urls/old", {"expires_at": None})
    assert location(server, "old") == TARGET and server.codes("q=Sale") == ["old"]


def test_an_archived_link_is_listed_by_its_imported_clicks(linnet):
    server = linnet.serve(*NO_ARCHIVING)
    server.import_file(f"url,code,clicks,expires_at\n{TARGET},old,70,{PAST}\n{TARGET},new,5,\n")
    assert server.stop() == 0
    server = linnet.serve()
    eventually(lambda: server.metric("linnet_links_archived_total") == 1)
    assert server.codes("sort=clicks") == ["old", "new"] and server.clicks("old") == 70
