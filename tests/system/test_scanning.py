import pytest

from harness import TARGET, eventually
from vendors import KEY, Vendors, google_error

EVIL = "https://a.b.evil.example/login/x.html?y"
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
