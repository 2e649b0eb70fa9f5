"""Links from before the list indexes and extra aliases are found and mended as any others."""

import pytest

from feature_skips import require, require_none
from harness import TARGET, eventually
from installation import outgrow_reading_whole


@pytest.fixture
def old(earlier, store_kind):
    require_none(earlier, "extra aliases")
    require(earlier, "import")
    if store_kind != "sqlite":
        require(earlier, store_kind)
    return earlier.serve()


@pytest.mark.shards
def test_they_are_searched_ordered_and_renamed(linnet, old):
    old.create(custom_alias="twice", title="Café", tags=["Sale", "sale"])
    old.import_file(f"code,url,tags,clicks\ncounted,{TARGET},Sale,70\n")
    outgrow_reading_whole(old)
    assert old.stop() == 0

    server = linnet.serve()
    assert server.search("CAFE") == ["twice"]
    assert server.codes("tag=SALE&sort=clicks") == ["counted", "twice"]
    assert server.api("GET", "tags").json["items"] == [{"tag": "Sale", "links": 2}]
    assert server.api("PATCH", "tags/sale", {"name": "offer"}).json["changed"] == 2
    assert server.link("twice")["tags"] == ["offer"]


@pytest.mark.shards
def test_an_old_node_answers_410_for_an_extra_alias(linnet, old, store_kind):
    if store_kind == "sqlite":
        pytest.skip("the embedded store has one node")
    code = old.create()["short_code"]
    new = linnet.node()
    new.edit(code, aliases=["also"], external_id="sku")
    assert new.visit("also").status == 302
    eventually(lambda: old.visit("also").status == 410)
    assert old.visit(code).headers["Location"] == TARGET
