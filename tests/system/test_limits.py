import base64
import hashlib
import json

import pytest
from services.redis import Redis

from harness import TARGET, eventually, get
from mmdb import database_of


def at(address):
    return {"X-Forwarded-For": address}


def create(caller, address="18.9.0.1", long_url=TARGET, **fields):
    return caller.api("POST", "urls", {"long_url": long_url} | fields, at(address))


def bulk(caller, urls):
    reply = caller.api("POST", "urls/bulk", {"items": [{"long_url": url} for url in urls]})
    return (
        [item.get("error", "made") for item in reply.json["items"]] if reply.status == 200 else reply.status
    )


def solve(challenge):
    """As ALTCHA's widget does."""
    for number in range(challenge["maxnumber"] + 1):
        if hashlib.sha256(f"{challenge['salt']}{number}".encode()).hexdigest() == challenge["challenge"]:
            return {name: challenge[name] for name in ("algorithm", "challenge", "salt", "signature")} | {
                "number": number
            }


def encoded(solution):
    return base64.b64encode(json.dumps(solution).encode()).decode()


def test_an_anonymous_caller_meets_a_challenge_and_then_the_limit(linnet):
    server = linnet.serve("--set", "auth.anonymous=true")
    anyone = server.using("")
    assert {create(anyone, f"2001:db8:1::{n}").status for n in range(48)} == {201}
    address = "2001:db8:1::ffff"
    assert create(anyone, address).error == (403, "CHALLENGE_REQUIRED")
    assert create(anyone, "2001:db8:2::1").status == 201

    solution = solve(anyone.api("GET", "challenge").json)
    later = solution["salt"].replace("expires=", "expires=9")
    for wrong in ({"number": solution["number"] + 1}, {"salt": later}, {"signature": "0" * 64}):
        assert create(anyone, address, altcha=encoded(solution | wrong)).status == 403
    assert [create(anyone, address, altcha=encoded(solution)).status for _ in range(2)] == [201, 403]

    body = {
        "items": [{"long_url": TARGET}] * 12,
        "altcha": encoded(solve(anyone.api("GET", "challenge").json)),
    }
    items = anyone.api("POST", "urls/bulk", body, at(address)).json["items"]
    assert [item.get("error") for item in items] == [None] * 11 + ["RATE_LIMITED"]
    refused = create(anyone, address)
    assert refused.error == (429, "RATE_LIMITED") and 3500 < int(refused.headers["Retry-After"]) <= 3600
    assert create(server, address).status == 201


@pytest.mark.embedded
def test_a_network_has_one_limit_for_all_its_addresses(linnet):
    file = linnet.home / "asn.mmdb"
    file.write_bytes(database_of({"autonomous_system_number": b"\xc1\x07"}))
    anyone = linnet.serve(
        LINNET_AUTH_ANONYMOUS="true", LINNET_LIMITS_ASN_DATABASE=file, LINNET_LIMITS_NETWORK_PER_HOUR="2"
    ).using("")
    assert [create(anyone, f"{n}.1.1.1").status for n in (130, 140, 150, 18)] == [201, 201, 429, 201]


@pytest.mark.parametrize("limit", ["USER", "TOKEN", "WORKSPACE"])
def test_each_create_limit_counts_items_and_spares_the_trusted(linnet, limit):
    server = linnet.serve(**{f"LINNET_LIMITS_{limit}_PER_DAY": "3"})
    server.made("workspaces", name="team")
    server.made("users?workspace=team", email="a@example.com", password="long enough", role="owner")
    user = server.sign_in("a@example.com", "long enough")
    key, other_key = (user.new_key("editor", "team") for _ in range(2))
    assert bulk(key, [TARGET] * 4) == ["made"] * 3 + ["RATE_LIMITED"] and bulk(key, [TARGET]) == 429
    assert create(other_key).status == (201 if limit == "TOKEN" else 429)
    assert bulk(server.new_key("editor"), [TARGET] * 4) == ["made"] * 4
    assert server.api("PATCH", "workspaces/team", {"is_trusted": True}).json["is_trusted"]
    assert create(key).status == 201


def test_a_targets_limit_goes_by_its_registrable_domain(linnet):
    team = linnet.serve(LINNET_LIMITS_TARGET_DOMAIN_PER_HOUR="2").new_team("team")
    hosts = ["a.shop.co.uk", "b.shop.co.uk.", "shop.co.uk", "other.co.uk"]
    assert bulk(team, [f"https://{host}/" for host in hosts]) == ["made", "made", "RATE_LIMITED", "made"]
    assert team.api("PATCH", "urls/" + team.codes()[0], {"long_url": "https://shop.co.uk/"}).status == 429


@pytest.mark.embedded
def test_nodes_share_create_limits_and_keep_their_own_without_redis(
    linnet, services, shared_postgres, database
):
    redis = services.start(Redis)
    linnet.use_postgres(shared_postgres, database)
    one, other = (
        linnet.node(LINNET_REDIS_URL=redis.url(), LINNET_LIMITS_TOKEN_PER_DAY="4") for _ in range(2)
    )
    key = one.new_team("team").key
    assert [create(node.using(key)).status for node in (one, one, one, other, other)] == [201] * 4 + [429]
    redis.stop()
    eventually(lambda: one.metric('linnet_breaker_open{service="redis"}'))
    assert [create(one.using(key)).status for _ in range(2)] == [201, 429]


@pytest.mark.embedded
def test_visits_scans_and_key_guesses_are_limited_by_public_address(linnet, server):
    code, cold = server.create()["short_code"], server.create()["short_code"]
    server.visit_many(
        [(code, "X-Forwarded-For: 18.9.0.1\r\n")] * 1000 + [(code, "X-Forwarded-For: 10.0.0.1\r\n")] * 1001
    )
    refused = server.visit(code, at("18.9.0.1"))
    assert refused.status == 429 and 0 < int(refused.headers["Retry-After"]) <= 60
    assert server.visit(cold, at("18.9.0.1")).status == 429

    for address, last in (("18.9.0.2", 429), ("192.168.0.1", 404)):
        with server.connect() as wire:
            for number in range(101):
                wire.send(get(f"/guess{number}", f"X-Forwarded-For: {address}\r\n"))
                assert wire.reply().status == (404 if number < 100 else last)
    assert server.visit(code, at("18.9.0.2")).status == 302
    assert server.metric('linnet_rate_limited_total{limit="unknown_codes"}') == 1

    assert [create(server.using("wrong"), "18.9.0.3").status for _ in range(31)] == [401] * 30 + [429]
    assert [create(server, address).status for address in ("18.9.0.3", "18.9.0.4")] == [429, 201]

    server.stop()
    server = linnet.serve("--set", "limits.enabled=false")
    server.visit_many([(code, "X-Forwarded-For: 18.9.0.1\r\n")] * 1001)


@pytest.mark.embedded
def test_a_post_to_an_unknown_code_counts_as_a_guess(server):
    statuses = [server.submit(f"guess{number}", at("18.9.0.1")).status for number in range(101)]
    assert 429 not in statuses[:100] and statuses[100] == 429
