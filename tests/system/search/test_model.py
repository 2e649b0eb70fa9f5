"""After seeded random changes, every filter and order pages through what a plain model says."""

from collections import Counter
from urllib.parse import urlencode

import pytest

from installation import HOST, MOST_UNINDEXED, SETTINGS
from link_model import in_order
from random_changes import OWN_HOST, RandomChanges

ORDERS = ["newest", "oldest", "code", "clicks"]
STATUSES = ["active", "disabled", "expired", "exhausted", "scheduled", "deleted", "banned"]
SEARCHES = ["cafe", "lodz STRASSE", "sondag da", "東京", "%_", "a_b", "v1.x", "er-1", "guide.pdf", "absent"]
FILTERS = [
    {},
    *({"status": status} for status in STATUSES),
    *({"q": text} for text in SEARCHES),
    {"tag": "Sale"},
    {"tag": "Été", "status": "disabled"},
    {"domain": HOST, "tag": "print"},
    {"domain": OWN_HOST},
    {"q": OWN_HOST + " spring"},
    {"q": "example", "status": "deleted"},
    {"q": "shop", "tag": "sale 2030", "status": "active", "domain": HOST},
]


def pages_of(admin, query, size):
    cursor = ""
    while cursor is not None:
        reply = admin.api("GET", "urls?" + urlencode(query | {"limit": size, "cursor": cursor}))
        assert reply.status == 200, (query, reply.body)
        page = reply.json
        cursor = page["next_cursor"]
        yield page


def check_list(admin, query, expected, lagging):
    """The links in `lagging` must be there, in any place."""
    pages = list(pages_of(admin, query, min(1000, len(expected) // 2 + 1)))
    listed = [item for page in pages for item in page["items"]]
    shown = [(item["short_url"], item["status"]) for item in listed]
    wanted = [(link.short_url, link.status) for link in expected]
    if lagging:
        assert sorted(shown) == sorted(wanted), query
        shown, wanted = ([one for one in side if one[0] not in lagging] for side in (shown, wanted))
    assert shown == wanted, query
    assert {page.get("total") for page in pages} == {len(expected) if "count" in query else None}, query


def check_lists(changes, round_number, may_lag):
    changes.await_clicks()
    lagging = {link.short_url for link in changes.visited if may_lag}
    for workspace, links in changes.links.items():
        ids = [link.fields["external_id"] for link in links if "external_id" in link.fields]
        filters = FILTERS + [{"external_id": one} for one in [*ids[-2:], "order-"]]
        for number, chosen in enumerate(filters if workspace == "default" else [{}, {"q": "cafe"}]):
            matches = [link for link in links if link.matches(**chosen)]
            for place, order in enumerate(ORDERS):
                # Each question has a total in every other round.
                total = {"count": "true"} if (round_number + number + place) % 2 else {}
                query = chosen | total | {"sort": order, "workspace": workspace}
                check_list(
                    changes.admin, query, in_order(matches, order), lagging if order == "clicks" else ()
                )
        check_tags(changes.admin, workspace, links)


def check_tags(admin, workspace, links):
    counts = Counter(tag.casefold() for link in links if not link.is_deleted for tag in link.tags)
    listed = admin.api("GET", "tags?workspace=" + workspace).json["items"]
    assert sorted((one["tag"].casefold(), one["links"]) for one in listed) == sorted(counts.items())


@pytest.mark.shards
def test_every_list_is_as_the_model_says(linnet):
    changes = RandomChanges(linnet.serve(**SETTINGS), seed=1)
    changes.import_old_links(30)
    changes.make(120)
    check_lists(changes, 0, may_lag=False)
    assert changes.admin.metric("linnet_list_index_bytes") == 0

    changes.import_old_links(200)
    changes.import_old_links(MOST_UNINDEXED - 200, are_plain=True)
    changes.admin.search("cafe")
    assert changes.admin.metric("linnet_list_index_bytes") > 0

    # The index has some of these from before the restart, and the rest from after it.
    changes.visited.clear()
    changes.make(70)
    changes.await_clicks()
    changes.admin.search("cafe")
    assert changes.admin.stop() == 0
    changes.admin = linnet.serve(**SETTINGS)
    changes.make(70)
    check_lists(changes, 1, may_lag=True)
    assert {link.status for link in changes.links["default"]} == set(STATUSES) - {"banned"}
