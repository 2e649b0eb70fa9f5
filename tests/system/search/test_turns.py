"""Heavy calls take turns, and one whose client has left is dropped. Only orders and counts are checked."""

import json
from contextlib import ExitStack

import pytest

from harness import TARGET, eventually, get
from http2 import Http2
from installation import create_many

pytestmark = pytest.mark.embedded
ABANDONED = "linnet_abandoned_calls_total"
BODY = json.dumps({"items": [{"long_url": TARGET}]})
CALLS_UNDER_WAY = 2
FLOOD = 60
# So many that a list takes far longer than reading a request does.
LINKS = 300


def announce_bulk_call(caller):
    """The server answers 100 when it is ready to read the body."""
    wire = caller.connect()
    wire.send(
        f"POST /api/v1/urls/bulk HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {caller.key}\r\n"
        f"Expect: 100-continue\r\nContent-Length: {len(BODY)}\r\n\r\n"
    )
    return wire


def finish(wire):
    wire.send(BODY)
    return wire.reply().status


def test_a_callers_third_bulk_call_waits_unread_and_holds_up_nobody_else(shared, team):
    with ExitStack() as held:
        under_way = [held.enter_context(announce_bulk_call(team)) for _ in range(CALLS_UNDER_WAY)]
        assert [wire.reply().status for wire in under_way] == [100, 100]
        waiting = held.enter_context(announce_bulk_call(team))

        for other in [shared.new_team(), team.new_key("editor", team.workspace)]:
            assert len(create_many(other, 1)) == 1
        assert team.create()["short_code"] in team.codes()
        assert not waiting.has_news()

        assert finish(under_way[0]) == 200
        assert waiting.reply().status == 100
        assert finish(waiting) == 200


def test_another_tenants_list_passes_a_flood_that_came_first(serve_tls, authority):
    server = serve_tls()
    other = server.new_team("other")
    create_many(server, LINKS)
    # So that the server knows the key, and need not read it first.
    other.codes()
    with Http2(server, authority) as client:
        for _ in range(FLOOD):
            client.start("GET", "/api/v1/urls?q=absent")
        client.key = other.key
        last = client.start("GET", "/api/v1/urls?q=absent")
        assert client.reply(last).status == 200
        # One connection has the answers in the order that the server gave them.
        assert list(client.heads).index(last) < FLOOD / 2


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/urls?q=absent",
        "/api/v1/tags",
        "/api/v1/export?q=absent",
        "/rest/v3/short-urls?searchTerm=absent",
        "/yourls-api.php?action=stats&filter=top&limit=1&signature={key}",
    ],
    ids=["search", "tags", "export", "Shlink", "YOURLS"],
)
def test_waiting_lists_are_dropped_when_their_clients_leave(shared, team, path):
    create_many(team, LINKS)
    before = shared.admin.metric(ABANDONED)
    fields = f"Authorization: Bearer {team.key}\r\nX-Api-Key: {team.key}\r\n"
    with team.paused():
        for _ in range(FLOOD):
            with team.connect() as wire:
                wire.send(get(path.format(key=team.key), fields))
    eventually(lambda: shared.admin.metric(ABANDONED) > before + FLOOD / 2)
    assert len(team.codes("limit=1")) == 1


def test_a_waiting_bulk_call_is_dropped_when_its_client_leaves(linnet):
    # With one thread, an answer shows that the server has seen all that came before its request.
    server = linnet.serve("--threads", "1")
    with ExitStack() as held:
        under_way = [held.enter_context(announce_bulk_call(server)) for _ in range(CALLS_UNDER_WAY)]
        assert [wire.reply().status for wire in under_way] == [100, 100]
        with announce_bulk_call(server) as leaving:
            leaving.send(BODY)
        server.create()
        assert [finish(wire) for wire in under_way] == [200, 200]
    eventually(lambda: server.metric(ABANDONED) == 1)
    assert len(server.codes()) == 1 + CALLS_UNDER_WAY
