"""Shlink's REST API, as its own client, npm's @shlinkio/shlink-js-sdk, uses it."""

import json
import re
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path
from urllib.parse import urlencode

import pytest

from harness import PATIENCE, TARGET, eventually, npm_package

HOST = "go.acme.example"
DATE = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\+00:00"
PAST, FUTURE = "2001-01-01T00:00:00+00:00", "2099-01-01T00:00:00+00:00"
IN_JAPAN = {"X-Forwarded-For": "133.11.93.201"}
IPHONE = {"User-Agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148 Safari/604.1"}
IPAD = {"User-Agent": "Mozilla/5.0 (iPad; CPU OS 12_5 like Mac OS X) Mobile/15E148 Safari/604.1"}
BOT = {"User-Agent": "Slackbot-LinkExpanding 1.0"}
SPRING = {"shortCode": "spring"}
NO_REDIRECTS = dict.fromkeys(["baseUrlRedirect", "regular404Redirect", "invalidShortUrlRedirect"])


class Sdk:
    def __init__(self):
        package = npm_package("@shlinkio/shlink-js-sdk")
        # Given as text, the script finds its imports from the working directory.
        script = Path(__file__).with_name("shlink_client.mjs").read_text()
        self.process = subprocess.Popen(
            ["node", "--input-type=module", "-e", script],
            cwd=package.parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self.calls = json.loads(self.process.stdout.readline())

    def ask(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


class Client:
    """Has the SDK's calls. Those of `refused` must throw, and return what was thrown."""

    def __init__(self, sdk, server, transport="fetch", outcome="result"):
        self.sdk, self.server, self.transport, self.outcome = sdk, server, transport, outcome

    @property
    def refused(self):
        return Client(self.sdk, self.server, self.transport, "problem")

    def __getattr__(self, name):
        if name not in self.sdk.calls:
            raise AttributeError(name)

        def call(*parameters):
            where = {"transport": self.transport, "baseUrl": self.server.url, "apiKey": self.server.key}
            answer = self.sdk.ask(name=name, parameters=parameters, **where)
            assert self.outcome in answer, (name, parameters, answer)
            return answer[self.outcome]

        return call


@pytest.fixture(scope="module")
def sdk():
    started = Sdk()
    yield started
    started.process.communicate(timeout=PATIENCE)


@pytest.fixture
def shlink(sdk, server):
    return Client(sdk, server)


@pytest.fixture
def visited(server):
    server.made("domains", host=HOST)
    server.create(custom_alias="spring", tags=["sale", "new in"])
    server.create(custom_alias="spring", tags=["sale"], domain=HOST)
    server.create(custom_alias="docs/start")
    server.visit("spring", IPHONE | IN_JAPAN | {"Referer": "https://news.example/story"})
    server.visit("spring", IPHONE)
    server.visit("spring", BOT)
    server.visit("spring", {"Host": HOST})
    server.visit("docs/start")
    server.await_clicks(5)
    eventually(lambda: sum(link["clicks"] + link["bot_clicks"] for link in server.every_item("urls")) == 5)


def kind(problem):
    assert problem["title"] and problem["detail"]
    return problem["status"], problem["type"].removeprefix("https://shlink.io/api/error/")


def summary(people, bots=0):
    return {"total": people + bots, "nonBots": people, "bots": bots}


def pagination(*numbers):
    return dict(
        zip(["currentPage", "pagesCount", "itemsPerPage", "itemsInCurrentPage", "totalItems"], numbers)
    )


def total(page):
    assert len(page["data"]) == page["pagination"]["totalItems"]
    return len(page["data"])


def codes(client, **filters):
    return [link["shortCode"] for link in client.listShortUrls(filters)["data"]]


def rule(path, *conditions):
    return {
        "longUrl": f"{TARGET}/{path}",
        "conditions": [{"type": name, "matchKey": None, "matchValue": value} for name, value in conditions],
    }


def rules_in(answer):
    """With each one's conditions in the order of their types."""
    rules = answer["redirectRules"]
    assert [one["priority"] for one in rules] == list(range(1, len(rules) + 1))
    return [
        {"longUrl": one["longUrl"], "conditions": sorted(one["conditions"], key=lambda part: part["type"])}
        for one in rules
    ]


def test_every_call_of_the_client_is_made_here(sdk):
    made = set(re.findall(r"\bshlink\.(?:refused\.)?(\w+)\(", Path(__file__).read_text()))
    assert len(sdk.calls) == 23 and made == set(sdk.calls)


@pytest.mark.parametrize("transport", ["fetch", "node"])
def test_a_link_is_created_read_changed_and_deleted(sdk, server, transport):
    shlink = Client(sdk, server, transport)
    link = shlink.createShortUrl(
        {
            "longUrl": TARGET,
            "customSlug": "spring",
            "title": "Früh & <b>",
            "tags": ["sale"],
            "validSince": "2001-01-01T02:00:00+02:00",
            "validUntil": "2099-01-01T00:00:00.000Z",
            "maxVisits": 5,
        }
    )
    assert re.fullmatch(DATE, link["dateCreated"])
    assert link == {
        "shortUrl": server.url + "/spring",
        "shortCode": "spring",
        "longUrl": TARGET,
        "dateCreated": link["dateCreated"],
        "tags": ["sale"],
        "meta": {"validSince": PAST, "validUntil": FUTURE, "maxVisits": 5},
        "domain": None,
        "title": "Früh & <b>",
        "crawlable": False,
        "forwardQuery": True,
        "visitsSummary": summary(0),
        "hasRedirectRules": False,
    }
    assert shlink.getShortUrl(SPRING) == link
    native = server.api("GET", "urls/spring").json
    assert (native["title"], native["tags"], native["max_clicks"]) == ("Früh & <b>", ["sale"], 5)

    changes = {"longUrl": TARGET + "/new", "title": None, "tags": ["old"], "forwardQuery": False}
    link |= changes | {"meta": {"validSince": PAST, "validUntil": None, "maxVisits": None}}
    assert shlink.updateShortUrl(SPRING, changes | {"validUntil": None, "maxVisits": None}) == link
    assert server.visit("spring?x=1").headers["Location"] == TARGET + "/new"

    assert shlink.deleteShortUrl(SPRING) is None
    assert server.visit("spring").status == 410
    for problem in [shlink.refused.getShortUrl(SPRING), shlink.refused.deleteShortUrl(SPRING)]:
        assert (kind(problem), problem["shortCode"]) == ((404, "short-url-not-found"), "spring")


def test_a_plain_link_forwards_its_query_and_can_be_found_again(server, shlink):
    link = shlink.createShortUrl({"longUrl": TARGET, "shortCodeLength": 5, "validateUrl": True})
    assert (link["title"], link["tags"], set(link["meta"].values())) == (None, [], {None})
    assert server.visit(link["shortCode"] + "?x=1").headers["Location"] == TARGET + "?x=1"
    assert shlink.createShortUrl({"longUrl": TARGET, "findIfExists": True})["shortCode"] == link["shortCode"]
    assert shlink.createShortUrl({"longUrl": TARGET})["shortCode"] != link["shortCode"]
    named = {"longUrl": TARGET, "customSlug": "spring sale", "findIfExists": True}
    assert [shlink.createShortUrl(named)["shortCode"] for _ in range(2)] == ["spring-sale"] * 2


def test_codes_are_found_with_slashes_in_any_script_and_on_any_domain(server, shlink):
    server.made("domains", host=HOST)
    for code in ["docs/start", "菜單"]:
        here = shlink.createShortUrl({"longUrl": TARGET, "customSlug": code})
        there = shlink.createShortUrl({"longUrl": TARGET + "/there", "customSlug": code, "domain": HOST})
        assert (here["shortCode"], here["domain"], there["domain"]) == (code, None, HOST)
        assert shlink.getShortUrl({"shortCode": code, "domain": None}) == here
        assert shlink.getShortUrl({"shortCode": code, "domain": HOST}) == there
        shlink.deleteShortUrl({"shortCode": code, "domain": HOST})
        assert shlink.refused.getShortUrl({"shortCode": code, "domain": HOST})["domain"] == HOST
        assert shlink.getShortUrlRedirectRules({"shortCode": code})["defaultLongUrl"] == TARGET


def test_a_bad_link_is_refused_with_the_field_at_fault(server, shlink):
    for field, value in [
        ("longUrl", None),
        ("longUrl", "javascript:void(0)"),
        ("customSlug", "what?"),
        ("validUntil", "not a date"),
        ("maxVisits", "many"),
        ("domain", HOST),
    ]:
        problem = shlink.refused.createShortUrl({"longUrl": TARGET, field: value})
        assert (kind(problem), problem["invalidElements"]) == ((400, "invalid-data"), [field])
    assert server.codes() == []
    server.create(custom_alias="spring")
    problem = shlink.refused.createShortUrl({"longUrl": TARGET + "/other", "customSlug": "spring"})
    assert (kind(problem), problem["customSlug"]) == ((400, "non-unique-slug"), "spring")
    problem = shlink.refused.updateShortUrl(SPRING, {"longUrl": server.url + "/spring"})
    assert kind(problem) == (400, "invalid-data") and server.visit("spring").headers["Location"] == TARGET


def test_links_are_listed_in_pages_newest_first(server, shlink):
    assert shlink.listShortUrls() == {"data": [], "pagination": pagination(1, 1, 10, 0, 0)}
    made = [server.create()["short_code"] for _ in range(12)][::-1]
    assert codes(shlink) == made[:10] and codes(shlink, page="2") == made[10:]
    assert codes(shlink, itemsPerPage=-1) == made and codes(shlink, page="3") == []
    assert shlink.listShortUrls({"page": "3", "itemsPerPage": 5})["pagination"] == pagination(3, 3, 5, 2, 12)
    assert shlink.listShortUrls({"itemsPerPage": -1})["pagination"] == pagination(1, 1, 12, 12, 12)


def test_links_are_filtered_and_ordered(server, shlink):
    server.made("domains", host=HOST)
    server.create(TARGET + "/3", custom_alias="berry", title="Red fruit", tags=["red", "new in"])
    server.create(TARGET + "/1", custom_alias="apple", title="Tree fruit", tags=["red"], max_clicks=1)
    server.create(TARGET + "/2", custom_alias="cress", title="Leaf", domain=HOST)
    shlink.updateShortUrl({"shortCode": "cress", "domain": HOST}, {"validUntil": PAST})
    for code in ["berry", "berry", "apple"]:
        assert server.visit(code, IPHONE).status == 302
    server.await_clicks(3)
    for filters, expected in [
        ({"searchTerm": "FRUIT red"}, "apple berry"),
        ({"searchTerm": "tree"}, "apple"),
        ({"searchTerm": ""}, "cress apple berry"),
        ({"tags": ["red", "new in"]}, "apple berry"),
        ({"tags": ["red", "new in"], "tagsMode": "all"}, "berry"),
        ({"excludeTags": ["red", "new in"]}, "cress"),
        ({"excludeTags": ["red", "new in"], "excludeTagsMode": "all"}, "cress apple"),
        ({"domain": HOST}, "cress"),
        ({"domain": "DEFAULT"}, "apple berry"),
        ({"startDate": PAST, "endDate": FUTURE}, "cress apple berry"),
        ({"startDate": FUTURE}, ""),
        ({"endDate": "2001-01-01"}, ""),
        ({"excludeMaxVisitsReached": True}, "cress berry"),
        ({"excludePastValidUntil": True}, "apple berry"),
        ({"orderBy": {"field": "dateCreated", "dir": "ASC"}}, "berry apple cress"),
        ({"orderBy": {"field": "shortCode", "dir": "ASC"}}, "apple berry cress"),
        ({"orderBy": {"field": "longUrl", "dir": "DESC"}}, "berry cress apple"),
        ({"orderBy": {"field": "title", "dir": "ASC"}}, "cress berry apple"),
        ({"orderBy": {"field": "visits", "dir": "DESC"}}, "berry apple cress"),
        ({"orderBy": {"field": "nonBotVisits", "dir": "ASC"}}, "cress apple berry"),
    ]:
        page = shlink.listShortUrls(filters)
        assert [link["shortCode"] for link in page["data"]] == expected.split(), filters
        assert total(page) == len(expected.split()), filters
    for name, value in [("page", "0"), ("tagsMode", "most"), ("orderBy", {"field": "size", "dir": "ASC"})]:
        problem = shlink.refused.listShortUrls({name: value})
        assert (kind(problem), problem["invalidElements"]) == ((400, "invalid-data"), [name])


def test_redirect_rules_are_kept_and_followed(server, shlink):
    server.create(custom_alias="spring")
    assert shlink.getShortUrlRedirectRules(SPRING) == {"defaultLongUrl": TARGET, "redirectRules": []}
    rules = [
        rule("over", ("before-date", PAST)),
        rule("ios-es", ("device", "ios"), ("language", "es")),
        rule("mobile", ("device", "mobile")),
        rule("japan", ("after-date", PAST), ("before-date", FUTURE), ("geolocation-country-code", "JP")),
    ]
    assert rules_in(shlink.setShortUrlRedirectRules(SPRING, {"redirectRules": rules})) == rules
    assert rules_in(shlink.getShortUrlRedirectRules(SPRING)) == rules
    assert shlink.getShortUrl(SPRING)["hasRedirectRules"]
    for headers, path in [
        (IPHONE | {"Accept-Language": "es-MX"}, "/ios-es"),
        (IPHONE, "/mobile"),
        (IPAD, "/mobile"),
        (IN_JAPAN, "/japan"),
        ({}, ""),
    ]:
        assert server.visit("spring", headers).headers["Location"] == TARGET + path

    devices = ["android", "ios", "windows", "macos", "linux", "chromeos", "desktop"]
    for rules in [[rule(device, ("device", device)) for device in devices], []]:
        shlink.setShortUrlRedirectRules(SPRING, {"redirectRules": rules})
        assert rules_in(shlink.getShortUrlRedirectRules(SPRING)) == rules
    assert not shlink.getShortUrl(SPRING)["hasRedirectRules"]


def test_rules_that_cannot_be_kept_are_refused_and_change_nothing(server, shlink):
    server.create(
        custom_alias="spring", rules=[{"if": {"countries": ["DE", "AT"]}, "long_url": TARGET + "/de"}]
    )
    with_key = {"type": "query-param", "matchKey": "from", "matchValue": "mail"}
    for bad in [
        rule("bad") | {"conditions": [with_key]},
        rule("bad") | {"conditions": [with_key | {"type": "any-value-query-param", "matchValue": None}]},
        rule("bad") | {"conditions": [with_key | {"type": "valueless-query-param", "matchValue": None}]},
        rule("bad", ("ip-address", "192.0.2.0/24")),
        rule("bad", ("geolocation-city-name", "Kyoto")),
        rule("bad", ("device", "ios"), ("browser", "firefox")),
        rule("bad", ("device", "toaster")),
        rule("bad", ("geolocation-country-code", "Japan")),
        rule("bad", ("language", "es"), ("language", "en")),
        rule("bad"),
        rule("bad", ("device", "ios")) | {"longUrl": "javascript:void(0)"},
    ]:
        body = {"redirectRules": [rule("good", ("language", "fr")), bad]}
        assert kind(shlink.refused.setShortUrlRedirectRules(SPRING, body)) == (400, "invalid-data"), bad
    kept = [rule("de", ("geolocation-country-code", country)) for country in ["DE", "AT"]]
    assert rules_in(shlink.getShortUrlRedirectRules(SPRING)) == kept


@pytest.mark.clickhouse
def test_a_links_visits_are_its_clicks(shlink, visited):
    assert shlink.getShortUrl(SPRING)["visitsSummary"] == summary(2, 1)
    page = shlink.getShortUrlVisits(SPRING)
    assert page["pagination"] == pagination(1, 1, 3, 3, 3)
    visits = page["data"]
    assert [visit["date"] for visit in visits] == sorted((visit["date"] for visit in visits), reverse=True)
    assert sorted(visit["potentialBot"] for visit in visits) == [False, False, True]
    for visit in visits:
        assert re.fullmatch(DATE, visit["date"]) and visit["userAgent"] == ""
        assert abs(datetime.now(timezone.utc) - datetime.fromisoformat(visit["date"])) < timedelta(minutes=5)
        assert visit["visitedUrl"].endswith("/spring") and "redirectUrl" in visit and "type" not in visit
    [located] = [visit for visit in visits if visit["visitLocation"]]
    place = located["visitLocation"]
    assert (place["countryCode"], place["cityName"], place["isEmpty"]) == ("JP", "", False)
    assert place["countryName"] and {"regionName", "latitude", "longitude", "timezone"} < set(place)
    assert "news.example" in located["referer"] and [visit["referer"] for visit in visits].count("") == 2

    last = shlink.getShortUrlVisits(SPRING, {"page": 2, "itemsPerPage": 2})
    assert last == {"data": visits[2:], "pagination": pagination(2, 2, 2, 1, 3)}
    for filters, count in [
        ({"excludeBots": True}, 2),
        ({"excludeBots": False}, 3),
        ({"startDate": PAST, "endDate": FUTURE}, 3),
        ({"startDate": FUTURE}, 0),
        ({"endDate": PAST}, 0),
    ]:
        assert total(shlink.getShortUrlVisits(SPRING, filters)) == count, filters
    assert total(shlink.getShortUrlVisits(SPRING | {"domain": HOST})) == 1
    assert total(shlink.getShortUrlVisits({"shortCode": "docs/start"})) == 1
    assert kind(shlink.refused.getShortUrlVisits({"shortCode": "absent"})) == (404, "short-url-not-found")


@pytest.mark.clickhouse
def test_visits_are_listed_by_tag_by_domain_and_all_together(shlink, visited):
    assert shlink.getVisitsOverview() == {"nonOrphanVisits": summary(4, 1), "orphanVisits": summary(0)}
    assert [total(shlink.getTagVisits(tag)) for tag in ["sale", "new in"]] == [4, 3]
    assert total(shlink.getTagVisits("sale", {"domain": HOST})) == 1
    assert [total(shlink.getDomainVisits(domain)) for domain in ["DEFAULT", HOST]] == [4, 1]
    assert total(shlink.getDomainVisits("DEFAULT", {"excludeBots": True})) == 3
    assert total(shlink.getNonOrphanVisits()) == 5
    assert total(shlink.getNonOrphanVisits({"domain": "DEFAULT", "excludeBots": True})) == 3
    problem = shlink.refused.getTagVisits("absent")
    assert (kind(problem), problem["tag"]) == ((404, "tag-not-found"), "absent")
    problem = shlink.refused.getDomainVisits("absent.example")
    assert (kind(problem), problem["authority"]) == ((404, "domain-not-found"), "absent.example")


@pytest.mark.clickhouse
def test_a_links_visits_can_be_deleted(server, shlink, visited):
    assert shlink.deleteShortUrlVisits(SPRING) == {"deletedVisits": 3}
    assert total(shlink.getShortUrlVisits(SPRING)) == 0
    server.await_erasure("spring")
    assert total(shlink.getNonOrphanVisits()) == 2
    assert shlink.deleteShortUrlVisits(SPRING | {"domain": HOST}) == {"deletedVisits": 1}


@pytest.mark.clickhouse
def test_orphan_visits_are_the_missed_codes(sdk, server, shlink):
    acme = Client(sdk, server.new_team("acme"))
    server.made("domains?workspace=acme", host=HOST)
    for code in ["sprnig", "sprnig", "atumn"]:
        server.visit(code)
    server.visit("wnter", {"Host": HOST})
    eventually(lambda: total(shlink.getOrphanVisits()) == 3 and total(acme.getOrphanVisits()) == 1)
    visits = shlink.getOrphanVisits()["data"]
    assert sorted(visit["visitedUrl"].rpartition("/")[2] for visit in visits) == ["atumn", "sprnig", "sprnig"]
    assert all(visit["type"] == "invalid_short_url" and re.fullmatch(DATE, visit["date"]) for visit in visits)
    assert shlink.getOrphanVisits({"page": 2, "itemsPerPage": 2})["pagination"] == pagination(2, 2, 2, 1, 3)
    types = ["invalid_short_url", "base_url", "regular_404"]
    assert [total(shlink.getOrphanVisits({"type": name})) for name in types] == [3, 0, 0]
    assert shlink.refused.getOrphanVisits({"type": "lost"})["invalidElements"] == ["type"]
    assert shlink.getVisitsOverview() == {"nonOrphanVisits": summary(0), "orphanVisits": summary(3)}

    assert acme.deleteOrphanVisits() == {"deletedVisits": 1}
    assert shlink.deleteOrphanVisits() == {"deletedVisits": 3}
    assert total(shlink.getOrphanVisits()) == 0 and server.api("GET", "stats/missed").json["items"] == []


def test_tags_are_listed_counted_renamed_and_deleted(server, shlink, visited):
    assert shlink.listTags() == {"data": ["new in", "sale"], "pagination": pagination(1, 1, 2, 2, 2)}
    assert shlink.tagsStats()["data"] == [
        {"tag": "new in", "shortUrlsCount": 1, "visitsSummary": summary(2, 1)},
        {"tag": "sale", "shortUrlsCount": 2, "visitsSummary": summary(3, 1)},
    ]
    problem = shlink.refused.editTag({"oldName": "sale", "newName": "new in"})
    assert (kind(problem), problem["oldName"], problem["newName"]) == (
        (409, "tag-conflict"),
        "sale",
        "new in",
    )
    assert kind(shlink.refused.editTag({"oldName": "absent", "newName": "other"})) == (404, "tag-not-found")
    assert kind(shlink.refused.editTag({"oldName": "sale"})) == (400, "invalid-data")

    shlink.editTag({"oldName": "sale", "newName": "deal"})
    assert shlink.listTags()["data"] == ["deal", "new in"] and total(shlink.getTagVisits("deal")) == 4
    assert server.api("GET", "urls/spring?domain=" + HOST).json["tags"] == ["deal"]
    shlink.deleteTags(["absent", "new in"])
    assert shlink.listTags()["data"] == shlink.getShortUrl(SPRING)["tags"] == ["deal"]


def test_domains_are_listed_and_given_redirects(server, shlink):
    server.made("domains", host=HOST)
    root, missing = "https://acme.example/", "https://acme.example/missing"
    assert shlink.editDomainRedirects({"domain": HOST, "baseUrlRedirect": root})["baseUrlRedirect"] == root
    both = {"invalidShortUrlRedirect": missing, "regular404Redirect": missing}
    redirects = shlink.editDomainRedirects({"domain": HOST} | both)
    assert (redirects["baseUrlRedirect"], redirects["invalidShortUrlRedirect"]) == (root, missing)
    assert [server.visit(path, {"Host": HOST}).headers["Location"] for path in ["", "no"]] == [root, missing]

    domains = shlink.listDomains()
    default, custom = domains["data"]
    assert default["isDefault"] and default["domain"].startswith("127.0.0.1")
    assert default["redirects"] == domains["defaultRedirects"] == NO_REDIRECTS
    assert custom == {"domain": HOST, "isDefault": False, "redirects": redirects}
    assert shlink.createShortUrl({"longUrl": TARGET, "domain": default["domain"]})["domain"] is None

    assert shlink.editDomainRedirects({"domain": HOST} | NO_REDIRECTS) == NO_REDIRECTS
    for fields, expected in [
        ({"domain": HOST, "baseUrlRedirect": "javascript:void(0)"}, (400, "invalid-data")),
        ({"domain": "absent.example", "baseUrlRedirect": root}, (404, "domain-not-found")),
    ]:
        assert kind(shlink.refused.editDomainRedirects(fields)) == expected


def test_health_needs_no_key_and_mercure_is_not_configured(server, shlink):
    health = shlink.health()
    assert health["status"] == "pass" and re.fullmatch(r"\d+\.\d+\.\d+", health["version"])
    for path in ["/rest/health", "/rest/v1/health", "/rest/v2/health", "/rest/v3/health"]:
        reply = server.request("GET", path)
        assert reply.json == health and reply.headers.get_content_type() == "application/health+json"
    assert kind(shlink.refused.mercureInfo()) == (501, "mercure-not-configured")


def test_a_wrong_request_gets_problem_details(linnet):
    server = linnet.serve("--set", "auth.anonymous=true")
    key, link = {"X-Api-Key": server.key}, json.dumps({"longUrl": TARGET})
    for path, body, headers, expected in [
        ("short-urls", link, {}, (401, "missing-authentication")),
        ("short-urls", link, {"X-Api-Key": "wrong"}, (401, "invalid-api-key")),
        ("short-urls?apiKey=" + server.key, link, {}, (401, "missing-authentication")),
        ("short-urls", "{", key, (400, "malformed-request-body")),
        ("short-urls", "", key, (400, "invalid-data")),
        ("nothing", link, key, (404, "not-found")),
    ]:
        reply = server.request("POST", "/rest/v3/" + path, body, headers)
        assert (reply.status, kind(reply.json)) == (expected[0], expected), path
        assert reply.headers.get_content_type() == "application/problem+json"
    assert server.codes() == []
    assert server.request("POST", "/rest/v2/short-urls", link, key).status == 200


def test_a_link_can_be_made_with_one_get(server):
    def shorten(headers=None, **query):
        return server.request("GET", "/rest/v3/short-urls/shorten?" + urlencode(query), headers=headers)

    fields = {"apiKey": server.new_key("creator").key, "longUrl": TARGET + "?a=1&b=2"}
    assert shorten(**fields).json["longUrl"] == fields["longUrl"]
    for reply in [shorten(format="txt", **fields), shorten({"Accept": "text/plain"}, **fields)]:
        assert (reply.status, reply.headers.get_content_type()) == (200, "text/plain")
        assert re.fullmatch(re.escape(server.url) + r"/\w{7}", reply.body.decode())
    problem = shorten(longUrl=TARGET).json
    assert (kind(problem), problem["param"]) == ((401, "missing-authentication"), "apiKey")
    assert shorten(apiKey=server.key).json["invalidElements"] == ["longUrl"]
    assert shorten(apiKey=server.new_key("viewer").key, longUrl=TARGET).status == 403


def test_a_listed_origin_may_send_the_key_header(linnet):
    origin = "https://app.example.com"
    server = linnet.serve("--set", "http.cors_origins=" + origin)
    asking = {"Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "x-api-key"}
    preflight = server.request("OPTIONS", "/rest/v3/tags", headers=asking | {"Origin": origin})
    assert preflight.status == 204 and "PUT" in preflight.headers["Access-Control-Allow-Methods"]
    assert "x-api-key" in preflight.headers["Access-Control-Allow-Headers"].lower()
    for path in ["/rest/v3/health", "/rest/v3/tags"]:
        for page, allowed in [(origin, origin), ("https://other.example", None)]:
            reply = server.request("GET", path, headers={"Origin": page})
            assert reply.headers["Access-Control-Allow-Origin"] == allowed


def test_a_keys_role_decides_what_it_may_call(sdk, server):
    server.made("domains", host=HOST)
    rights = {
        "creator": {"create"},
        "viewer": {"read"},
        "editor": {"create", "read", "edit"},
        "owner": {"create", "read", "edit", "manage"},
    }
    for role, held in rights.items():
        caller, tag = Client(sdk, server.new_key(role)), "of-" + role
        link = {"shortCode": server.create(tags=[tag])["short_code"]}
        for right, name, *parameters in [
            ("create", "createShortUrl", {"longUrl": TARGET}),
            ("read", "listShortUrls"),
            ("read", "getShortUrl", link),
            ("read", "getShortUrlRedirectRules", link),
            ("read", "getVisitsOverview"),
            ("read", "getShortUrlVisits", link),
            ("read", "getTagVisits", tag),
            ("read", "getDomainVisits", HOST),
            ("read", "getOrphanVisits"),
            ("read", "getNonOrphanVisits"),
            ("read", "listTags"),
            ("read", "tagsStats"),
            ("read", "listDomains"),
            ("manage", "deleteShortUrlVisits", link),
            ("manage", "deleteOrphanVisits"),
            ("manage", "editDomainRedirects", {"domain": HOST, "baseUrlRedirect": TARGET}),
            ("edit", "updateShortUrl", link, {"title": "New"}),
            ("edit", "setShortUrlRedirectRules", link, {"redirectRules": []}),
            ("edit", "editTag", {"oldName": tag, "newName": tag + "-too"}),
            ("edit", "deleteTags", [tag + "-too"]),
            ("edit", "deleteShortUrl", link),
        ]:
            if right in held:
                getattr(caller, name)(*parameters)
            else:
                assert getattr(caller.refused, name)(*parameters)["status"] == 403, (role, name)


def test_a_workspace_sees_and_changes_nothing_of_another(sdk, server, shlink, visited):
    acme = Client(sdk, server.new_team("acme"))
    before = shlink.listShortUrls()
    assert codes(acme) == acme.listTags()["data"] == acme.tagsStats()["data"] == []
    assert total(acme.getNonOrphanVisits()) == total(acme.getDomainVisits("DEFAULT")) == 0
    assert acme.getVisitsOverview()["nonOrphanVisits"] == summary(0)
    assert HOST not in [domain["domain"] for domain in acme.listDomains()["data"]]
    for problem in [
        acme.refused.getShortUrl(SPRING),
        acme.refused.updateShortUrl(SPRING, {"title": "Ours"}),
        acme.refused.getShortUrlRedirectRules(SPRING),
        acme.refused.setShortUrlRedirectRules(SPRING, {"redirectRules": [rule("es", ("language", "es"))]}),
        acme.refused.getShortUrlVisits(SPRING),
        acme.refused.deleteShortUrlVisits(SPRING),
        acme.refused.deleteShortUrl(SPRING),
        acme.refused.getTagVisits("sale"),
        acme.refused.editTag({"oldName": "sale", "newName": "ours"}),
        acme.refused.getDomainVisits(HOST),
        acme.refused.editDomainRedirects({"domain": HOST, "baseUrlRedirect": TARGET}),
    ]:
        assert problem["status"] == 404, problem
    own = acme.createShortUrl({"longUrl": TARGET, "tags": ["sale"], "findIfExists": True})
    acme.deleteTags(["sale"])
    assert codes(acme) == [own["shortCode"]] and shlink.listShortUrls() == before


def test_a_key_for_one_domain_reaches_no_other(sdk, server, shlink, visited):
    limited = Client(sdk, server.new_key("editor", domain=HOST))
    assert limited.createShortUrl({"longUrl": TARGET})["domain"] == HOST
    assert [link["domain"] for link in limited.listShortUrls()["data"]] == [HOST, HOST]
    assert total(limited.getNonOrphanVisits()) == total(limited.getTagVisits("sale")) == 1
    assert limited.listTags()["data"] == ["sale"]
    assert limited.refused.getShortUrl({"shortCode": "docs/start"})["status"] == 404
