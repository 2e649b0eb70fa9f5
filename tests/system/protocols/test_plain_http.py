"""With an https base URL, no secret is taken from a request in the clear."""

import copy
import socket
import uuid
from urllib.parse import urlencode

import pytest
from services.certificates import Authority

from harness import PATIENCE, TARGET, at
from https import OverTls
from network import CLOUDFLARE, PRIVATE
from people import ADA, PASSWORD, invite, try_sign_in

pytestmark = pytest.mark.embedded
BASE, HOST = "sho.example", "go.acme.example"
PROXY = "127.0.0.2"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
FROM_APP = {"X-Requested-With": "linnet"}
SAYS_HTTPS = {"X-Forwarded-Proto": "https"}


def from_address(server, address):
    other = copy.copy(server)
    other.dial = lambda: socket.create_connection(server.address, PATIENCE, source_address=(address, 0))
    return other


@pytest.fixture(scope="module")
def admin(module_linnet):
    """Over TLS. Of the addresses that plain requests come from, only PROXY is trusted."""
    authority = Authority(module_linnet.home)
    chain, key = authority.issue(module_linnet.home, BASE)
    server = module_linnet.serve(
        LINNET_HTTP_BASE_URL="https://" + BASE,
        LINNET_HTTP_TRUSTED_PROXIES=PROXY,
        LINNET_AUTH_ANONYMOUS="true",
        LINNET_TLS_LISTEN="127.0.0.1:0",
        LINNET_TLS_CERT=str(chain),
        LINNET_TLS_KEY=str(key),
    )
    admin = OverTls(server.read_secure_port(), BASE, authority.root)
    admin.made("users", email=ADA, password=PASSWORD, role="owner")
    admin.made("domains", host=HOST)
    for domain in [BASE, HOST]:
        admin.create(custom_alias="locked", domain=domain, password=PASSWORD)
    return admin


@pytest.fixture
def in_the_clear(admin):
    return admin.plain.using("")


def bearer(token):
    return {"Authorization": "Bearer " + token}


def new_invitation(admin):
    return invite(admin, uuid.uuid4().hex + "@example.com")


def give_key(admin, caller):
    return caller.api("GET", "urls", headers=bearer(admin.key))


def give_key_for_metrics(admin, caller):
    return caller.api("GET", "/metrics", headers=bearer(admin.key))


def give_key_to_an_older_route(admin, caller):
    return caller.api("POST", "/v1/links", {"long_url": TARGET}, bearer(admin.key))


def give_session_token(admin, caller):
    return caller.api("GET", "me", headers=bearer(admin.sign_in(ADA, PASSWORD).key))


