"""Whose request it is, behind proxies. Nothing is sent to the addresses that go in forwarding fields."""

import pytest

from harness import TARGET, at
from mmdb import database_of
from network import CLOUDFLARE, PRIVATE, PUBLIC

pytestmark = pytest.mark.embedded
BROWSER = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
ADA = {"email": "ada@example.com", "password": "a long passphrase"}
WORKERS = "2a06:98c0:3600::103"
# With these, a create shows whose it was: that address can make no other.
ONE_CREATE_EACH = {
    "LINNET_AUTH_ANONYMOUS": "true",
    "LINNET_LIMITS_ANONYMOUS_PER_HOUR": "1",
    "LINNET_LIMITS_CHALLENGE_PERCENT": "100",
}


def create(server, headers):
    return server.using("").api("POST", "urls", {"long_url": TARGET}, headers).status


def check_clients(server, cases, peer=None):
    """Each case is a client's address, and the fields of a request that must count as that client's."""
    for client, headers in cases.items():
        assert create(peer or server, headers) == 201, headers
        assert create(server, at(client)) == 429, headers


def check_counts_a_crowd(server, hops=""):
    """`hops` follow each visitor's address."""
    visitors = [f"130.0.{number // 250}.{number % 250 + 1}" for number in range(1500)]
    code = server.create()["short_code"]
    server.visit_many(
        [(code, f"User-Agent: {BROWSER}\r\nX-Forwarded-For: {one}{hops}\r\n") for one in visitors]
    )
    server.await_clicks(1500)
    stats = server.api("GET", f"urls/{code}/stats").json
    assert stats["unique_visitors"] == 1500
    assert [(one["value"], one["clicks"]) for one in stats["countries"]] == [("NZ", 1500)]


@pytest.fixture
def countries(linnet):
    file = linnet.home / "countries.mmdb"
    file.write_bytes(database_of({"country": {"iso_code": "NZ"}}))
    linnet.environment["LINNET_CLICKS_COUNTRY_DATABASE"] = str(file)


def test_visitors_behind_a_private_proxy_count_one_by_one(network, linnet, countries):
    check_counts_a_crowd(network.peer(linnet.serve(wrapper=network.wrapper), PRIVATE))


def test_visitors_behind_cloudflare_and_a_local_proxy_count_one_by_one(countries, server):
    check_counts_a_crowd(server, ", " + CLOUDFLARE)


def test_wrong_passwords_behind_a_private_proxy_lock_out_only_their_sender(network, linnet):
    proxy = network.peer(linnet.serve(wrapper=network.wrapper), PRIVATE)
    proxy.made("users", **ADA, is_admin=True)
    for _ in range(5):
        proxy.using("").api("POST", "sessions", ADA | {"password": "wrong"}, at("18.9.0.1"))
    assert proxy.using("").api("POST", "sessions", ADA, at("18.9.0.1")).status == 429
    assert proxy.using("").api("POST", "sessions", ADA, at("18.9.0.2")).status == 201


def test_the_client_is_found_from_the_right_and_past_one_cloudflare_hop(linnet):
    chains = {
        "18.9.0.1": "18.9.1.1, 18.9.0.1",
        "18.9.0.2": "18.9.1.2, 18.9.0.2, 10.0.0.1, 192.168.0.1, fd00::1",
        "18.9.0.3": f"18.9.1.3, 18.9.0.3, {CLOUDFLARE}, 172.17.0.1",
        "18.9.0.4": "18.9.0.4, 2606:4700::1",
        "18.9.0.5": f"18.9.1.5, {CLOUDFLARE}, 18.9.0.5",
        "162.158.0.6": f"18.9.1.6, 162.158.0.6, {CLOUDFLARE}",
        "10.0.0.7": f"18.9.1.7, 10.0.0.7, {CLOUDFLARE}",
        "10.0.0.8": "10.0.0.8, 10.0.0.1",
    }
    check_clients(linnet.serve(**ONE_CREATE_EACH), {client: at(chain) for client, chain in chains.items()})


def test_only_our_own_zones_worker_may_name_the_client(linnet):
    cases = {
        "18.9.0.1": at("18.9.0.1, 162.158.0.1") | {"CF-Worker": "sho.example"},
        "18.9.0.2": at("18.9.0.2, 162.158.0.2") | {"CF-Worker": "go.sho.example"},
        "162.158.0.3": at("18.9.0.3, 162.158.0.3") | {"CF-Worker": "stranger.example"},
        "162.158.0.4": at("18.9.0.4, 162.158.0.4") | {"CF-Worker": "ho.example"},
        "162.158.0.5": at("18.9.0.5, 162.158.0.5") | {"CF-Worker": "sho.example.stranger.example"},
    }
    check_clients(linnet.serve("--base-url", "https://go.sho.example", **ONE_CREATE_EACH), cases)


@pytest.mark.parametrize("hops", [WORKERS, f"{WORKERS}, {CLOUDFLARE}"], ids=["last", "behind another"])
def test_a_worker_cannot_choose_its_address(linnet, hops):
    server = linnet.serve(LINNET_HTTP_TRUSTED_PROXIES="loopback,cloudflare", **ONE_CREATE_EACH)
    check_clients(server, {WORKERS: at("18.9.0.1, " + hops)})


