"""Limits on guesses at codes, keys and passwords, which must not keep out those who know the answer."""

import hashlib
import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest

from challenges import new_proof
from harness import TARGET, at, eventually, get
from network import PRIVATE, PUBLIC
from test_jwt import issuer  # noqa: F401 (a fixture)

OFFICE, ELSEWHERE = "18.9.0.1", "18.9.0.2"
ADA = {"email": "ada@example.com", "password": "a long passphrase"}
BOB = {"email": "bob@example.com", "password": "another passphrase"}
WRONG = {"password": "not the password"}
FROM_APP = {"X-Requested-With": "linnet"}
FROM_OFFICE = f"X-Forwarded-For: {OFFICE}\r\n"
CHOSEN_ADMIN_KEY, CHOSEN_TOKEN = "a key that a person chose", "3f9a07c1be"


def use_up_unknown_codes(server):
    assert {server.visit(f"guess-{number}", at(OFFICE)).status for number in range(100)} == {404}


@pytest.mark.embedded
def test_real_links_work_at_an_address_that_has_tried_too_many_codes(linnet, server):
    server.create(custom_alias="cold")
    server.create(custom_alias="handbook", forward_path=True)
    server.create(custom_alias="locked", password="beans")
    server.create(custom_alias="once", max_clicks=1)
    server.stop()
    server = linnet.serve()
    use_up_unknown_codes(server)
    refused = server.visit("one-more", at(OFFICE))
    assert refused.status == 429
    assert int(refused.headers["Retry-After"]) > 0

    assert server.visit("cold", at(OFFICE)).status == 302
    assert server.visit("handbook/start", at(OFFICE)).headers["Location"] == TARGET + "/start"
    assert server.visit("locked", at(OFFICE)).status == 200
    assert server.submit("locked", at(OFFICE), password="beans").status == 303
    assert server.submit("once", at(OFFICE)).status == 303
    assert server.visit("one-more", at(ELSEWHERE)).status == 404


@pytest.mark.embedded
def test_real_links_work_while_a_scan_goes_on(linnet):
    server = linnet.serve(LINNET_CACHE_MEMORY_MB="0")
    codes = [server.create()["short_code"] for _ in range(3)]
    use_up_unknown_codes(server)
    is_over, statuses = threading.Event(), []

    def scan():
        for number in itertools.takewhile(lambda _: not is_over.is_set(), itertools.count()):
            statuses.append(server.visit(f"scan-{number}", at(OFFICE)).status)

    with ThreadPoolExecutor(1) as pool:
        scanning = pool.submit(scan)
        try:
            eventually(lambda: statuses)
            assert [server.visit(code, at(OFFICE)).status for code in codes] == [302] * 3
        finally:
            is_over.set()
        scanning.result()
    assert set(statuses) == {429}


@pytest.mark.embedded
def test_a_parallel_scan_does_not_find_every_link_and_holds_up_no_cached_one(linnet, server):
    made = server.api("POST", "urls/bulk", {"items": [{"long_url": TARGET}] * 20}).json["items"]
    server.create(custom_alias="handbook", forward_path=True)
    server.stop()
    server = linnet.serve("--set", "http.threads=1")
    assert server.visit("handbook").status == 302
    use_up_unknown_codes(server)

    with ExitStack() as stack:
        wires = {"unknown": [], "uncached": [], "cached": [], "forwarded": []}
        with server.paused():
            for number, link in enumerate(made):
                paths = [f"scan-{number}", link["short_code"], "handbook", f"handbook/page-{number}"]
                for of_its_kind, path in zip(wires.values(), paths):
                    of_its_kind.append(stack.enter_context(server.connect()))
                    of_its_kind[-1].send(get("/" + path, FROM_OFFICE))
        statuses = {kind: {wire.reply().status for wire in its} for kind, its in wires.items()}
    assert statuses["unknown"] == {429}
    assert 429 in statuses["uncached"]
    assert statuses["cached"] == {302}
    assert statuses["forwarded"] == {302}


def call_with(server, token, address=OFFICE):
    return server.using(token).api("GET", "urls", None, at(address)).status


