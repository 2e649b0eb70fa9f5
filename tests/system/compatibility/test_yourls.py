"""/yourls-api.php, as scripts that were written for YOURLS call it."""

import base64
import hashlib
import json
import re
import time
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest

from harness import TARGET

PATH = "/yourls-api.php"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
TOKEN = "3f9a07c1be"
HOURS = 3600
NO_SIMPLE_FORM = "Need either XML or JSON format for stats"
NOT_FOUND = "Error: short URL not found"


class Like:
    """Equal to any text that fits a pattern."""

    def __init__(self, pattern):
        self.pattern = pattern

    def __eq__(self, text):
        return isinstance(text, str) and re.fullmatch(self.pattern, text) is not None

    def __repr__(self):
        return f"Like({self.pattern!r})"


DATE, TEXT, VERSION = Like(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"), Like(".*"), Like(r"\d+\.\d+(\.\d+)?")


def call(server, action, **fields):
    """A field that is None is not sent."""
    fields = {"signature": server.key, "action": action, "format": "json"} | fields
    given = {name: value for name, value in fields.items() if value is not None}
    return server.request("POST", PATH, urlencode(given), FORM)


def in_order(value, number=int):
    if isinstance(value, dict):
        return [(name, in_order(member, number)) for name, member in value.items()]
    return number(value) if isinstance(value, int) else value


def members_of(element):
    return [(child.tag, members_of(child)) for child in element] or element.text or ""


@pytest.fixture(params=["json", "xml", "simple"])
def answers(request, server):
    """Checks a call's answer in one format: its members, their order and their types."""

    def check(action, fields, status, members, simple):
        reply = call(server, action, format=request.param, **fields)
        media_type = "text/plain" if request.param == "simple" else "application/" + request.param
        assert (reply.status, reply.headers.get_content_type()) == (status, media_type), reply.body
        if request.param == "json":
            assert in_order(reply.json) == in_order(members)
        elif request.param == "xml":
            assert reply.body.startswith(b'<?xml version="1.0" encoding="UTF-8"?>\n<root>')
            assert members_of(ElementTree.fromstring(reply.body)) == in_order(members, str)
        else:
            assert reply.body.decode() == simple

    return check


@pytest.fixture
def visited(server):
    for code, clicks in [("some", 2), ("most", 3), ("none", 0)]:
        server.create(f"{TARGET}/{code}", custom_alias=code, title=code.title())
        server.visit_many([(code, "")] * clicks)
    server.await_clicks(5)


def row(server, code, clicks):
    link = {"shorturl": f"{server.url}/{code}", "url": f"{TARGET}/{code}", "title": code.title()}
    return link | {"timestamp": DATE, "ip": TEXT, "clicks": clicks}


def failure(code, message):
    return {"status": "fail", "code": code, "message": message, "errorCode": "400", "statusCode": "400"}


def signed(secret, age=0, algorithm="md5", **fields):
    timestamp = int(time.time()) - age
    signature = hashlib.new(algorithm, f"{timestamp}{secret}".encode()).hexdigest()
    return {"timestamp": timestamp, "signature": signature} | fields


def test_shorturl_makes_a_link_once(server, answers):
    url, short = TARGET + "?a=1&b=2", server.url + "/spring"
    link = {"keyword": "spring", "url": url, "title": "Früh", "date": DATE, "ip": TEXT}
    made = {"status": "success", "code": "", "message": url + " added to database", "errorCode": ""}
    made |= {"statusCode": "200", "url": link, "title": "Früh", "shorturl": short}
    answers("shorturl", {"url": url, "keyword": "spring", "title": "Früh"}, 200, made, short)

    known = failure("error:url", f"{url} already exists in database (short URL: {short.split('//')[1]})")
    known |= {"url": link | {"clicks": 0}, "title": "Früh", "shorturl": short}
    answers("shorturl", {"url": url}, 400, known, short)
    taken = failure("error:keyword", "Short URL spring already exists in database or is reserved")
    answers("shorturl", {"url": TARGET, "keyword": "spring"}, 400, taken, "")
    assert server.codes() == ["spring"] and server.visit("spring").headers["Location"] == url


def test_shorturl_refuses_what_any_create_would(server, answers):
    short = server.create(TARGET + "/other")["short_url"]
    for fields, code in [
        ({}, "error:nourl"),
        ({"url": "javascript:void(0)"}, "error:nourl"),
        ({"url": short}, Like("error:no(loop|url)")),
        ({"url": TARGET, "keyword": "api"}, "error:keyword"),
        ({"url": TARGET, "keyword": "what?"}, "error:keyword"),
    ]:
        answers("shorturl", fields, 400, failure(code, Like(".+")), "")
    assert len(server.codes()) == 1


def test_expand_and_url_stats_take_a_code_or_a_short_url(server, answers, visited):
    short, target = server.url + "/most", TARGET + "/most"
    for name in ["most", short]:
        expanded = {"keyword": "most", "shorturl": short, "longurl": target, "title": "Most"}
        answers(
            "expand", {"shorturl": name}, 200, expanded | {"message": "success", "statusCode": "200"}, target
        )
        stats = {"statusCode": "200", "message": "success", "link": row(server, "most", 3)}
        answers("url-stats", {"shorturl": name}, 200, stats, NO_SIMPLE_FORM)
    server.api("DELETE", "urls/some")
    for name in ["absent", "some"]:
        missing = {"keyword": name, "message": NOT_FOUND, "errorCode": "404"}
        answers("expand", {"shorturl": name}, 404, missing, "not found")
        answers(
            "url-stats", {"shorturl": name}, 404, {"statusCode": "404", "message": NOT_FOUND}, NO_SIMPLE_FORM
        )


def test_stats_and_db_stats_count_links_and_clicks(server, answers, visited):
    totals, success = {"total_links": 3, "total_clicks": 5}, {"statusCode": "200", "message": "success"}
    some, most, none = row(server, "some", 2), row(server, "most", 3), row(server, "none", 0)
    answers("db-stats", {}, 200, {"db-stats": totals} | success, NO_SIMPLE_FORM)
    for fields, rows in [
        ({"limit": 10}, [most, some, none]),
        ({"filter": "top", "limit": 1, "start": 1}, [some]),
        ({"filter": "bottom", "limit": 2}, [none, some]),
        ({"filter": "last", "limit": 2}, [none, most]),
        ({"filter": "last", "limit": 2, "start": 2}, [some]),
        ({"filter": "last", "limit": 2, "start": 3}, []),
        ({"filter": "top"}, []),
    ]:
        links = {"links": {f"link_{number}": one for number, one in enumerate(rows, 1)}} if rows else {}
        answers("stats", fields, 200, links | {"stats": totals} | success, NO_SIMPLE_FORM)
    drawn = call(server, "stats", filter="rand", limit=3).json["links"].values()
    assert sorted(link["title"] for link in drawn) == ["Most", "None", "Some"]


def test_version_an_unknown_action_and_a_wrong_key(answers):
    answers("version", {}, 200, {"version": VERSION}, VERSION)
    unknown = 'Unknown or missing "action" parameter'
    for action in ["delete", None]:
        answers(action, {}, 400, {"errorCode": "400", "message": unknown}, unknown)
    for fields, message in [
        ({"signature": "0000000000"}, "Please log in"),
        ({"signature": None}, "Please log in"),
        ({"signature": None, "username": "ada", "password": "a passphrase"}, "Invalid username or password"),
    ]:
        answers("version", fields, 403, {"message": message, "errorCode": "403", "callback": ""}, message)


def test_fields_come_in_the_query_or_in_either_kind_of_form(server):
    def fields(number):
        url = f"{TARGET}/{number}?a=b+c"
        return {"signature": server.key, "action": "shorturl", "url": url, "keyword": "", "title": ""}

    parts = [
        f'Content-Disposition: form-data; name="{name}"\r\n\r\n{text}' for name, text in fields(2).items()
    ]
    multipart = "".join(f"--edge\r\n{part}\r\n" for part in parts) + "--edge--\r\n"
    replies = [
        server.request("GET", f"{PATH}?{urlencode(fields(0))}"),
        server.request("POST", f"{PATH}?{urlencode(fields(9))}", urlencode({"url": fields(1)["url"]}), FORM),
        server.request("POST", PATH, multipart, {"Content-Type": "multipart/form-data; boundary=edge"}),
    ]
    for number, reply in enumerate(replies):
        assert (reply.status, reply.headers.get_content_type()) == (200, "application/xml")
        code = ElementTree.fromstring(reply.body).findtext("url/keyword")
        assert len(code) == 7 and server.visit(code).headers["Location"] == fields(number)["url"]


def test_markup_stays_text_in_xml(server):
    title = '</title><b a="1">it\'s &amp; ]]> 日本 🎉</b>'
    made = ElementTree.fromstring(call(server, "shorturl", format="xml", url=TARGET, title=title).body)
    listed = ElementTree.fromstring(call(server, "stats", format="xml", limit=1).body)
    assert made.findtext("title") == listed.findtext("links/link_1/title") == title
    for name, shown in [(title, title), (b"a\x01<b>", Like("a.*<b>"))]:
        missing = ElementTree.fromstring(call(server, "expand", format="xml", shorturl=name).body)
        assert missing.findtext("keyword") == shown and missing.find(".//b") is None


def test_jsonp_calls_only_a_plain_name(server):
    reply = call(server, "version", format="jsonp", callback="app.$done_1")
    assert (reply.status, reply.headers.get_content_type()) == (200, "application/javascript")
    wrapped = re.fullmatch(rb"app\.\$done_1\((.*)\)", reply.body)
    assert json.loads(wrapped[1]) == {"version": VERSION, "callback": "app.$done_1"}
    for signature in [server.key, "wrong"]:
        reply = call(server, "version", format="jsonp", callback="other();done", signature=signature)
        assert (reply.status, reply.json) == (
            400,
            {"errorCode": "400", "error": "Invalid callback parameter"},
        )


def test_a_time_limited_signature_takes_the_usual_hashes_for_twelve_hours(server):
    server.new_key("viewer", yourls=True)
    key = server.new_key("editor", yourls=True).key
    now = int(time.time())
    for fields in [
        {"signature": key},
        signed(key),
        signed(key, age=11 * HOURS),
        signed(key, age=-11 * HOURS),
        signed(key, algorithm="sha256"),
        *(signed(key, algorithm=name, hash=name) for name in ["md5", "sha1", "sha256", "sha384", "sha512"]),
        {"timestamp": now, "signature": hashlib.md5(f"{key}{now}".encode()).hexdigest()},
    ]:
        assert call(server, "version", **fields).status == 200, fields
    for fields in [
        signed(key, age=13 * HOURS),
        signed(key, age=-13 * HOURS),
        signed(key, hash="sha512"),
        signed(key, hash="crc32"),
        signed(key, timestamp=now - 60),
        signed(key, timestamp="soon"),
        signed(key, timestamp=None),
        signed(key, signature=key),
        signed(key + "x"),
        signed(""),
        signed(server.new_key("owner").key),
        signed(server.key),
    ]:
        assert call(server, "version", **fields).status == 403, fields
    assert call(server, "shorturl", url=TARGET, **signed(key)).json["status"] == "success"
    assert len(server.using(key).codes()) == 1


def test_an_existing_token_works_here_alone_until_it_is_revoked(server):
    made = server.made("keys", name="blog", role="editor", yourls=True, token=TOKEN)
    ways = [{"signature": TOKEN}, signed(TOKEN)]
    assert [call(server, "db-stats", **fields).status for fields in ways] == [200, 200]
    assert server.using(TOKEN).api("GET", "urls").status == 401
    assert server.request("GET", "/rest/v3/short-urls", headers={"X-Api-Key": TOKEN}).status == 401
    for fields in [{"yourls": True, "token": TOKEN[:9]}, {"token": TOKEN[::-1]}]:
        assert server.api("POST", "keys", {"name": "bad"} | fields).error == (400, "INVALID_REQUEST")
    assert server.api("POST", "keys", {"name": "twin", "yourls": True, "token": TOKEN}).status in (400, 409)
    assert server.api("DELETE", f"keys/{made['id']}").status == 204
    assert [call(server, "db-stats", **fields).status for fields in ways] == [403, 403]


def test_secrets_outlast_a_restart_and_are_never_kept_in_the_clear(linnet, server):
    server.made("keys", name="blog", role="editor", yourls=True, token=TOKEN)
    secrets = [TOKEN, server.new_key("editor", yourls=True).key]
    for secret in secrets:
        assert server.request("GET", f"{PATH}?action=version&signature={secret}").status == 200
    told = server.api("GET", "keys").body + server.api("GET", "audit").body
    assert server.stop() == 0
    kept = linnet.stored_bytes() + server.log().encode() + told
    for secret in map(str.encode, secrets):
        assert not any(form in kept for form in [secret, secret.hex().encode(), base64.b64encode(secret)])
    restarted = linnet.serve()
    assert [call(restarted, "version", **signed(secret)).status for secret in secrets] == [200, 200]


def test_a_keys_role_decides_what_it_may_call(linnet):
    server = linnet.serve("--set", "auth.anonymous=true")
    server.create(custom_alias="spring")
    for role, (creating, reading) in {
        "creator": (200, 403),
        "viewer": (403, 200),
        "editor": (200, 200),
    }.items():
        key = server.new_key(role, yourls=True).key
        for number, way in enumerate([{"signature": key}, signed(key)]):
            assert call(server, "version", **way).status == 200
            assert call(server, "shorturl", url=f"{TARGET}/{role}/{number}", **way).status == creating
            for action in ["expand", "url-stats", "stats", "db-stats"]:
                reply = call(server, action, shorturl="spring", limit=1, **way)
                assert reply.status == reading, (role, action)
                assert reading == 200 or reply.json["errorCode"] == "403"
    assert call(server, "shorturl", url=TARGET + "/anonymous", signature=None).status == 403
    assert len(server.codes()) == 5


def test_a_workspace_sees_nothing_of_another(server, visited):
    acme = server.new_team("acme")
    server.made("keys?workspace=acme", name="blog", role="editor", yourls=True, token=TOKEN)
    for way in [{}, {"signature": TOKEN}, signed(TOKEN)]:
        assert call(acme, "db-stats", **way).json["db-stats"] == {"total_links": 0, "total_clicks": 0}
        assert "links" not in call(acme, "stats", limit=10, **way).json
        assert {call(acme, action, shorturl="most", **way).status for action in ["expand", "url-stats"]} == {
            404
        }
    made = call(acme, "shorturl", url=TARGET + "/most", **signed(TOKEN)).json
    assert made["status"] == "success" and acme.codes() == [made["url"]["keyword"]]
