"""No shared cache may keep one caller's answer. Some obey only `private`, and some only `no-store`."""

from urllib.parse import urlencode

import pytest

from harness import TARGET
from spec import OPERATIONS

pytestmark = pytest.mark.embedded
UNCACHED = ["private, no-store"]


def cacheable(replies):
    """Of those that are named in `replies`, with what they said."""
    said = {name: reply.headers.get_all("Cache-Control") for name, reply in replies.items()}
    return {name: values for name, values in said.items() if values != UNCACHED}


@pytest.mark.parametrize("has_key", [True, False], ids=["an admin", "a stranger"])
def test_no_answer_of_the_native_api_may_be_cached(server, has_key):
    server.create(custom_alias="known")
    caller = server if has_key else server.using("")
    replies = {}
    for method, path, _ in sorted(OPERATIONS, key=lambda one: one[0] == "DELETE"):
        if path.startswith("/api/v1/"):
            filled = path.format(
                code="known", name="absent", id=999, host="absent.example", alias="free", tag="a", token="a"
            )
            with server.connect() as wire:
                key = f"Authorization: Bearer {caller.key}\r\n" if has_key else ""
                wire.send(f"{method} {filled} HTTP/1.1\r\nHost: test\r\n{key}Content-Length: 0\r\n\r\n")
                replies[method, path] = wire.reply(has_body=False)
    assert cacheable(replies) == {}


def test_no_answer_of_shlinks_api_may_be_cached(server):
    server.create(custom_alias="known")
    shorten = "short-urls/shorten?" + urlencode({"apiKey": server.key, "longUrl": TARGET})
    calls = [
        ("GET", shorten + "&format=txt"),
        ("GET", shorten),
        ("GET", "short-urls"),
        ("GET", "short-urls/absent"),
        ("GET", "short-urls/known/visits"),
        ("GET", "tags"),
        ("DELETE", "short-urls/known"),
    ]
    key = {"X-Api-Key": server.key}
    replies = {
        (method, path): server.request(method, "/rest/v3/" + path, None, key) for method, path in calls
    }
    assert [reply.status for reply in replies.values()] == [200, 200, 200, 404, 200, 200, 204]
    assert cacheable(replies) == {}


def test_no_answer_of_yourls_api_may_be_cached(server):
    call = "/yourls-api.php?" + urlencode({"signature": server.key, "action": "shorturl", "url": TARGET})
    formats = ["json", "jsonp", "xml", "simple"]
    assert cacheable({one: server.request("GET", f"{call}&format={one}") for one in formats}) == {}


def test_no_form_notice_or_status_page_may_be_cached(server):
    server.create(custom_alias="locked", password="a password")
    server.create(custom_alias="once", max_clicks=1)
    paths = ["locked", "once", "once+", "absent", "app/report", "healthz", "readyz", "metrics"]
    assert cacheable({path: server.api("GET", "/" + path) for path in paths}) == {}