def call_shlink_with(server, token):
    return server.using("").api("GET", "/rest/v3/short-urls", None, at(OFFICE) | {"X-Api-Key": token}).status


def call_yourls_with(server, token, address=OFFICE, is_signed=False):
    query = {"action": "db-stats", "format": "json", "signature": token}
    if is_signed:
        now = int(time.time())
        query |= {"timestamp": now, "signature": hashlib.md5(f"{now}{token}".encode()).hexdigest()}
    return server.request("GET", "/yourls-api.php?" + urlencode(query), headers=at(address)).status


def use_up_wrong_keys(server):
    assert [call_with(server, f"guess-{number}") for number in range(31)] == [401] * 30 + [429]


@pytest.mark.embedded
def test_calls_with_a_revoked_key_or_an_ended_session_lock_nobody_out(linnet):
    server = linnet.serve(LINNET_AUTH_ADMIN_KEY=CHOSEN_ADMIN_KEY).using(CHOSEN_ADMIN_KEY)
    good, revoked = server.new_key("viewer").key, server.made("keys", name="old")
    server.api("DELETE", f"keys/{revoked['id']}")
    server.made("users", **ADA, role="viewer")
    session = server.sign_in(**ADA)
    session.api("DELETE", "sessions/current")
    for token in [revoked["key"], session.key, "lnt_" + "0" * 64]:
        assert {call_with(server, token) for _ in range(31)} == {401}
    assert {call_shlink_with(server, revoked["key"]) for _ in range(31)} == {401}
    assert call_with(server, good) == 200
    assert call_with(server, CHOSEN_ADMIN_KEY) == 200


@pytest.mark.embedded
def test_generated_keys_work_at_an_address_that_has_guessed_too_much(server):
    key = server.new_key("viewer").key
    for_yourls = server.new_key("viewer", yourls=True).key
    server.made("users", **ADA, role="viewer")
    session = server.sign_in(**ADA).key
    use_up_wrong_keys(server)
    for name, token in {"admin.key": server.key, "an API key": key, "a session": session}.items():
        assert call_with(server, token) == 200, name
    assert call_shlink_with(server, key) == 200
    assert call_yourls_with(server, key) == 200
    assert call_yourls_with(server, for_yourls) == 200
    assert call_yourls_with(server, for_yourls, is_signed=True) == 200
    assert call_with(server, "lnt_" + "0" * 64) == 401


@pytest.mark.embedded
def test_a_valid_jwt_works_at_an_address_that_has_guessed_too_much(linnet, issuer):  # noqa: F811
    issuer.ask(algorithm="ES256", kid="one")
    server = linnet.serve(
        LINNET_AUTH_JWKS_URL=issuer.url + "/jwks",
        LINNET_AUTH_ISSUER=issuer.url,
        LINNET_AUTH_AUDIENCE="linnet",
    )
    use_up_wrong_keys(server)
    assert call_with(server, issuer.ask(kid="one")) == 200
    assert call_with(server, issuer.ask(kid="one", claims={"aud": "another"})) == 429


@pytest.mark.embedded
def test_secrets_that_people_chose_keep_their_limit(linnet):
    server = linnet.serve(LINNET_AUTH_ADMIN_KEY=CHOSEN_ADMIN_KEY).using(CHOSEN_ADMIN_KEY)
    generated = server.new_key("viewer", yourls=True, token=CHOSEN_TOKEN).key
    use_up_wrong_keys(server)
    for address, status in {OFFICE: 429, ELSEWHERE: 200}.items():
        assert call_with(server, CHOSEN_ADMIN_KEY, address) == status
        assert call_yourls_with(server, CHOSEN_ADMIN_KEY, address) == status
        assert call_yourls_with(server, CHOSEN_TOKEN, address) == status
        assert call_yourls_with(server, CHOSEN_TOKEN, address, is_signed=True) == status
    assert call_yourls_with(server, "a-wrong-token", is_signed=True) == 429
    assert call_with(server, generated) == 200


