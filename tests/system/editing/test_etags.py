"""No edit overwrites what its caller has not seen."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import TARGET, eventually

CHANGED = (412, "CHANGED")


def test_every_answer_with_a_link_has_its_etag(team):
    made = team.api("POST", "urls", {"long_url": TARGET})
    path = "urls/" + made.json["short_code"]
    read, edited = team.api("GET", path), team.api("PATCH", path, {"title": "New"})
    assert team.every_item("urls")[0]["etag"] == edited.json["etag"]
    team.api("DELETE", path)
    restored, copy = team.api("POST", path + "/restore"), team.api("POST", path + "/duplicate")
    for reply in [made, read, edited, restored, copy]:
        assert reply.headers["ETag"] == reply.json["etag"]
    assert read.json["etag"] == made.json["etag"]
    assert len({reply.json["etag"] for reply in [made, edited, restored]}) == 3


def test_a_stale_if_match_changes_nothing(shared, team):
    link = team.create()
    path, stale = "urls/" + link["short_code"], {"If-Match": link["etag"]}
    latest = team.edit(link["short_code"], title="A teammate's")
    assert team.api("PATCH", path, {"title": "Mine"}, stale).error == CHANGED
    assert team.api("DELETE", path, None, stale).error == CHANGED
    moved = shared.admin.api(
        "POST", f"{path}/move?workspace={team.workspace}", {"workspace": "default"}, stale
    )
    assert moved.error == CHANGED
    assert team.link(link["short_code"]) == latest
    assert team.api("DELETE", path, None, {"If-Match": latest["etag"]}).status == 204


@pytest.mark.embedded
@pytest.mark.parametrize(
    "form, status", [("{}", 200), ("W/{}", 200), ('"other", {}', 200), ("*", 200), ('"other"', 412)]
)
def test_if_match_takes_the_forms_that_clients_and_proxies_send(team, form, status):
    link = team.create()
    condition = {"If-Match": form.format(link["etag"])}
    assert team.api("PATCH", "urls/" + link["short_code"], {"title": "New"}, condition).status == status


@pytest.mark.shards
def test_of_edits_from_one_version_one_wins(team):
    link = team.create()

    def edit(number):
        return team.api(
            "PATCH", "urls/" + link["short_code"], {"title": str(number)}, {"If-Match": link["etag"]}
        )

    with ThreadPoolExecutor(8) as pool:
        statuses = [reply.status for reply in pool.map(edit, range(8))]
    assert sorted(statuses) == [200] + [412] * 7
    assert team.link(link["short_code"])["title"] == str(statuses.index(200))


def test_only_the_click_that_uses_a_link_up_changes_its_etag(team):
    link = team.create(max_clicks=2)
    code = link["short_code"]
    team.visit(code)
    eventually(lambda: team.clicks(code) == 1)
    assert team.link(code)["etag"] == link["etag"]
    team.visit(code)
    assert team.link(code)["etag"] != link["etag"]
    entry = team.every_item(f"urls/{code}/history")[0]
    assert entry["action"] == "link.exhausted"
    assert entry["actor"]["kind"] == "server"


@pytest.mark.embedded
def test_a_page_on_another_site_may_send_if_match_and_read_the_etag(linnet):
    server, origin = linnet.serve(LINNET_HTTP_CORS_ORIGINS="*"), {"Origin": "https://app.example"}
    path = "/api/v1/urls/" + server.create()["short_code"]
    asking = {"Access-Control-Request-Method": "PATCH", "Access-Control-Request-Headers": "if-match"}
    allowed = server.request("OPTIONS", path, None, origin | asking).headers["Access-Control-Allow-Headers"]
    assert "if-match" in allowed.lower()
    assert "etag" in server.api("GET", path, None, origin).headers["Access-Control-Expose-Headers"].lower()
