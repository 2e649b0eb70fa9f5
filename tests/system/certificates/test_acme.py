"""Which hosts get a certificate from pebble, and what is said of them. The tests share one server."""

import json
import uuid

import pytest
from services.certificates import Authority

from acme import (
    BASE,
    ELSEWHERE,
    HERE,
    ISSUED,
    Acme,
    await_status,
    check_now,
    describe,
    seconds_of,
    status_of,
    validity_of,
)
from doctor import examine
from fake_clock import DAY, days_ago
from harness import TARGET, eventually
from https import OverTls
from reverse_proxy import ReverseProxy

pytestmark = pytest.mark.heavy
EMAIL = "hostmaster@example.com"
IN_A_FILE, IN_AN_OLD_FILE = "filed.example", "filed-long-ago.example"


@pytest.fixture(scope="module")
def acme(module_acme):
    return module_acme


@pytest.fixture(scope="module")
def server(module_linnet, acme):
    server = acme.serve(module_linnet, LINNET_TLS_ACME_EMAIL=EMAIL)
    acme.await_certificate(server)
    return server


@pytest.fixture
def host():
    return new_host()


def new_host():
    return uuid.uuid4().hex + ".example"


def count_orders(acme, server, host):
    """A domain that is added later gets its certificate first, so an order for `host` has had its turn."""
    acme.add_domain(server, later := new_host())
    acme.await_certificate(server, later)
    return acme.front.ordered_hosts().count(host)


def test_a_new_server_makes_and_follows_a_link_over_trusted_https(acme, server):
    secure = acme.over_tls(server)
    link = secure.create()
    assert link["short_url"] == f"https://{BASE}/{link['short_code']}"
    assert secure.visit(link["short_code"]).headers["Location"] == TARGET


def test_one_account_is_made_with_the_address_and_the_terms_agreed(acme, server):
    (account,) = acme.front.accounts
    assert account["contact"] == ["mailto:" + EMAIL]
    assert account["termsOfServiceAgreed"]


def test_a_new_domain_serves_trusted_https_with_a_key_of_its_own(acme, server, host):
    acme.add_domain(server, host)
    certificate = acme.await_certificate(server, host)
    code = server.create(domain=host)["short_code"]
    assert acme.over_tls(server, host).visit(code).headers["Location"] == TARGET
    assert "NIST CURVE: P-256" in describe(certificate, "-text")
    assert describe(certificate, "-pubkey") != describe(acme.certificate(server), "-pubkey")
    assert status_of(server, host)["www"] is None


def test_a_domain_in_another_script_gets_a_certificate(acme, server):
    acme.dns.point("xn--bcher-kva.example", HERE)
    server.made("domains", host="Bücher.example")
    assert acme.await_certificate(server, "xn--bcher-kva.example")


def test_www_gets_a_certificate_where_it_points_here(acme, server, host):
    acme.dns.point("www." + host, HERE)
    acme.add_domain(server, host)
    acme.await_certificate(server, "www." + host)
    code = server.create(domain=host)["short_code"]
    assert acme.over_tls(server, "www." + host).visit(code).headers["Location"] == TARGET
    www = status_of(server, host)["www"]
    assert www["host"] == "www." + host
    assert www["dns"]["state"] == "here"
    assert www["certificate"]["state"] == "valid"


def test_www_is_not_ordered_where_it_points_elsewhere_or_nowhere(acme, server, host):
    acme.dns.point("www." + host, ELSEWHERE)
    acme.add_domain(server, host)
    acme.await_certificate(server, host)
    assert status_of(server, host)["www"]["dns"]["state"] == "elsewhere"
    assert count_orders(acme, server, "www." + host) == 0
    assert "www." + BASE not in acme.front.ordered_hosts()


def test_a_claim_is_not_ordered_until_it_is_verified(acme, server, host):
    acme.dns.point(host, HERE)
    owner = server.new_team("claimants")
    owner.made("domains", host=host)
    assert count_orders(acme, server, host) == 0
    server.made("domains?workspace=claimants", host=host)
    assert acme.await_certificate(server, host)


def test_a_domain_whose_dns_comes_later_is_ordered_unless_it_was_removed(acme, server, host):
    def add_with_no_records(name):
        server.made("domains", host=name)
        eventually(lambda: f"{name} waits for its DNS" in server.log())

    add_with_no_records(removed := new_host())
    add_with_no_records(host)
    assert server.api("DELETE", "domains/" + removed).status == 204
    acme.dns.point(removed, HERE)
    acme.dns.point(host, HERE)
    acme.await_certificate(server, host)
    assert removed not in acme.front.ordered_hosts()


