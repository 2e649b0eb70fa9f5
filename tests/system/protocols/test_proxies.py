"""The sample configurations in deploy/, with the real proxies."""

import threading
from collections import Counter

import pytest
from services.daemon import free_port

from harness import ADMIN_KEY, TARGET, eventually
from mmdb import database_of
from sample_proxies import Caddy, HaProxy, Nginx, Varnish, curl

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]


def check_passes_links_on(proxy, server):
    long_target = f"{TARGET}/{'x' * 16_000}"
    server.made("domains", host="brand.example")
    server.create(long_target, custom_alias="sale", domain="brand.example")
    head = curl(proxy, "brand.example", "sale", "-H", "X-Request-Id: chosen").stdout
    assert head.startswith("HTTP/2 302") and f"location: {long_target}\n" in head
    assert "x-request-id: " in head and "chosen" not in head


def test_nginx(linnet, services, authority):
    server = linnet.serve("--base-url", "https://sho.rt")
    check_passes_links_on(services.start(Nginx, server, authority), server)


def test_caddy_gets_certificates_for_our_domains_only(linnet, services):
    server = linnet.serve("--base-url", "https://sho.rt")
    caddy = services.start(Caddy, server)
    check_passes_links_on(caddy, server)
    assert curl(caddy, "sho.rt", "healthz").stdout.startswith("HTTP/2 200")
    handshake_failed = 35
    assert curl(caddy, "stranger.example", "healthz").returncode == handshake_failed


@pytest.mark.parametrize("kind", ["nginx", "Caddy", "HAProxy", "Varnish"])
def test_a_proxy_carries_the_longest_target_with_a_long_forwarded_query(linnet, services, authority, kind):
    server = linnet.serve("--base-url", "https://sho.rt")
    start, scheme = {
        "nginx": (lambda: services.start(Nginx, server, authority), "https"),
        "Caddy": (lambda: services.start(Caddy, server), "https"),
        "HAProxy": (lambda: services.start(HaProxy, [server, server]), "http"),
        "Varnish": (lambda: services.start(Varnish, free_port(), server.port), "http"),
    }[kind]
    proxy = start()
    # The query nearly fills the 32 KiB that a request's head may have.
    target, query = (TARGET + "/").ljust(16_384, "x"), "?a=".ljust(31_000, "y")
    server.create(target, custom_alias="long", forward_query=True, redirect_type=301)
    # The second answer comes from Varnish's cache.
    for _ in range(2):
        status, *fields = curl(proxy, "sho.rt", "long" + query, scheme=scheme).stdout.splitlines()
        assert status.split()[1] == "301"
        assert f"location: {target}{query}" in map(str.lower, fields)


@pytest.mark.parametrize("kind", ["nginx", "Caddy"])
def test_a_proxy_adds_its_peer_to_x_forwarded_for(linnet, services, authority, kind):
    outer_proxy, stranger, in_nz = "127.0.0.2", "127.0.0.3", "130.0.0.1"
    countries = linnet.home / "countries.mmdb"
    countries.write_bytes(database_of({"country": {"iso_code": "NZ"}}))
    server = linnet.serve(
        "--base-url",
        "https://sho.rt",
        LINNET_HTTP_TRUSTED_PROXIES="127.0.0.1," + outer_proxy,
        LINNET_CLICKS_COUNTRY_DATABASE=countries,
    )
    proxy = services.start(Nginx, server, authority) if kind == "nginx" else services.start(Caddy, server)
    codes = {peer: server.create()["short_code"] for peer in (outer_proxy, stranger)}
    for peer, code in codes.items():
        head = curl(proxy, "sho.rt", code, "--interface", peer, "-H", "X-Forwarded-For: " + in_nz).stdout
        assert head.startswith("HTTP/2 302")
    server.await_clicks(2)
    seen = {peer: server.every_item(f"urls/{code}/clicks")[0]["country"] for peer, code in codes.items()}
    assert seen == {outer_proxy: "NZ", stranger: "unknown"}


def test_a_rolling_restart_fails_no_request_and_loses_no_click(linnet, services, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    linnet.environment["LINNET_HTTP_DRAIN_DELAY_SECONDS"] = "2"
    nodes = [linnet.node("--listen", f"127.0.0.1:{free_port()}") for _ in range(2)]
    front = nodes[0].using(ADMIN_KEY)
    front.address = "127.0.0.1", services.start(HaProxy, nodes).port
    code = front.create()["short_code"]
    is_over, outcomes = threading.Event(), [Counter() for _ in range(3)]

    def follow(counts):
        with front.connect() as wire:
            while not is_over.wait(0.001):
                wire.send(f"GET /{code} HTTP/1.1\r\nHost: test\r\n\r\n")
                counts[wire.reply().status] += 1

    def follow_anew(counts):
        while not is_over.wait(0.002):
            counts[front.visit(code).status] += 1

    def create(counts):
        while not is_over.wait(0.005):
            counts[front.api("POST", "urls", {"long_url": TARGET}).status] += 1

    threads = [
        threading.Thread(target=job, args=[c]) for job, c in zip([follow, follow_anew, create], outcomes)
    ]
    for thread in threads:
        thread.start()
    try:
        for number, node in enumerate(list(nodes)):
            eventually(
                lambda: all(one.metric('linnet_visits_total{outcome="redirected"}') > 50 for one in nodes)
            )
            assert node.stop() == 0
            flags = ["--data", linnet.home / f"node-{number}", "--listen", f"127.0.0.1:{node.port}"]
            nodes[number] = linnet.serve(*flags, LINNET_AUTH_ADMIN_KEY=ADMIN_KEY).using(ADMIN_KEY)
        eventually(lambda: nodes[1].metric('linnet_visits_total{outcome="redirected"}') > 50)
    finally:
        is_over.set()
        for thread in threads:
            thread.join()

    total = sum(outcomes, Counter())
    assert set(total) == {201, 302}
    assert len(front.every_item("urls")) == total[201] + 1
    eventually(lambda: front.link(code)["bot_clicks"] + front.link(code)["clicks"] == total[302])
