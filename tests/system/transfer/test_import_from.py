"""`linnet import --from`, with local servers that list their links as Shlink, YOURLS and Kutt do."""

import json
import math
import random
from datetime import datetime, timedelta, timezone
from urllib.parse import parse_qs, quote

import pytest
from services.daemon import free_port

from harness import TARGET
from vendors import KEY, Vendors

OLD_HOST, BRAND = "s.example.com", "go.acme.example"
CREATED = datetime(2023, 6, 1, 1, 15, tzinfo=timezone.utc)
EXPIRES = datetime(2099, 1, 24, 5, 35, 6, tzinfo=timezone.utc)


class Link:
    """What the three know of one, between them."""

    tags, created, expires, clicks, bots = (), CREATED, None, 0, 0
    domain, has_password, is_banned = None, False, False

    def __init__(self, code, target=TARGET, title=None, **more):
        vars(self).update(more, code=code, target=target, title=title)

    @property
    def short_url(self):
        return f"https://{self.domain or OLD_HOST}/{self.code}"


class Peer(Vendors):
    """Serves `links` under /old. It breaks down once it has given `pages_left` pages."""

    def __init__(self, folder):
        super().__init__(folder)
        self.url += "/old"
        self.links, self.pages_left = [], math.inf

    def route(self, path, query, headers, body):
        if self.pages_left == 0:
            return 500, b"<h1>Internal Server Error</h1>"
        fields = {name: values[-1] for name, values in (query | parse_qs(body.decode())).items()}
        status, content = self.page(
            path.removeprefix("/old") if path.startswith("/old/") else "", fields, headers
        )
        self.pages_left -= status == 200
        return status, content

    def ordered(self, key, reverse=False):
        """As by a database that has no second column to go by: ties fall differently each time."""
        shuffled = random.Random(len(self.requests)).sample(self.links, len(self.links))
        return sorted(shuffled, key=key, reverse=reverse)


class Shlink(Peer):
    def page(self, path, fields, headers):
        if path != "/rest/v3/short-urls":
            return self.problem(404, "not-found")
        if headers["X-Api-Key"] != KEY:
            return self.problem(401, "invalid-api-key")
        field, _, direction = fields.get("orderBy", "dateCreated-DESC").partition("-")
        key = {"shortCode": lambda link: link.code, "dateCreated": lambda link: link.created}[field]
        links = self.ordered(key, direction == "DESC")
        number, size = int(fields.get("page", 1)), int(fields.get("itemsPerPage", 10))
        size = max(len(links), 1) if size == -1 else size
        pages = max(math.ceil(len(links) / size), 1)
        if not 1 <= number <= pages:
            return self.problem(500, "internal-server-error")
        data = [self.describe(link) for link in links[(number - 1) * size :][:size]]
        pagination = {"currentPage": number, "pagesCount": pages, "itemsPerPage": size}
        pagination |= {"itemsInCurrentPage": len(data), "totalItems": len(links)}
        return 200, {"shortUrls": {"data": data, "pagination": pagination}}

    def problem(self, status, kind):
        return status, {
            "title": "No",
            "type": "https://shlink.io/api/error/" + kind,
            "status": status,
            "detail": "",
        }

    def describe(self, link):
        def date(moment):
            return moment and moment.astimezone(timezone(timedelta(hours=8))).isoformat()

        return {
            "shortUrl": link.short_url,
            "shortCode": link.code,
            "longUrl": link.target,
            "dateCreated": date(link.created),
            "tags": link.tags,
            "meta": {"validSince": None, "validUntil": date(link.expires), "maxVisits": None},
            "domain": link.domain,
            "title": link.title,
            "crawlable": False,
            "forwardQuery": True,
            "visitsSummary": {"total": link.clicks + link.bots, "nonBots": link.clicks, "bots": link.bots},
            "hasRedirectRules": False,
        }