class Browser:
    """Keeps its cookies, and calls as the web app does."""

    def __init__(self, server, address=OFFICE):
        self.server, self.address, self.cookies = server.using(""), address, SimpleCookie()

    def keep_cookies(self, reply):
        for field in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(field)
        return reply.status

    def call(self, method, path, body=None):
        pairs = [f"{name}={one.value}" for name, one in self.cookies.items() if one["max-age"] != "0"]
        headers = FROM_APP | at(self.address) | {"Cookie": "; ".join(pairs)}
        return self.keep_cookies(self.server.api(method, path, body, headers))

    def sign_in(self, user):
        return self.call("POST", "sessions", user | {"cookie": True})

    def sign_in_and_out(self, user):
        assert self.sign_in(user) == 201
        assert self.call("DELETE", "sessions/current") == 204
        return self


def sign_in(server, user, address=None, **fields):
    """With no cookie, and with no forwarded address unless one is given."""
    return server.using("").api("POST", "sessions", user | fields, address and at(address)).status


def use_up_tries(server, user, address=OFFICE):
    """Those of one account from one address."""
    assert [sign_in(server, user | WRONG, address) for _ in range(5)] == [401] * 5


def use_up_address(server, address=OFFICE):
    for number in range(6):
        use_up_tries(server, {"email": f"nobody-{number}@example.com"}, address)


def twelve_addresses():
    """With 5 tries from each, they reach the 60 of an account or a link."""
    return [f"18.9.1.{number}" for number in range(1, 13)]


@pytest.fixture
def ada(server):
    return server.made("users", **ADA, role="owner")


@pytest.mark.embedded
def test_past_an_accounts_ceiling_a_known_browser_gets_its_try_and_so_does_a_challenge(server, ada):
    known = Browser(server).sign_in_and_out(ADA)
    for address in twelve_addresses():
        use_up_tries(server, ADA, address)
    refused = server.using("").api("POST", "sessions", ADA, at(ELSEWHERE))
    assert refused.error == (429, "RATE_LIMITED")
    assert sign_in(server, ADA, OFFICE) == 429, "the known browser's address proves nothing"

    known.address = ELSEWHERE
    assert known.sign_in(ADA) == 201
    assert known.call("PATCH", "me", {"name": "Ada", "current_password": ADA["password"]}) == 200

    proof = new_proof(server)
    assert sign_in(server, ADA | WRONG, ELSEWHERE, altcha=proof) == 401
    assert sign_in(server, ADA, ELSEWHERE, altcha=proof) == 429, "a challenge buys one try"
    assert sign_in(server, ADA, ELSEWHERE, altcha="nonsense") == 429
    assert sign_in(server, ADA, ELSEWHERE, altcha=new_proof(server)) == 201


@pytest.mark.embedded
def test_a_known_browser_passes_its_addresses_limit_and_a_challenge_does_not(server, ada):
    known = Browser(server).sign_in_and_out(ADA)
    use_up_address(server)
    assert sign_in(server, ADA, OFFICE) == 429
    assert known.sign_in(ADA) == 201
    assert sign_in(server, ADA, OFFICE, altcha=new_proof(server)) == 429


@pytest.mark.embedded
def test_a_challenge_passes_the_address_limits_only_where_all_clients_may_look_alike(network, linnet):
    server = linnet.serve(wrapper=network.wrapper)
    private, public = network.peer(server, PRIVATE), network.peer(server, PUBLIC)
    private.made("users", **ADA)
    use_up_tries(private, ADA, None)
    for number in range(5):
        use_up_tries(private, {"email": f"nobody-{number}@example.com"}, None)
    assert sign_in(private, ADA) == 429
    assert sign_in(private, ADA, altcha=new_proof(private)) == 201

    for peer, forwarded in [(public, None), (private, "10.0.0.1")]:
        use_up_tries(peer, ADA, forwarded)
        assert sign_in(peer, ADA, forwarded, altcha=new_proof(peer)) == 429


