import pytest
from services.redis import Redis

from challenges import encoded, new_proof, solve
from harness import TARGET, at, eventually, get
from mmdb import database_of


def create(caller, address="18.9.0.1", long_url=TARGET, **fields):
    return caller.api("POST", "urls", {"long_url": long_url} | fields, at(address))


def bulk(caller, urls):
    reply = caller.api("POST", "urls/bulk", {"items": [{"long_url": url} for url in urls]})
    return (
        [item.get("error", "made") for item in reply.json["items"]] if reply.status == 200 else reply.status
    )


def distinct_sites(count, label):
    return [{"long_url": f"https://{label}-{number}.example/"} for number in range(count)]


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
        "altcha": new_proof(anyone),
    }
    items = anyone.api("POST", "urls/bulk", body, at(address)).json["items"]
    assert [item.get("error") for item in items] == [None] * 11 + ["RATE_LIMITED"]
    refused = create(anyone, address)
    assert refused.error == (429, "RATE_LIMITED") and 3500 < int(refused.headers["Retry-After"]) <= 3600
    assert "limits.anonymous_per_hour" in refused.json["message"]
    assert create(server, address).status == 201


@pytest.mark.embedded
def test_a_network_has_one_limit_for_all_its_addresses(linnet):
    file = linnet.home / "asn.mmdb"
    file.write_bytes(database_of({"autonomous_system_number": b"\xc1\x07"}))
    anyone = linnet.serve(
        LINNET_AUTH_ANONYMOUS="true", LINNET_LIMITS_ASN_DATABASE=file, LINNET_LIMITS_NETWORK_PER_HOUR="2"
    ).using("")
    assert [create(anyone, f"{n}.1.1.1").status for n in (130, 140, 150, 18)] == [201, 201, 429, 201]
    assert "limits.network_per_hour" in create(anyone, "160.1.1.1").json["message"]


@pytest.mark.embedded
def test_anonymous_creates_have_a_ceiling_that_no_forged_address_moves(linnet):
    server = linnet.serve(LINNET_AUTH_ANONYMOUS="true")
    anyone = server.using("")

    def create_from_new_address(number, count, **fields):
        body = {"items": distinct_sites(count, number)} | fields
        items = anyone.api("POST", "urls/bulk", body, at(f"18.9.1.{number}")).json["items"]
        assert [item.get("error") for item in items] == [None] * count

    for number in range(20):
        create_from_new_address(number, 40)
    assert create(anyone).error == (403, "CHALLENGE_REQUIRED"), "800 are 80% of the ceiling"
    for number in range(20, 24):
        create_from_new_address(number, 50, altcha=new_proof(anyone))
    for fields in [{}, {"altcha": new_proof(anyone)}]:
        refused = create(anyone, **fields)
        assert refused.error == (429, "RATE_LIMITED")
        assert "limits.anonymous_total_per_hour" in refused.json["message"]
    assert server.metric('linnet_rate_limited_total{limit="anonymous_total"}') == 2
    assert create(server.new_team("team")).status == 201


@pytest.mark.embedded
def test_an_address_past_its_own_limit_spends_none_of_the_anonymous_ceiling(linnet):
    anyone = linnet.serve(
        LINNET_AUTH_ANONYMOUS="true",
        LINNET_LIMITS_ANONYMOUS_PER_HOUR="2",
        LINNET_LIMITS_ANONYMOUS_TOTAL_PER_HOUR="3",
        LINNET_LIMITS_CHALLENGE_PERCENT="100",
    ).using("")
    assert [create(anyone).status for _ in range(5)] == [201, 201, 429, 429, 429]
    assert [create(anyone, "18.9.0.2").status for _ in range(2)] == [201, 429]


@pytest.mark.parametrize("limit", ["USER", "TOKEN", "WORKSPACE"])
def test_each_create_limit_counts_items_and_spares_the_trusted(linnet, limit):
    server = linnet.serve(**{f"LINNET_LIMITS_{limit}_PER_DAY": "3"})
    server.made("workspaces", name="team")
    server.made("users?workspace=team", email="a@example.com", password="long enough", role="owner")
    user = server.sign_in("a@example.com", "long enough")
    key, other_key = (user.new_key("editor", "team") for _ in range(2))
    assert bulk(key, [TARGET] * 4) == ["made"] * 3 + ["RATE_LIMITED"] and bulk(key, [TARGET]) == 429
    message = create(key).json["message"]
    assert f"limits.{limit.lower()}_per_day" in message
    assert "--trusted" in message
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
def test_one_workspaces_links_to_a_site_leave_the_others_theirs(linnet):
    server = linnet.serve(LINNET_AUTH_ANONYMOUS="true")
    busy, other = server.new_team("busy"), server.new_team("other")
    assert bulk(busy, [TARGET] * 500) == ["made"] * 500
    assert create(other).status == 201
    assert create(server.using("")).status == 201
    refused = create(busy.new_key("editor", "busy"))
    assert refused.error == (429, "RATE_LIMITED")
    for remedy in ["limits.target_domain_per_hour", "--trusted", "rule add example.com --list allow"]:
        assert remedy in refused.json["message"]