class Yourls(Peer):
    def page(self, path, fields, _headers):
        if path != "/yourls-api.php":
            return 404, b"<h1>Not Found</h1>"
        if fields.get("format") != "json":
            return 200, b'<?xml version="1.0" encoding="UTF-8"?>\n<root/>\n'
        if fields.get("signature") != KEY:
            return 403, {"message": "Please log in", "errorCode": "403", "callback": ""}
        totals = {"total_links": len(self.links), "total_clicks": sum(link.clicks for link in self.links)}
        success = {"statusCode": "200", "message": "success"}
        if fields.get("action") == "db-stats":
            return 200, {"db-stats": totals} | success
        if fields.get("action") != "stats":
            return 400, {"errorCode": "400", "message": 'Unknown or missing "action" parameter'}
        order = fields.get("filter")
        links = self.ordered(lambda link: link.created if order == "last" else link.clicks, order != "bottom")
        links = links[int(fields.get("start", 0)) :][: int(fields.get("limit", 0))]
        rows = {f"link_{number}": self.describe(link) for number, link in enumerate(links, 1)}
        return 200, ({"links": rows} if rows else {}) | {"stats": totals} | success

    def describe(self, link):
        return {
            "shorturl": link.short_url,
            "url": link.target,
            "title": link.title,
            "timestamp": f"{link.created:%Y-%m-%d %H:%M:%S}",
            "ip": "192.0.2.1",
            "clicks": link.clicks,
        }


class Kutt(Peer):
    """With a user's key, not an admin's. On SQLite, which has its own spelling of the expiry."""

    def page(self, path, fields, headers):
        if headers["X-API-KEY"] != KEY or path.endswith("/links/admin"):
            return 401, {"error": "Unauthorized."}
        if path not in ["/api/v2/links", "/api/links"]:
            return 404, {"error": "Not found."}
        limit, skip = min(int(fields.get("limit", 10)), 50), int(fields.get("skip", 0))
        data = [self.describe(link) for link in self.links[::-1][skip:][:limit]]
        return 200, {"total": len(self.links), "limit": limit, "skip": skip, "data": data}

    def describe(self, link):
        return {
            "id": "c88be78c-1b9a-46d5-9dc3-" + link.code.encode().hex().zfill(12)[-12:],
            "address": link.code,
            "banned": link.is_banned,
            "created_at": f"{link.created:%Y-%m-%dT%H:%M:%S}.000Z",
            "updated_at": "2025-01-01T00:00:00.000Z",
            "password": link.has_password,
            "description": link.title,
            "expire_in": link.expires and f"{link.expires:%Y-%m-%d %H:%M:%S}",
            "target": link.target,
            "visit_count": link.clicks,
            "domain": link.domain,
            "link": link.short_url,
        }


def only(*kinds):
    return pytest.mark.parametrize("kind", kinds)


every_peer = only(Shlink, Yourls, Kutt)


@pytest.fixture
def peer(services, kind):
    return services.start(kind)


@pytest.fixture
def run(linnet, server, peer):
    def import_from(*flags, url=peer.url, key=KEY):
        source = ["--from", type(peer).__name__.lower(), url, "--from-key", key]
        return linnet.run("import", *source, "--server", server.url, "--key", server.key, *flags)

    return import_from


def counts(finished):
    """Those that are not zero."""
    assert finished.stdout, finished.stderr
    report = json.loads(finished.stdout)
    assert finished.returncode == min(report["failed"], 1) and len(report["errors"]) == report["failed"]
    return {name: report[name] for name in ["created", "updated", "unchanged", "failed"] if report[name]}


def fetch(server, code):
    reply = server.api("GET", "urls/" + quote(code, safe=""))
    assert reply.status == 200, (code, reply.body)
    return reply.json


def many(count, seconds_apart=1):
    return [
        Link(f"c{number}", f"{TARGET}/{number}", created=CREATED + timedelta(seconds=number * seconds_apart))
        for number in range(count)
    ]


