"""What is said of a domain's DNS and certificate, on a server that orders none."""

import jsonschema
import pytest
from services.certificates import Authority
from services.dnsmasq import Dnsmasq

from acme import BASE, HERE, check_now, status_of
from fake_clock import days_ago
from reverse_proxy import ReverseProxy
from spec import SPEC, resolved

pytestmark = pytest.mark.embedded
HOST = "go.acme.example"


def test_members_see_the_status_and_only_owners_check(server):
    owner, stranger = server.new_team("acme"), server.new_team("other")
    server.made("domains?workspace=acme", host=HOST)
    assert status_of(owner.new_key("viewer", "acme"), HOST)["host"] == HOST
    assert owner.new_key("editor", "acme").api("POST", f"domains/{HOST}/check").status == 403
    assert check_now(owner, HOST)["host"] == HOST
    stranger.made("domains", host="claimed.example")
    for method, action in [("GET", "status"), ("POST", "check")]:
        assert stranger.api(method, f"domains/{HOST}/{action}").error == (404, "NOT_FOUND")
        assert stranger.api(method, f"domains/claimed.example/{action}").error == (409, "CONFLICT")


@pytest.mark.parametrize("scheme, state", [("http", "off"), ("https", "external")])
def test_a_server_with_no_tls_and_no_answer_from_dns_says_so(linnet, scheme, state):
    status = status_of(linnet.serve("--base-url", f"{scheme}://{BASE}"))
    assert status["dns"]["state"] == "unknown"
    assert status["certificate"]["state"] == state
    assert status["certificate"]["source"] is None


def test_a_certificate_from_a_file_is_valid_expired_or_missing(linnet, tmp_path):
    with days_ago(3):
        authority = Authority(tmp_path)
        authority.issue(tmp_path / "live/old", "expired.example", days=2)
    authority.issue(tmp_path / "live/new", "valid.example")
    server = linnet.serve(LINNET_TLS_LISTEN="127.0.0.1:0", LINNET_TLS_DIR=str(tmp_path / "live"))
    for state in ["valid", "expired", "missing"]:
        server.made("domains", host=state + ".example")
        assert status_of(server, state + ".example")["certificate"]["state"] == state
    assert status_of(server, "valid.example")["certificate"]["source"] == "files"


@pytest.mark.heavy
def test_another_installation_is_not_here_even_at_one_address_of_two(linnet, services):
    dns = services.start(Dnsmasq)
    server = linnet.serve(LINNET_SAFETY_DNS_SERVERS=dns.address)
    linnet.serve("--data", linnet.home / "other", "--listen", f"127.0.0.2:{server.port}")
    server.made("domains", host=HOST)
    dns.point(HOST, HERE)
    dns.point("www." + HOST, HERE)
    status = check_now(server, HOST)
    assert status["dns"]["state"] == "here"
    answer = resolved(SPEC["paths"]["/api/v1/domains/{host}/status"]["get"]["responses"]["200"])
    jsonschema.validate(status, answer["content"]["application/json"]["schema"])

    for addresses in [["127.0.0.2"], [HERE, "127.0.0.2"]]:
        dns.point(HOST, *addresses)
        assert check_now(server, HOST)["dns"]["state"] == "elsewhere", addresses


@pytest.mark.heavy
def test_a_domain_is_here_behind_a_front_that_passes_only_an_authoritys_requests(linnet, services):
    dns = services.start(Dnsmasq)
    server = linnet.serve(LINNET_SAFETY_DNS_SERVERS=dns.address)
    server.made("domains", host=HOST)
    dns.point(HOST, "127.0.0.2")
    with ReverseProxy(("127.0.0.2", server.port)) as front:
        assert check_now(server, HOST)["dns"]["state"] == "elsewhere"
        front.target, front.passed_prefix = server.using(""), "/.well-known/acme-challenge/"
        assert check_now(server, HOST)["dns"]["state"] == "here"
