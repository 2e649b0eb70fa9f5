"""What every kind of installation must be able to do. Each needs a file or library that could be left out."""

import http.client
import re
import socket
import ssl
from contextlib import closing

from bare_system import HOST
from harness import TARGET, at, eventually


def check_the_app(server):
    page = server.visit("app/")
    assert page.status == 200
    script = re.search(r'<script[^>]* src="([^"]+)"', page.body.decode())[1]
    assert (
        "javascript"
        in server.request("GET", script if script[0] == "/" else "/app/" + script).headers["Content-Type"]
    )


def check_a_click_has_its_country(server):
    code = server.create()["short_code"]
    browser = {"User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0"}
    assert server.visit(code, at("133.11.0.1") | browser).headers["Location"] == TARGET
    server.await_clicks(1)
    assert [item["value"] for item in server.api("GET", f"urls/{code}/stats").json["countries"]] == ["JP"]


def check_time_zones(server):
    # Chromium calls India's zone by its older name.
    for zone in ["Asia/Kolkata", "Asia/Calcutta"]:
        stats = server.api("GET", f"stats?from=2026-03-01&to=2026-03-01&tz={zone}")
        assert stats.status == 200, stats.body
        assert stats.json["series"][0]["start"] == "2026-02-28T18:30:00Z"


def target_over_https(code, authority, port=443):
    context = ssl.create_default_context(cafile=authority)
    with closing(http.client.HTTPConnection(HOST)) as connection:
        connection.sock = context.wrap_socket(
            socket.create_connection(("127.0.0.1", port)), server_hostname=HOST
        )
        connection.request("GET", "/" + code)
        return connection.getresponse().headers["Location"]


def check_https_by_acme(server, pebble):
    link = server.create()
    assert link["short_url"].startswith(f"https://{HOST}/")

    def is_served():
        try:
            return target_over_https(link["short_code"], pebble.root) == TARGET
        except (ssl.SSLError, ConnectionError):
            return False

    eventually(is_served)


def await_backup(server):
    eventually(lambda: server.metric("linnet_backup_time_seconds") > 0, patience=90)