@every_peer
def test_links_arrive_as_they_were_and_a_repeat_changes_nothing(server, peer, run):
    peer.links = [
        Link(
            "007", "https://example.net:8443/port?x=1&y=a%2Bb#top", 'She said "hi", <b>日本</b> 🎉', clicks=1500
        ),
        Link("MixedCase", TARGET + "/upper", "Back\\slash", clicks=4, created=CREATED + timedelta(days=400)),
        Link("mixedcase", TARGET + "/lower"),
    ]
    assert counts(run("--json")) == {"created": 3}
    for link in peer.links:
        arrived = fetch(server, link.code)
        assert (arrived["short_code"], arrived["long_url"]) == (link.code, link.target)
        assert (arrived["title"] or None, arrived["clicks"]) == (link.title, link.clicks)
        assert datetime.fromisoformat(arrived["created_at"]) == link.created
        assert (arrived["status"], arrived["expires_at"]) == ("active", None)
        assert server.visit(link.code, method="HEAD").headers["Location"] == link.target
    before = server.every_item("urls")
    assert counts(run("--json", url=peer.url + "/")) == {"unchanged": 3}
    assert counts(run("--json", "--on-conflict", "update")) == {"unchanged": 3}
    assert server.every_item("urls") == before


@only(Shlink)
def test_tags_visits_by_bots_and_unusual_codes_arrive(server, peer, run):
    peer.links = [Link("菜單", tags=("food", "台北"), clicks=30, bots=1), Link("docs/start"), Link("news+")]
    assert counts(run("--json")) == {"created": 3}
    menu = fetch(server, "菜單")
    assert (sorted(menu["tags"]), menu["clicks"] + menu["bot_clicks"]) == (["food", "台北"], 31)
    assert [server.visit(code).status for code in ["docs/start", "news+"]] == [302, 302]


@only(Shlink, Kutt)
def test_expiry_arrives_even_if_it_is_past(server, peer, run):
    peer.links = [Link("later", expires=EXPIRES), Link("over", expires=CREATED + timedelta(days=1))]
    assert counts(run("--json")) == {"created": 2}
    assert datetime.fromisoformat(fetch(server, "later")["expires_at"]) == EXPIRES
    assert (fetch(server, "over")["status"], server.visit("over").status) == ("expired", 403)


@only(Kutt)
def test_a_link_with_a_password_or_a_ban_arrives_disabled(server, peer, run):
    peer.links = [Link("locked", has_password=True), Link("banned", is_banned=True), Link("open")]
    assert counts(run("--json")) == {"created": 3}
    assert sorted(server.codes("status=disabled")) == ["banned", "locked"]
    assert [server.visit(link.code).status for link in peer.links] == [403, 403, 302]
    assert counts(run("--json")) == {"unchanged": 3}
    peer.links[2].has_password = True
    assert counts(run("--json", "--on-conflict", "update")) == {"updated": 1, "unchanged": 2}
    assert server.visit("open").status == 403


@only(Shlink, Kutt)
def test_a_link_goes_on_its_own_domain_if_that_is_registered(server, peer, run):
    for host in [OLD_HOST, BRAND]:
        server.made("domains", host=host)
    peer.links = [
        Link("sale", TARGET + "/main"),
        Link("sale", TARGET + "/brand", domain=BRAND),
        Link("sale", TARGET + "/default", domain="unregistered.example"),
    ]
    assert counts(run("--json")) == {"created": 3}
    for host, path in [(OLD_HOST, "/main"), (BRAND, "/brand"), ("127.0.0.1", "/default")]:
        assert server.visit("sale", {"Host": host}).headers["Location"] == TARGET + path


@every_peer
def test_a_domain_can_be_mapped_to_another(server, peer, run):
    server.made("domains", host=BRAND)
    peer.links = [Link("sale")]
    assert counts(run("--json", "--map-domain", f"{OLD_HOST}={BRAND}")) == {"created": 1}
    assert (server.visit("sale", {"Host": BRAND}).status, server.visit("sale").status) == (302, 404)