def test_x_real_ip_and_then_forwarded_count_where_there_is_no_x_forwarded_for(linnet):
    cases = {
        "18.9.0.1": {"X-Real-IP": "18.9.0.1"},
        "18.9.0.2": {"Forwarded": "for=18.9.0.2"},
        "18.9.0.3": {"Forwarded": 'proto=https;For="18.9.0.3:4711";by=10.0.0.1'},
        "2001:db8:4::1": {"Forwarded": 'for="[2001:db8:4::1]:4711"'},
        "18.9.0.5": {"Forwarded": "for=18.9.1.5, for=18.9.0.5, for=10.0.0.1"},
        "18.9.0.6": {"Forwarded": "for=18.9.1.6", "X-Real-IP": "18.9.0.6"},
        "18.9.0.7": {"Forwarded": "for=18.9.1.7", "X-Real-IP": "18.9.2.7"} | at("18.9.0.7"),
        "127.0.0.1": {"Forwarded": "for=unknown"},
    }
    check_clients(linnet.serve(**ONE_CREATE_EACH), cases)


def test_cloudflare_is_believed_as_a_peer_and_other_public_peers_are_not(network, linnet):
    server = network.peer(linnet.serve(wrapper=network.wrapper, **ONE_CREATE_EACH), "127.0.0.1")
    cases = {
        "18.9.0.1": at("18.9.1.1, 18.9.0.1"),
        "162.158.0.2": at("18.9.0.2, 162.158.0.2"),
        CLOUDFLARE: at("18.9.0.3") | {"CF-Worker": "stranger.example"},
    }
    check_clients(server, cases, network.peer(server, CLOUDFLARE))

    stranger = network.peer(server, PUBLIC)
    assert create(stranger, {}) == 201
    for headers in [at("18.9.0.4"), {"X-Real-IP": "18.9.0.5"}, {"Forwarded": "for=18.9.0.6"}]:
        assert create(stranger, headers) == 429, headers


@pytest.mark.parametrize(
    "setting, address, is_believed",
    [
        (None, "127.0.0.1", True),
        (None, PRIVATE, False),
        (None, CLOUDFLARE, False),
        ("private", PRIVATE, True),
        ("cloudflare", CLOUDFLARE, True),
        ("private,cloudflare", PRIVATE, False),
    ],
)
def test_a_forwarded_host_scheme_or_id_needs_loopback_or_a_proxy_that_was_named(
    network, linnet, setting, address, is_believed
):
    given = {"LINNET_HTTP_TRUSTED_PROXIES": setting} if setting else {}
    proxy = network.peer(linnet.serve("--listen", "0.0.0.0:0", wrapper=network.wrapper, **given), address)
    headers = at("18.9.0.1") | {
        "Host": "asked.example",
        "X-Forwarded-Host": "forwarded.example",
        "X-Forwarded-Proto": "https",
        "X-Request-Id": "chosen",
    }
    reply = proxy.api("POST", "urls", {"long_url": TARGET, "custom_alias": "sale"}, headers)
    base = "https://forwarded.example" if is_believed else "http://asked.example"
    assert reply.json["short_url"] == base + "/sale"
    assert (reply.headers["X-Request-Id"] == "chosen") == is_believed


@pytest.mark.parametrize("flags, status", [([], 303), (["--set", "http.trusted_proxies=private"], 200)])
def test_a_private_peer_is_moved_to_https_unless_it_was_named(network, serve_tls, flags, status):
    server = serve_tls("--base-url", "https://sho.rt", *flags, wrapper=network.wrapper)
    assert network.peer(server, PRIVATE).visit("app/links", at("18.9.0.1")).status == status
    assert network.peer(server, "127.0.0.1").visit("app/links").status == 200


LOW_LIMITS = {
    f"LINNET_LIMITS_{name}": "1"
    for name in [
        "REDIRECTS_PER_MINUTE",
        "UNKNOWN_CODES_PER_MINUTE",
        "WRONG_KEYS_PER_MINUTE",
        "REPORTS_PER_HOUR",
    ]
}


def limits_met(server, headers):
    """Which of LOW_LIMITS refuse a caller who goes past them all."""
    links = [server.create() for _ in range(2)]
    report = {"short_url": links[0]["short_url"], "reason": "Spam"}
    replies = {
        "visits": [server.visit(link["short_code"], headers) for link in links],
        "scans": [server.visit(code, headers) for code in ["guess-1", "guess-2"]],
        "reports": [server.using("").api("POST", "reports", report, headers) for _ in range(2)],
        "keys": [server.using("wrong").api("GET", "urls", None, headers) for _ in range(2)],
    }
    return {name for name, (_, second) in replies.items() if second.status == 429}


def test_a_private_address_is_spared_the_limits_only_if_it_is_the_peer(network, linnet):
    peer = network.peer(linnet.serve(wrapper=network.wrapper, **LOW_LIMITS), PRIVATE)
    assert limits_met(peer, {}) == set()
    assert limits_met(peer, at("10.0.0.1")) == {"visits", "scans", "reports", "keys"}


def test_a_forwarded_private_address_is_spared_no_limit(linnet):
    server = linnet.serve(**LOW_LIMITS)
    assert limits_met(server, {}) == set()
    for headers in [at("10.0.0.1"), at("127.0.0.2"), {"X-Real-IP": "192.168.0.1"}]:
        assert limits_met(server, headers) == {"visits", "scans", "reports", "keys"}, headers
