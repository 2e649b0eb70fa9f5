import pytest

from harness import TARGET, eventually
from vendors import KEY, Vendors

OVER, PAST = "https://over.example/sold-out", "2020-01-01T00:00:00Z"


def test_an_expired_link_leads_there_uncached_and_uncounted(team):
    code, later = team.create(expired_url=OVER, redirect_type=301)["short_code"], team.create()["short_code"]
    team.edit(code, expires_at=PAST)
    reply = team.visit(code)
    assert reply.status == 302
    assert reply.headers["Location"] == OVER
    assert reply.headers["Cache-Control"] == "private, no-store"
    team.visit(later)
    eventually(lambda: team.clicks(later) == 1)
    assert team.clicks(code) == 0
    team.edit(code, expired_url=None)
    assert team.visit(code).status == 403


def test_a_used_up_link_leads_there(team):
    code = team.create(expired_url=OVER, max_clicks=1)["short_code"]
    assert [team.visit(code).headers["Location"] for _ in range(3)] == [TARGET, OVER, OVER]


@pytest.mark.embedded
def test_it_comes_before_the_domains(shared, team):
    host = shared.new_domain(team)
    team.api("PATCH", "domains/" + host, {"expired_url": TARGET + "/domain"})
    code = team.create(domain=host)["short_code"]
    team.edit(code, "domain=" + host, expired_url=OVER, expires_at=PAST)
    assert team.visit(code, {"Host": host}).headers["Location"] == OVER


@pytest.mark.embedded
@pytest.mark.parametrize("status", ["disabled", "quarantined", "banned"])
def test_a_stopped_link_does_not_lead_there(shared, team, status):
    url = f"https://{status}.example/"
    code = team.create(url, expired_url=url + "over")["short_code"]
    shared.admin.edit(code, "workspace=" + team.workspace, status=status, expires_at=PAST)
    assert "Location" not in team.visit(code).headers


@pytest.mark.embedded
def test_it_has_the_checks_of_a_target(shared, team):
    shared.admin.made("rules", pattern="blocked.example")
    link = team.create()
    for url, error in [
        ("javascript:alert(1)", (400, "INVALID_URL")),
        ("https://intranet.local/", (400, "INVALID_URL")),
        (link["short_url"], (400, "INVALID_URL")),
        ("https://blocked.example/", (403, "URL_BLOCKED")),
    ]:
        assert team.api("POST", "urls", {"long_url": TARGET, "expired_url": url}).error == error, url
        assert team.api("PATCH", "urls/" + link["short_code"], {"expired_url": url}).error == error, url
    assert team.create(expired_url="https://bit.ly/x")["status"] == "quarantined"
    assert team.edit(link["short_code"], expired_url="https://bit.ly/x")["status"] == "quarantined"


@pytest.mark.embedded
def test_it_is_not_followed_once_it_is_blocked(shared, team):
    code = team.create(expired_url="https://blocked-later.example/")["short_code"]
    team.edit(code, expires_at=PAST)
    assert team.visit(code).status == 302
    shared.admin.made("rules", pattern="blocked-later.example")
    assert team.visit(code).status == 403


@pytest.mark.embedded
def test_it_is_scanned(linnet, services):
    google = services.start(Vendors)
    google.threats = {"over.example/": b""}
    server = linnet.serve(
        LINNET_SCAN_SERVICE="safe_browsing", LINNET_SCAN_API_KEY=KEY, LINNET_SCAN_URL=google.url
    )
    refused = server.new_team("team").api("POST", "urls", {"long_url": TARGET, "expired_url": OVER})
    assert refused.error == (403, "URL_BLOCKED")
    code = server.create(expired_url=OVER)["short_code"]
    eventually(lambda: server.link(code)["scan_status"] == "unsafe")
