"""Many connections that are ready in one turn of the loop, with io_uring and without."""

import socket
import struct
from contextlib import ExitStack

import pytest

from harness import TARGET, get

# More than two batches.
CONNECTIONS = 150


@pytest.fixture(params=["true", "false"], ids=["io_uring", "plain"])
def busy(request, linnet):
    """A server of one thread, the connections that it has taken, and a code for each."""
    server = linnet.serve(LINNET_HTTP_IO_URING=request.param, LINNET_HTTP_THREADS="1")
    items = [{"long_url": f"{TARGET}/{number}"} for number in range(CONNECTIONS)]
    codes = [link["short_code"] for link in server.api("POST", "urls/bulk", {"items": items}).json["items"]]
    with ExitStack() as stack:
        wires = [stack.enter_context(server.connect()) for _ in codes]
        for wire, code in zip(wires, codes):
            wire.send(get("/" + code))
            assert wire.reply().status == 302
        yield server, wires, codes
    can_batch = request.param == "true" and "Cannot use io_uring" not in server.log()
    assert (server.metric("linnet_http_batches_total") > 0) == can_batch


def test_each_gets_its_own_answer_whatever_the_size_of_its_head(busy):
    server, wires, codes = busy
    # These lie on both sides of what one batched read takes.
    for least in (0, 3900, 8000):
        with server.paused():
            for more, (wire, code) in enumerate(zip(wires, codes)):
                wire.send(get("/" + code, f"Cookie: {'c' * (least + more)}\r\n"))
        assert [wire.reply().headers["X-Shortener-Code"] for wire in wires] == codes


def test_half_a_request_is_not_mixed_with_anothers(busy):
    server, wires, codes = busy
    with server.paused():
        for wire, code in zip(wires, codes):
            wire.send(get("/" + code) + get("/" + code)[:9])
    assert [wire.reply().headers["X-Shortener-Code"] for wire in wires] == codes
    with server.paused():
        for wire, code in reversed(list(zip(wires, codes))):
            wire.send(get("/" + code)[9:])
    assert [wire.reply().headers["X-Shortener-Code"] for wire in wires] == codes


def test_those_that_leave_cost_the_others_nothing(busy):
    server, wires, codes = busy
    with server.paused():
        for wire, code in zip(wires, codes):
            wire.send(get("/" + code))
        for wire in wires[1::3]:
            wire.socket.shutdown(socket.SHUT_WR)
        for wire in wires[2::3]:
            wire.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            wire.close()
    for first in (0, 1):
        assert [wire.reply().headers["X-Shortener-Code"] for wire in wires[first::3]] == codes[first::3]
    assert all(wire.is_closed() for wire in wires[1::3])


@pytest.mark.parametrize("after", ["", "\r\n", get("/unwanted")], ids=["nothing", "line", "request"])
def test_newcomers_that_ask_once_get_a_whole_answer_and_the_end(busy, after):
    server, _, codes = busy
    paths = ["/app/openapi.yaml", *("/" + code for code in codes)]
    with ExitStack() as stack:
        with server.paused():
            silent, *wires = [stack.enter_context(server.connect()) for _ in range(len(paths) + 1)]
            for wire, path in zip(wires, paths):
                wire.send(get(path, "Connection: close\r\n") + after)
        assert wires[0].reply().body == server.visit("app/openapi.yaml").body
        assert [wire.reply().headers["X-Shortener-Code"] for wire in wires[1:]] == codes
        assert all(wire.is_closed() for wire in wires)
        silent.send(get("/" + codes[0]))
        assert silent.reply().status == 302


def test_one_that_does_not_read_holds_up_no_other(busy):
    server, (deaf, *wires), (_, *codes) = busy
    deaf.send(get("/app/openapi.yaml") * 200)
    for _ in range(5):
        with server.paused():
            for wire, code in zip(wires, codes):
                wire.send(get("/" + code))
        assert [wire.reply().headers["X-Shortener-Code"] for wire in wires] == codes
    replies = [deaf.reply() for _ in range(200)]
    assert {reply.status for reply in replies} == {200} and len({reply.body for reply in replies}) == 1