def give_cookie(admin, caller):
    signed_in = try_sign_in(admin, cookie=True, headers=FROM_APP)
    return caller.api("GET", "me", headers={"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]})


def give_shlink_field(admin, caller):
    return caller.request("GET", "/rest/v3/short-urls", headers={"X-Api-Key": admin.key})


def give_shlink_parameter(admin, caller):
    query = urlencode({"apiKey": admin.key, "longUrl": TARGET})
    return caller.request("GET", "/rest/v3/short-urls/shorten?" + query)


def give_yourls_parameter(admin, caller):
    return caller.request("GET", f"/yourls-api.php?action=db-stats&format=json&signature={admin.key}")


def give_yourls_form(admin, caller):
    return caller.submit("yourls-api.php", FORM, action="db-stats", format="json", signature=admin.key)


def sign_in(_admin, caller):
    return try_sign_in(caller)


def preview_invitation(admin, caller):
    return caller.api("POST", "join/preview", {"token": new_invitation(admin)})


def join(admin, caller):
    return caller.api("POST", "join", {"token": new_invitation(admin), "password": PASSWORD})


def create_with_a_password(_admin, caller):
    return caller.api("POST", "urls", {"long_url": TARGET, "password": PASSWORD})


def create_with_a_password_on_an_older_route(_admin, caller):
    return caller.api("POST", "/shorten", {"url": TARGET, "password": PASSWORD})


@pytest.mark.parametrize(
    "way",
    [
        give_key,
        give_key_for_metrics,
        give_key_to_an_older_route,
        give_session_token,
        give_cookie,
        give_shlink_field,
        give_shlink_parameter,
        give_yourls_parameter,
        give_yourls_form,
        sign_in,
        preview_invitation,
        join,
        create_with_a_password,
        create_with_a_password_on_an_older_route,
    ],
)
def test_a_secret_is_refused_in_the_clear_and_taken_from_a_proxy_or_over_tls(admin, in_the_clear, way):
    refused = way(admin, in_the_clear)
    assert refused.status == 403
    assert f"https://{BASE}".encode() in refused.body.replace(b"\\/", b"/")
    assert b"http.trusted_proxies" in refused.body
    assert way(admin, from_address(in_the_clear, PROXY)).status in (200, 201)
    assert way(admin, admin.using("")).status in (200, 201)


@pytest.mark.parametrize(
    "path, body",
    [
        ("sessions", {"email": ADA, "password": "not her password"}),
        ("setup", {"token": "wrong", "email": ADA, "password": PASSWORD}),
        ("password-resets/confirm", {"token": "wrong", "password": PASSWORD}),
        ("join", {"token": "lni_wrong"}),
    ],
)
def test_a_wrong_secret_gets_the_same_refusal_since_it_is_not_checked(admin, in_the_clear, path, body):
    refusal = give_key(admin, in_the_clear).json["message"]
    assert in_the_clear.api("POST", path, body, FROM_APP).json["message"] == refusal
    assert admin.using("").api("POST", path, body, FROM_APP).json["message"] != refusal


def test_a_wrong_key_is_not_told_from_a_right_one(in_the_clear):
    assert in_the_clear.using("wrong").api("GET", "urls").error == (403, "FORBIDDEN")


def test_the_form_of_an_invitation_joins_nobody_in_the_clear(admin, in_the_clear):
    path = "app/join?token=" + new_invitation(admin)
    assert in_the_clear.submit(path, FORM, password=PASSWORD).status == 403
    assert admin.using("").submit(path, FORM, password=PASSWORD).status == 200


def test_an_untrusted_peer_cannot_claim_https(admin, in_the_clear):
    for claim in [SAYS_HTTPS, at(PROXY), {"Forwarded": f"for={PROXY};proto=https"}]:
        assert in_the_clear.api("GET", "urls", headers=bearer(admin.key) | claim).status == 403, claim


@pytest.mark.parametrize("host", [BASE, HOST])
def test_a_link_with_a_password_asks_for_it_only_under_https(admin, in_the_clear, host):
    for reply in [
        in_the_clear.visit("locked?a=1", {"Host": host}),
        in_the_clear.submit("locked?a=1", {"Host": host}, password=PASSWORD),
    ]:
        assert reply.status == 303
        assert reply.headers["Location"] == f"https://{host}/locked?a=1"
    assert in_the_clear.visit("locked", {"Host": host} | SAYS_HTTPS).status == 403
    for caller in [admin, from_address(in_the_clear, PROXY)]:
        assert caller.submit("locked", {"Host": host}, password=PASSWORD).headers["Location"] == TARGET


def test_what_needs_no_secret_goes_on_in_the_clear(in_the_clear):
    link = in_the_clear.create()
    assert in_the_clear.visit(link["short_code"]).headers["Location"] == TARGET
    assert (
        in_the_clear.api("POST", "reports", {"short_url": link["short_url"], "reason": "Spam"}).status == 204
    )
    for path in ["api/v1/site", "healthz", "readyz"]:
        assert in_the_clear.visit(path).status == 200, path
    assert in_the_clear.visit("app/").headers["Location"] == f"https://{BASE}/app/"


@pytest.mark.parametrize("scheme, status", [("https", 403), ("http", 200)])
def test_a_server_with_no_tls_of_its_own_goes_by_its_base_url(linnet, scheme, status):
    server = linnet.serve("--base-url", f"{scheme}://{BASE}", LINNET_HTTP_TRUSTED_PROXIES=PROXY)
    assert server.api("GET", "urls").status == status
    assert from_address(server, PROXY).api("GET", "urls").status == 200


def test_a_peer_that_is_trusted_only_by_default_must_say_https_for_our_names(network, serve_tls):
    """As when Docker or a router passes a visitor's plain request on from a private address."""
    server = serve_tls("--base-url", "https://" + BASE, wrapper=network.wrapper)
    assert network.peer(server, "127.0.0.1").api("GET", "urls", headers={"Host": BASE}).status == 200
    for address in [PRIVATE, CLOUDFLARE]:
        peer = network.peer(server, address)
        assert peer.api("GET", "urls", headers={"Host": BASE}).status == 403, address
        assert peer.api("GET", "urls", headers={"Host": BASE} | SAYS_HTTPS).status == 200, address
    assert network.peer(server, PRIVATE).api("GET", "urls", headers={"Host": "linnet:8080"}).status == 200
