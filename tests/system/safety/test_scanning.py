import re
import time

import pytest

from fake_clock import Clock
from harness import TARGET, eventually
from vendors import KEY, Vendors, google_error

EVIL = "https://a.b.evil.example/login/x.html?y"
CREDIT = b"Advisory provided by Google"
QUOTA = google_error(429, "RESOURCE_EXHAUSTED", "Quota exceeded.")


@pytest.fixture(params=["safe_browsing", "web_risk"])
def google(request, linnet, services):
    vendor = services.start(Vendors)
    vendor.threats = {"evil.example/login/": b"", "canary.example/": b"\x01"}
    settings = {
        "SCAN_SERVICE": request.param,
        "SCAN_API_KEY": KEY,
        "SCAN_URL": vendor.url,
        "AUTH_ANONYMOUS": "true",
    }
    linnet.environment |= {"LINNET_" + name: value for name, value in settings.items()}
    return vendor


def await_state(server, link, *state):
    def now():
        latest = server.api("GET", "urls/" + link["short_code"]).json
        return latest["status"], latest["scan_status"]

    eventually(lambda: now() == state)


def test_every_destination_is_scanned_and_again_after_an_edit(linnet, google):
    server = linnet.serve()
    anyone = server.using("")
    assert anyone.api("POST", "urls", {"long_url": EVIL}).error == (403, "URL_BLOCKED")
    assert anyone.create("https://canary.example/")["status"] == anyone.create()["status"] == "active"

    hidden = server.create(split=[{"long_url": TARGET}, {"long_url": EVIL}])
    plain = server.create()
    assert (hidden["status"], hidden["scan_status"]) == ("active", "pending")
    await_state(server, hidden, "quarantined", "unsafe")
    await_state(server, plain, "active", "clean")
    server.api(
        "PATCH", "urls/" + plain["short_code"], {"rules": [{"if": {"countries": ["JP"]}, "long_url": EVIL}]}
    )
    await_state(server, plain, "quarantined", "unsafe")
    assert server.visit(plain["short_code"]).status == 200
    assert server.api("GET", "audit?limit=1").json["items"][0]["actor"]["kind"] == "server"
    assert all("SOCIAL_ENGINEERING" in report["reason"] for report in server.every_item("reports"))
    assert len(server.every_item("reports")) == 2 and KEY not in server.log()

    # An admin's release stands, until the destinations change.
    server.api("PATCH", "urls/" + plain["short_code"], {"status": "active"})
    server.api("DELETE", "urls/" + plain["short_code"])
    server.api("POST", f"urls/{plain['short_code']}/restore")
    await_state(server, server.create(), "active", "clean")
    await_state(server, plain, "active", "unsafe")


@pytest.mark.embedded
@pytest.mark.parametrize(
    "fault",
    [QUOTA, (503, b""), (200, b"\xff<html>"), "silence"],
    ids=["quota", "down", "nonsense", "silence"],
)
def test_an_outage_holds_only_anonymous_links_and_only_until_their_scan(linnet, google, fault):
    server = linnet.serve()
    old = server.create()
    await_state(server, old, "active", "clean")
    team = server.new_team("team")
    sly = "urls/" + team.create()["short_code"]
    google.fault = fault
    assert team.api("PATCH", sly, {"status": "disabled", "long_url": EVIL}).json["status"] == "quarantined"
    fine, evil = (server.using("").create(url) for url in ("https://fine.example/", EVIL))
    trusted = server.create("https://new.example/")
    assert (fine["status"], fine["scan_status"]) == ("quarantined", "pending")
    assert [server.visit(link["short_code"]).status for link in (old, trusted, fine)] == [302, 302, 200]
    assert server.metric('linnet_breaker_open{service="scanner"}') == 1

    server.stop(9)
    google.fault = None
    server = linnet.serve()
    await_state(server, fine, "active", "clean")
    await_state(server, evil, "quarantined", "unsafe")
    assert server.visit(fine["short_code"]).status == 302
    assert sum("SOCIAL_ENGINEERING" in report["reason"] for report in server.every_item("reports")) == 2


@pytest.mark.embedded
def test_a_rescan_finds_links_that_were_there_before(linnet, google):
    server = linnet.serve(LINNET_SCAN_SERVICE="", LINNET_SCAN_API_KEY="")
    server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 250})
    link = server.create(EVIL)
    assert link["scan_status"] == "not_scanned"
    server.stop()

    server = linnet.serve(LINNET_SCAN_API_KEY="wrong")
    eventually(lambda: "scan.api_key" in server.log())
    server.stop()
    await_state(linnet.serve(), link, "quarantined", "unsafe")


