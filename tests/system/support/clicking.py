"""Makes clicks with chosen traits, and reads them back."""

import csv
import http.client
import io
import json
from contextlib import closing, contextmanager
from urllib.parse import urlencode

from city_database import BERLIN
from harness import PATIENCE

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/17.5 Mobile/15E148 Safari/604.1"
)
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"
GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"


def visitor(place=BERLIN, agent=FIREFOX, number=1):
    """The headers of one of the visitors in a place of `city_database`."""
    return {"X-Forwarded-For": place.address(number), "User-Agent": agent}


def click(admin, visits):
    """Each visit is a path and its headers. It returns once all are counted."""
    before = admin.metric("linnet_clicks_counted_total")
    for path, headers in visits:
        assert admin.visit(path, headers).status == 302, path
    admin.await_clicks(before + len(visits))


def ask(caller, path, **parameters):
    """A list stands for a repeated parameter."""
    return caller.api("GET", f"{path}?{urlencode(parameters, doseq=True)}")


def answer(caller, path="stats", **parameters):
    reply = ask(caller, path, **parameters)
    assert reply.status == 200, reply.body
    return reply.json


def counts(breakdown):
    return {item["value"]: item["clicks"] for item in breakdown}


def rows_of(reply):
    """Of a CSV, with its header first."""
    assert reply.status == 200, reply.body
    return list(csv.reader(io.StringIO(reply.body.decode("utf-8-sig"), newline="")))


@contextmanager
def live_clicks(caller, **parameters):
    """Gives an iterator over the live stream's clicks."""
    with closing(http.client.HTTPConnection(*caller.address, timeout=PATIENCE)) as connection:
        path = "/api/v1/stats/live?" + urlencode(parameters, doseq=True)
        connection.request("GET", path, None, {"Authorization": "Bearer " + caller.key})
        with connection.getresponse() as response:
            assert response.status == 200
            yield (json.loads(line[5:]) for line in response if line.startswith(b"data:"))
