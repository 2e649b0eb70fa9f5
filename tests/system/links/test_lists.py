"""What the web app's list needs: orders, tags, trends and free aliases."""

import pytest

from harness import TARGET, eventually


def paged(server, query):
    codes, cursor = [], ""
    while cursor is not None:
        page = server.api("GET", f"urls?limit=2&{query}&cursor={cursor}").json
        codes, cursor = codes + [link["short_code"] for link in page["items"]], page["next_cursor"]
    return codes


@pytest.mark.clickhouse
def test_every_order_pages_through_its_filters(server):
    for code in ["m1", "Zed", "abc", "ABC", "b-1"]:
        server.create(custom_alias=code, tags=["odd"] if code[0].islower() else [])
    server.import_file(f"url,code,clicks,tags\n{TARGET},old,2,odd")
    server.visit_many([("Zed", "")] * 3 + [("m1", "")])
    eventually(lambda: [server.clicks("Zed"), server.clicks("m1")] == [3, 1])

    assert paged(server, "sort=oldest") == ["m1", "Zed", "abc", "ABC", "b-1", "old"]
    assert paged(server, "sort=newest") == paged(server, "") == paged(server, "sort=oldest")[::-1]
    assert paged(server, "sort=code") == ["abc", "ABC", "b-1", "m1", "old", "Zed"]
    assert paged(server, "sort=code&tag=odd") == ["abc", "b-1", "m1", "old"]
    assert paged(server, "sort=clicks") == ["Zed", "old", "m1", "b-1", "ABC", "abc"]
    assert paged(server, "sort=clicks&tag=odd") == ["old", "m1", "b-1", "abc"]
    assert server.api("GET", "urls?sort=size").error == (400, "INVALID_REQUEST")
    for order in ["newest", "code", "clicks"]:
        assert server.api("GET", f"urls?sort={order}&cursor=x").error == (400, "INVALID_REQUEST")

    links = [{"code": "Zed"}, {"code": "none"}, {"code": "abc", "domain": "127.0.0.1"}]
    week, missing, quiet = server.api("POST", "stats/trends?tz=Asia/Tokyo", {"links": links}).json["items"]
    assert (len(week), sum(week[-2:]), missing, quiet) == (14, 3, None, [0] * 14)


def test_tags_are_counted_without_deleted_links(server):
    server.create(tags=["b", "a"])
    server.create(tags=["b"])
    server.api("DELETE", "urls/" + server.create(tags=["b", "c"])["short_code"])
    server.new_team("other").create(tags=["theirs"])
    assert server.api("GET", "tags").json["items"] == [{"tag": "a", "links": 1}, {"tag": "b", "links": 2}]


def test_an_alias_is_checked_as_a_create_would(linnet):
    server = linnet.serve("--set", "auth.anonymous=true")
    team = server.new_team("team")
    server.create(custom_alias="taken")
    for alias in ["free", "taken", "a b", "api", "login"]:
        checked = team.api("GET", "aliases/" + alias.replace(" ", "%20")).json
        created = team.api("POST", "urls", {"long_url": TARGET, "custom_alias": alias}).json
        assert (checked["available"], checked["error"]) == (alias == "free", created.get("error"))
    assert server.using("").api("GET", "aliases/free").status == 401