def quarantined_by_google(server):
    link = server.create(EVIL)
    await_state(server, link, "quarantined", "unsafe")
    return link


def await_scans(server):
    """Changes are scanned in order, so after this only a verdict's expiry brings another scan."""
    await_state(server, server.create(), "active", "clean")


def edit(server, link, **fields):
    reply = server.api("PATCH", f"urls/{link['short_code']}", fields)
    assert reply.status == 200, reply.body


@pytest.mark.embedded
def test_only_the_warning_for_googles_verdict_credits_google(linnet, google):
    server = linnet.serve()
    by_admin, by_reputation = server.create(), server.using("").create("https://bit.ly/x")
    edit(server, by_admin, status="quarantined")
    by_google = quarantined_by_google(server)

    def warning(link):
        reply = server.visit(link["short_code"])
        assert reply.status == 200
        return reply.body

    assert re.search(rb'<a [^>]*href="https://[\w.]*google\.com/[^>]*>' + CREDIT, warning(by_google))
    assert CREDIT not in warning(by_admin)
    assert CREDIT not in warning(by_reputation)


@pytest.mark.embedded
def test_a_clean_verdict_lifts_googles_quarantine_once_the_last_has_expired(linnet, google):
    clock, google.verdict_seconds = Clock(linnet), 0
    server = linnet.serve()
    link = quarantined_by_google(server)
    await_scans(server)

    scans = server.metric("linnet_links_scanned_total")
    clock.set(60)
    eventually(lambda: server.metric("linnet_links_scanned_total") > scans)
    assert server.link(link["short_code"])["status"] == "quarantined"

    await_scans(server)
    google.threats = {}
    clock.set(120)
    await_state(server, link, "active", "clean")
    assert server.visit(link["short_code"]).headers["Location"] == EVIL
    eventually(lambda: server.every_item("reports") == [])
    assert [report["resolution"] for report in server.every_item("reports?status=all")] == ["released"]


@pytest.mark.parametrize("google", ["safe_browsing"], indirect=True)
def test_a_clean_verdict_after_a_restart_lifts_no_other_stop(linnet, google):
    clock = Clock(linnet)
    server = linnet.serve()
    stopped = {
        "by an admin": server.create(),
        "by its reputation": server.using("").create("https://bit.ly/x"),
        "disabled": server.create(),
        "by an admin, after a release": quarantined_by_google(server),
        "disabled after Google's verdict": quarantined_by_google(server),
        "by an admin, on top of Google's verdict": quarantined_by_google(server),
    }
    edit(server, stopped["by an admin, on top of Google's verdict"], status="quarantined")
    edit(server, stopped["disabled after Google's verdict"], status="disabled")
    edit(server, stopped["by an admin"], status="quarantined", long_url=EVIL)
    edit(server, stopped["by its reputation"], long_url=EVIL)
    edit(server, stopped["disabled"], status="disabled", long_url=EVIL)
    edit(server, stopped["by an admin, after a release"], status="active")
    edit(server, stopped["by an admin, after a release"], status="quarantined")
    google.threats["worse.example/"] = b""
    stopped["still unsafe"] = server.create("https://worse.example/")
    await_state(server, stopped["still unsafe"], "quarantined", "unsafe")
    # Its verdict is the last to expire.
    last = quarantined_by_google(server)
    await_scans(server)
    assert server.stop() == 0

    clock.set(google.verdict_seconds + 60)
    del google.threats["evil.example/login/"]
    server = linnet.serve()
    await_state(server, last, "active", "clean")
    assert [why for why, link in stopped.items() if server.visit(link["short_code"]).status == 302] == []


@pytest.mark.embedded
@pytest.mark.parametrize("google", ["web_risk"], indirect=True)
def test_an_unsafe_verdict_refuses_new_links_only_until_it_expires(linnet, google):
    team = linnet.serve().new_team("team")

    def status_of(url):
        time.sleep(0.1)
        return team.api("POST", "urls", {"long_url": url}).status

    lasting, brief = EVIL + "=lasting", EVIL + "=brief"
    assert status_of(lasting) == 403
    google.verdict_seconds = 1
    assert status_of(brief) == 403
    google.threats = {}
    eventually(lambda: status_of(brief) == 201)
    assert status_of(lasting) == 403