def test_a_removed_domains_certificate_is_put_by_until_the_domain_comes_back(acme, server, host):
    acme.add_domain(server, host)
    certificate = acme.await_certificate(server, host)
    assert server.api("DELETE", "domains/" + host).status == 204
    eventually(lambda: acme.certificate(server, host) is None)
    server.made("domains", host=host)
    assert acme.await_certificate(server, host) == certificate


def test_a_domain_that_points_elsewhere_is_not_ordered(acme, server, host):
    acme.add_domain(server, host, ELSEWHERE)
    status = status_of(server, host)
    assert status["dns"]["state"] == "elsewhere"
    assert status["dns"]["addresses"] == [ELSEWHERE]
    assert HERE in status["dns"]["message"]
    assert status["certificate"]["state"] == "waiting"
    assert count_orders(acme, server, host) == 0


def test_a_domain_with_a_stale_second_address_is_not_ordered(acme, server, host):
    with ReverseProxy((ELSEWHERE, server.port)):
        acme.add_domain(server, host, HERE, ELSEWHERE)
        assert ELSEWHERE in status_of(server, host)["dns"]["message"]
        assert count_orders(acme, server, host) == 0
        assert server.api("DELETE", "domains/" + host).status == 204


def test_a_name_that_a_visitor_sends_gets_the_base_hosts_certificate_and_no_order(acme, server, host):
    acme.dns.point(host, HERE)
    assert acme.certificate(server, host, checks_name=False) == acme.certificate(server)
    assert acme.over_tls(server, host, checks_name=False).visit("absent").status == 404
    assert count_orders(acme, server, host) == 0


def test_a_check_finds_new_dns_records_and_the_certificate_follows(acme, server, host):
    server.made("domains", host=host)
    assert status_of(server, host)["dns"]["state"] == "missing"
    acme.dns.point(host, HERE)
    assert check_now(server, host)["dns"]["state"] == "here"
    assert acme.await_certificate(server, host)


def test_an_unknown_challenge_is_not_found(server):
    assert server.visit(".well-known/acme-challenge/" + "a" * 43, {"Host": BASE}).status == 404


def test_the_status_says_when_a_certificate_expires_and_is_renewed(acme, server):
    start, end = validity_of(acme.certificate(server))
    status = status_of(server)
    assert status["host"] == BASE
    assert status["dns"]["state"] == "here"
    assert status["dns"]["addresses"] == [HERE]
    assert status["dns"]["server_addresses"] == [HERE]
    assert status["certificate"]["state"] == "valid"
    assert status["certificate"]["source"] == "acme"
    assert status["certificate"]["error"] is None
    assert seconds_of(status["certificate"]["expires_at"]) == end
    assert seconds_of(status["certificate"]["renews_at"]) == pytest.approx(start + 60 * DAY, abs=2)


def test_the_metrics_and_the_doctor_see_the_certificates(acme, server):
    _, end = validity_of(acme.certificate(server))
    eventually(lambda: server.metric(ISSUED) == len(acme.front.orders))
    assert server.metric("linnet_acme_failing_hosts") == 0
    assert server.metric("linnet_tls_expiry_time_seconds") == end
    assert server.metric("linnet_tls_life_left_percent") >= 99
    assert examine(server, "certificates").state != "fault"


def test_the_commands_show_and_check_a_domain(module_linnet, acme, server, host):
    def run(*arguments):
        done = module_linnet.run("domain", *arguments, "--server", server.url)
        assert done.returncode == 0, done.stderr
        return done.stdout

    acme.add_domain(server, host, ELSEWHERE)
    assert status_of(server, host)["dns"]["message"] in run("status", host)
    acme.dns.point(host, HERE)
    assert json.loads(run("check", host, "--json"))["dns"]["state"] == "here"
    assert await_status(server, host, state="valid")["message"] in run("status", host)


@pytest.mark.embedded
def test_a_host_that_a_file_covers_is_ordered_only_when_the_file_is_nearly_out(linnet, services, tmp_path):
    with days_ago(27):
        authority = Authority(tmp_path)
        authority.issue(tmp_path / "live/old", IN_AN_OLD_FILE, days=30)
    authority.issue(tmp_path / "live/new", IN_A_FILE, BASE)
    acme = Acme(services)
    server = acme.serve(linnet, LINNET_TLS_DIR=str(tmp_path / "live"))
    for host in [IN_A_FILE, IN_AN_OLD_FILE]:
        acme.add_domain(server, host)
    acme.await_certificate(server, IN_AN_OLD_FILE)
    assert acme.front.ordered_hosts() == [IN_AN_OLD_FILE]
    assert OverTls(server, IN_A_FILE, authority.root).certificate()
    assert status_of(server, IN_A_FILE)["certificate"]["source"] == "files"
    assert status_of(server, IN_AN_OLD_FILE)["certificate"]["source"] == "acme"