@pytest.mark.embedded
@every_peer
def test_every_page_is_read_and_a_broken_run_can_be_repeated(server, peer, run):
    peer.links, peer.pages_left = many(1003), 1
    broken = run()
    assert broken.returncode == 1 and "500" in broken.stderr
    peer.pages_left = math.inf
    repeated = counts(run("--json"))
    assert set(repeated) <= {"created", "unchanged"} and sum(repeated.values()) == 1003
    arrived = {link["short_code"]: link["long_url"] for link in server.every_item("urls")}
    assert arrived == {link.code: link.target for link in peer.links}


@pytest.mark.embedded
@only(Shlink, Yourls)
def test_no_link_is_lost_between_pages_though_all_have_one_date(server, peer, run):
    peer.links = many(1100, seconds_apart=0)
    assert counts(run("--json")) == {"created": 1100}
    assert len(server.every_item("urls")) == 1100


@every_peer
def test_a_dry_run_reports_and_stores_nothing(server, peer, run):
    assert counts(run("--json")) == {}
    peer.links = many(3)
    assert counts(run("--json", "--dry-run")) == {"created": 3}
    assert server.codes() == []


@every_peer
def test_a_bad_or_conflicting_row_is_reported_and_stops_nothing(server, peer, run):
    server.create(TARGET + "/ours", custom_alias="c2")
    # The bad rows have the same numbers from either end.
    peer.links = many(5)
    peer.links[1].target = peer.links[3].target = "javascript:void(0)"
    finished = run("--json")
    assert counts(finished) == {"created": 2, "failed": 3}
    errors = json.loads(finished.stdout)["errors"]
    assert {error["row"]: error["error"] for error in errors} == {
        2: "INVALID_URL",
        3: "ALIAS_TAKEN",
        4: "INVALID_URL",
    }
    assert all(error["message"] for error in errors)
    assert (
        sorted(server.codes()) == ["c0", "c2", "c4"] and fetch(server, "c2")["long_url"] == TARGET + "/ours"
    )
    assert run().returncode == 1


@every_peer
def test_the_cut_over_brings_later_edits_and_clicks(server, peer, run):
    edited, clicked, _ = peer.links = many(3)
    clicked.clicks = 10
    assert counts(run("--json")) == {"created": 3}
    edited.target, edited.title, clicked.clicks = TARGET + "/new", "New", 25
    peer.links.append(Link("latest"))
    assert counts(run("--json", "--dry-run"))["failed"] and fetch(server, "c0")["long_url"] == TARGET + "/0"
    assert counts(run("--json", "--on-conflict", "update")) == {"created": 1, "updated": 2, "unchanged": 1}
    assert (fetch(server, "c0")["title"], server.clicks("c1")) == ("New", 25)
    assert server.visit("c0", method="HEAD").headers["Location"] == TARGET + "/new"
    assert counts(run("--json", "--on-conflict", "update")) == {"unchanged": 4}


@pytest.mark.embedded
@every_peer
def test_a_source_that_refuses_or_is_not_there_is_told_of(server, peer, run):
    peer.links = many(1)
    refused = run(key="not-the-right-one")
    assert refused.returncode == 1 and "key" in refused.stderr.lower()
    assert "not-the-right-one" not in refused.stdout + refused.stderr
    failures = [run(url=peer.url + "/elsewhere/"), run(url=f"http://127.0.0.1:{free_port()}")]
    for content in [b"<html>Welcome</html>", {"hello": "world"}]:
        peer.fault = 200, content
        failures.append(run())
    for failed in failures:
        assert failed.returncode == 1 and failed.stderr and KEY not in failed.stdout + failed.stderr
    assert server.codes() == []


@pytest.mark.embedded
def test_an_unknown_source_is_wrong_usage(linnet, server):
    finished = linnet.run("import", "--from", "bitly", server.url, "--from-key", KEY, "--server", server.url)
    assert finished.returncode == 2 and all(
        name in finished.stderr.lower() for name in ["shlink", "yourls", "kutt"]
    )