@pytest.mark.embedded
def test_a_known_browser_has_five_tries_of_its_own(server, ada):
    known, other = (Browser(server).sign_in_and_out(ADA) for _ in range(2))
    use_up_tries(server, ADA)
    assert [known.sign_in(ADA | WRONG) for _ in range(6)] == [401] * 5 + [429]
    assert known.sign_in(ADA) == 429
    assert other.sign_in(ADA) == 201


@pytest.mark.embedded
def test_a_session_has_five_tries_of_its_own_at_the_current_password(server, ada):
    def change_password(session, current):
        body = {"password": "the next passphrase", "current_password": current}
        return session.api("PATCH", "me", body, at(OFFICE)).status

    stolen, own = (server.sign_in(**ADA) for _ in range(2))
    use_up_tries(server, ADA)
    assert [change_password(stolen, "a guess") for _ in range(6)] == [403] * 5 + [429]
    assert change_password(own, ADA["password"]) == 200


@pytest.mark.embedded
def test_another_users_cookie_or_a_forged_one_does_nothing(server, ada):
    server.made("users", **BOB, role="owner")
    bobs, adas = Browser(server).sign_in_and_out(BOB), Browser(server).sign_in_and_out(ADA)
    use_up_tries(server, ADA)
    assert bobs.sign_in(ADA) == 429
    real = adas.cookies["linnet_device"].value
    for forged in [real[:-2], real[::-1], real[:-8] + "0" * 8, "0" * len(real), "x" * 4000, ""]:
        adas.cookies["linnet_device"] = forged
        assert adas.sign_in(ADA) == 429, forged
    adas.cookies["linnet_device"] = real
    assert adas.sign_in(ADA) == 201


def test_a_browser_is_known_after_a_restart_and_until_the_password_changes(linnet, server, ada):
    known = Browser(server).sign_in_and_out(ADA)
    server.stop()
    server = linnet.serve()
    known.server = server.using("")
    use_up_tries(server, ADA)
    known.sign_in_and_out(ADA)
    changed = {"password": "the next passphrase"}
    assert server.api("PATCH", f"users/{ada['id']}", changed).status == 200
    assert known.sign_in(ADA | changed) == 429


@pytest.mark.embedded
def test_a_browser_is_known_for_its_last_four_users(server):
    users, shared = [ADA | {"email": f"user-{number}@example.com"} for number in range(5)], Browser(server)
    for user in users:
        server.made("users", **user, role="viewer")
        shared.sign_in_and_out(user)
        use_up_tries(server, user)
    assert [shared.sign_in(user) for user in users] == [429, 201, 201, 201, 201]


@pytest.mark.embedded
def test_the_setup_and_the_join_form_make_a_browser_known(server):
    founder, invited = Browser(server), Browser(server)
    token = server.process.stdout.readline().strip().partition("#")[2]
    assert founder.call("POST", "setup", ADA | {"token": token}) == 201
    path = server.made("invitations", email=BOB["email"])["url"].removeprefix(server.url + "/")
    invited.keep_cookies(server.submit(path, name="Bob", password=BOB["password"]))
    for browser, user in [(founder, ADA), (invited, BOB)]:
        assert browser.call("DELETE", "sessions/current") == 204
        use_up_tries(server, user)
        assert browser.sign_in(user) == 201, user


@pytest.mark.embedded
def test_past_a_links_ceiling_its_password_form_brings_a_challenge(server):
    server.create(custom_alias="locked", password="beans")
    for address in twelve_addresses():
        assert {server.submit("locked", at(address), password="wrong").status for _ in range(5)} == {403}
    form = server.submit("locked", at(OFFICE), password="beans")
    assert form.status == 429
    for part in [b'name="password"', b'name="altcha"', b"<script"]:
        assert part in form.body
    assert TARGET.encode() not in form.body

    proof = new_proof(server)
    assert server.submit("locked", at(OFFICE), password="wrong", altcha=proof).status == 403
    assert server.submit("locked", at(OFFICE), password="beans", altcha=proof).status == 429
    assert server.submit("locked", at(OFFICE), password="beans", altcha=new_proof(server)).status == 303
    guesser = at(twelve_addresses()[0])
    assert server.submit("locked", guesser, password="beans", altcha=new_proof(server)).status == 429