@pytest.mark.embedded
def test_anonymous_callers_share_one_limit_for_a_site(linnet):
    server = linnet.serve(LINNET_AUTH_ANONYMOUS="true", LINNET_LIMITS_TARGET_DOMAIN_PER_HOUR="2")
    assert [create(server.using(""), f"18.9.0.{number}").status for number in (1, 2, 3)] == [201, 201, 429]
    assert create(server.new_team("team")).status == 201


@pytest.mark.embedded
def test_an_import_past_its_limit_says_how_to_lift_it(linnet):
    team = linnet.serve(LINNET_LIMITS_IMPORTS_PER_DAY="1").new_team("team")
    report = team.import_file(f"url\n{TARGET}/1\n{TARGET}/2\n").body.decode()
    assert "limits.imports_per_day" in report
    assert "--trusted" in report


def url_of_length(length):
    return (TARGET + "/").ljust(length, "x")


def test_a_target_may_have_16_kib_or_2_from_an_anonymous_caller(linnet):
    server = linnet.serve(LINNET_AUTH_ANONYMOUS="true")
    for caller, most in [(server.new_team("team"), 16384), (server.using(""), 2048)]:
        longest, too_long = url_of_length(most), url_of_length(most + 1)
        assert server.visit(caller.create(longest)["short_code"]).headers["Location"] == longest
        assert create(caller, long_url=too_long).error == (400, "INVALID_URL")
        assert create(caller, split=[{"long_url": TARGET}, {"long_url": too_long}]).status == 400
        assert bulk(caller, [longest, too_long]) == ["made", "INVALID_URL"]
        assert caller.api("POST", "/shorten", {"url": too_long}).status == 400


@pytest.mark.embedded
@pytest.mark.parametrize("setting, most", [(100, 100), (4096, 2048)])
def test_the_setting_can_only_shorten_an_anonymous_callers_targets(linnet, setting, most):
    anyone = linnet.serve(LINNET_AUTH_ANONYMOUS="true", LINNET_LINKS_MAX_URL_LENGTH=str(setting)).using("")
    assert bulk(anyone, [url_of_length(most), url_of_length(most + 1)]) == ["made", "INVALID_URL"]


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
def test_a_crowd_behind_one_address_can_follow_one_link(server):
    code = server.create()["short_code"]
    server.visit_many([(code + "?qr", "X-Forwarded-For: 18.9.0.1\r\n")] * 2000)
    assert server.visit(server.create()["short_code"], at("18.9.0.1")).status == 302


@pytest.mark.embedded
def test_an_address_may_follow_1000_different_links_and_then_only_those(linnet, server):
    made = server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 1000}).json["items"]
    followed = [link["short_code"] for link in made]
    cached, cold = server.create()["short_code"], server.create()["short_code"]
    visits = [(code, "X-Forwarded-For: 18.9.0.1\r\n") for code in followed]
    server.visit_many(visits + [(cached, "")])
    for code in [cached, cold, cached]:
        refused = server.visit(code, at("18.9.0.1"))
        assert refused.status == 429
        assert 0 < int(refused.headers["Retry-After"]) <= 60
    assert server.metric('linnet_rate_limited_total{limit="redirects"}') == 3
    server.visit_many(visits)
    assert server.visit(cached, at("18.9.0.2")).status == 302

    server.stop()
    linnet.serve("--set", "limits.enabled=false").visit_many(visits + [(cached, visits[0][1])])


@pytest.mark.embedded
def test_every_spelling_of_a_link_is_one_link(linnet):
    server = linnet.serve(LINNET_LIMITS_REDIRECTS_PER_MINUTE="1")
    server.create(custom_alias="handbook", forward_path=True)
    for path in ["handbook", "handbook", "handbook?a=1", "handbook).", "handbook/start", "h%61ndbook"]:
        assert server.visit(path, at("18.9.0.1")).status == 302, path
    assert server.visit(server.create()["short_code"], at("18.9.0.1")).status == 429


@pytest.mark.embedded
def test_repeats_have_a_ceiling_of_their_own(linnet):
    assert "repeats_per_minute = 100000" in linnet.run("config").stdout
    server = linnet.serve(LINNET_LIMITS_REDIRECTS_PER_MINUTE="2", LINNET_LIMITS_REPEATS_PER_MINUTE="5")
    code = server.create()["short_code"]
    assert [server.visit(code, at("18.9.0.1")).status for _ in range(7)] == [302] * 6 + [429]
    assert server.metric('linnet_rate_limited_total{limit="repeats"}') == 1
    assert server.visit(server.create()["short_code"], at("18.9.0.1")).status == 302
    assert server.visit(code, at("18.9.0.2")).status == 302


@pytest.mark.embedded
def test_scans_are_limited_by_address_unless_it_is_a_private_peers_own(server):
    code = server.create()["short_code"]
    assert server.visit(code).status == 302
    for fields, last in (("X-Forwarded-For: 18.9.0.2\r\n", 429), ("", 404)):
        with server.connect() as wire:
            for number in range(101):
                wire.send(get(f"/guess{number}", fields))
                assert wire.reply().status == (404 if number < 100 else last)
    assert server.visit(code, at("18.9.0.2")).status == 302
    assert server.metric('linnet_rate_limited_total{limit="unknown_codes"}') == 1


@pytest.mark.embedded
def test_a_post_to_an_unknown_code_counts_as_a_guess(server):
    statuses = [server.submit(f"guess{number}", at("18.9.0.1")).status for number in range(101)]
    assert 429 not in statuses[:100] and statuses[100] == 429
