"""A link's aliases, its external_id and its expired_url reach wherever the link does.

Backups and `linnet move` are in upgrade/test_upgrade.py, with every other kind of record.
"""

import pytest
from services.daemon import free_port
from services.redis import Redis

from harness import NO_ARCHIVING, TARGET, eventually
from records.features import output_of
from sample_proxies import Varnish

pytestmark = pytest.mark.embedded
OVER = TARGET + "/over"


def furnish(server, count=1):
    for number in range(count):
        fields = {"external_id": f"id-{number}", "expired_url": OVER}
        server.create(custom_alias=f"link-{number}", aliases=[f"also-{number}", f"was-{number}"], **fields)
        server.edit(f"link-{number}", aliases=[f"also-{number}"])


def check_is_whole(server, count=1):
    for number in range(count):
        assert server.visit(f"also-{number}").headers["X-Shortener-Code"] == f"link-{number}"
        assert server.visit(f"was-{number}").status == 410
        repeated = server.api("POST", "urls", {"long_url": TARGET, "external_id": f"id-{number}"})
        assert repeated.error == (409, "EXTERNAL_ID_TAKEN")
        assert server.codes(f"external_id=id-{number}") == [f"link-{number}"]
        server.edit(f"also-{number}", aliases=[f"was-{number}"], expires_at="2020-01-01T00:00:00Z")
        assert server.visit(f"was-{number}").headers["Location"] == OVER
    assert len(server.codes()) == count


def check_changes_reach(visited, editor):
    assert visited.visit("also").status == 404
    code = editor.create()["short_code"]
    editor.edit(code, aliases=["also"])
    assert visited.visit("also").headers["Location"] == TARGET
    editor.edit(code, long_url=TARGET + "/new")
    eventually(lambda: visited.visit("also").headers["Location"] == TARGET + "/new")
    editor.edit(code, aliases=[])
    eventually(lambda: visited.visit("also").status == 410)
    editor.edit(code, aliases=["also"])
    eventually(lambda: visited.visit("also").status == 302)
    editor.api("DELETE", "urls/" + code)
    eventually(lambda: visited.visit("also").status == 410)


@pytest.mark.heavy
@pytest.mark.parametrize("shards, cache", [(3, "memory"), (0, "Redis")])
def test_changes_reach_another_node(linnet, services, shared_postgres, new_database, shards, cache):
    linnet.use_postgres(shared_postgres, new_database(), [new_database() for _ in range(shards)])
    if cache == "Redis":
        linnet.environment |= {"LINNET_REDIS_URL": services.start(Redis).url(), "LINNET_CACHE_MEMORY_MB": "0"}
    editor = linnet.node()
    check_changes_reach(linnet.node("--role", "redirect"), editor)


def test_another_region_writes_them_through_its_home(linnet, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    home = linnet.node()
    away = linnet.node(LINNET_REGION_HOME_URL=home.url)
    furnish(away)
    check_is_whole(away)
    check_changes_reach(home, away)


@pytest.mark.heavy
def test_a_cdn_forgets_an_alias_with_its_link(linnet, services):
    port = free_port()
    server = linnet.serve(LINNET_CDN_KIND="http", LINNET_CDN_URLS=f"http://127.0.0.1:{port}")
    services.start(Varnish, port, server.port)
    front = server.using("")
    front.address = ("127.0.0.1", port)
    code = server.create(aliases=["kept", "removed"], redirect_type=301)["short_code"]
    assert {front.visit(alias).status for alias in ["kept", "removed"] * 3} == {301}
    assert server.metric('linnet_visits_total{outcome="redirected"}') == 2
    server.edit(code, long_url=TARGET + "/new", aliases=["kept"])
    eventually(lambda: front.visit("kept").headers["Location"] == TARGET + "/new")
    eventually(lambda: front.visit("removed").status == 410)


@pytest.mark.parametrize("first_count", [0, 2])
def test_a_reshard_keeps_them(linnet, shared_postgres, new_database, first_count):
    home, shards = new_database(), [new_database() for _ in range(3)]
    linnet.use_postgres(shared_postgres, home, shards[:first_count])
    furnish(linnet.node(), 20)
    linnet.use_postgres(shared_postgres, home, shards)
    output_of(linnet, "reshard")
    check_is_whole(linnet.node(), 20)


def test_the_archive_keeps_them(linnet):
    server = linnet.serve(*NO_ARCHIVING)
    furnish(server)
    server.edit("link-0", expires_at="2020-01-01T00:00:00Z")
    assert server.stop() == 0
    server = linnet.serve()
    eventually(lambda: server.metric("linnet_links_archived_total") == 1)
    assert server.visit("also-0").headers["Location"] == OVER
    server.edit("also-0", expires_at=None)
    check_is_whole(server)


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_export_imports_with_them(linnet, kind):
    first, second = (linnet.node("--base-url", "https://sho.rt") for _ in range(2))
    first.create(custom_alias="link", aliases=["a.pdf", "🎉"], external_id="=007", expired_url=OVER)
    file = first.api("GET", "export?format=" + kind).body
    assert first.import_file(file, "on_conflict=update").json["unchanged"] == 1
    assert second.import_file(file).json["created"] == 1
    assert second.api("GET", "export?format=" + kind).body == file
    assert second.visit("a.pdf").headers["X-Shortener-Code"] == "link"
    assert second.codes("external_id=%3D007") == ["link"]


def test_a_spreadsheets_aliases_are_read_as_its_tags_are(team):
    rows = f'one,{TARGET},1a,{OVER}\ntwo,{TARGET},"2a, 2b",\nthree,{TARGET},3a|3b,\n'
    assert team.import_file("code,url,aliases,expired_url\n" + rows).json["errors"] == []
    aliases = {link["short_code"]: link["aliases"] for link in team.every_item("urls")}
    assert aliases == {"one": ["1a"], "two": ["2a", "2b"], "three": ["3a", "3b"]}
    assert team.link("one")["expired_url"] == OVER
