"""Each of the doctor's checks. Those of backups and of ACME's certificates are with their features' tests."""

import json
import time

import pytest
from services.certificates import Authority
from services.daemon import free_port
from services.dnsmasq import Dnsmasq

from acme import BASE, ELSEWHERE, HERE, status_of
from acme_front import rfc3339
from doctor import CHECKS, examine
from fake_clock import HOUR, days_ago
from harness import ADMIN_KEY, at, eventually
from people import new_user
from reverse_proxy import ReverseProxy
from small_disk import small_disk

pytestmark = pytest.mark.embedded
heavy = pytest.mark.heavy
VISITOR = "18.9.0.1"


@pytest.fixture(scope="module")
def plain(module_linnet):
    """A server with no settings."""
    return module_linnet.serve()


@pytest.fixture
def dns(services):
    started = services.start(Dnsmasq)
    started.point(BASE, HERE)
    return started


@pytest.fixture
def proxy(linnet, authority):
    """It serves HTTPS, which the servers trust."""
    linnet.environment["SSL_CERT_FILE"] = str(authority.root)
    chain, key = authority.issue(linnet.home, BASE, "localhost")
    with ReverseProxy(chain=chain, key=key) as started:
        yield started


def test_every_check_reports_in_order(plain):
    findings = plain.api("GET", "doctor").json["findings"]
    assert list(dict.fromkeys(finding["check"] for finding in findings)) == CHECKS
    assert examine(plain, "base_url").state == "warning"
    assert "--https" in examine(plain, "base_url").text
    assert examine(plain, "nodes").state == "skipped"


def test_only_an_admin_may_ask(module_linnet, plain):
    owner = plain.new_key("owner")
    assert plain.using("").api("GET", "doctor").status == 401
    assert owner.api("GET", "doctor").status == 403
    assert new_user(plain, is_admin=True).api("GET", "doctor").status == 200
    refused = module_linnet.run("doctor", "--server", plain.url, "--key", owner.key)
    assert refused.returncode == 1
    assert "FORBIDDEN" in refused.stderr


def test_the_command_prints_each_finding_and_passes_with_only_warnings(module_linnet, plain):
    as_json = module_linnet.run("doctor", "--server", plain.url, "--json")
    assert as_json.returncode == 0, as_json.stdout
    report = json.loads(as_json.stdout)
    assert report["ok"]
    printed = module_linnet.run("doctor", "--server", plain.url)
    assert printed.returncode == 0
    assert examine(plain, "base_url").text in printed.stdout
    assert [check for check in CHECKS if check not in printed.stdout] == []


@pytest.mark.parametrize("flags", [[], ["--json"]], ids=["text", "json"])
def test_the_command_fails_on_a_fault(linnet, flags):
    server = linnet.serve("--base-url", f"http://127.0.0.1:{free_port()}")
    assert not server.api("GET", "doctor").json["ok"]
    assert examine(server, "base_url").state == "fault"
    done = linnet.run("doctor", "--server", server.url, *flags)
    assert done.returncode == 1
    assert "fault" in done.stdout.lower()


def test_the_command_fails_if_no_server_answers(linnet):
    done = linnet.run("doctor", "--server", f"http://127.0.0.1:{free_port()}", "--key", ADMIN_KEY)
    assert done.returncode == 1
    assert "linnet serve" in done.stderr


@heavy
def test_the_base_url_must_lead_through_dns_and_the_proxy_to_this_server(linnet, dns, proxy):
    base_url = f"https://{BASE}:{proxy.server_port}"
    server = linnet.serve("--base-url", base_url, LINNET_SAFETY_DNS_SERVERS=dns.address)
    proxy.added_fields = at(VISITOR)
    assert examine(server, "base_url").state == "fault", "another web server answers"

    proxy.target = server
    assert examine(server, "base_url").state == "ok"
    proxy.keeps_host = False
    assert examine(server, "base_url").state == "fault"
    assert "Host" in examine(server, "base_url").text

    proxy.keeps_host = True
    dns.point(BASE)
    assert examine(server, "base_url").state == "fault"
    assert BASE in examine(server, "base_url").text


@heavy
@pytest.mark.parametrize("is_trusted, state", [(True, "ok"), (False, "warning")])
def test_the_base_urls_certificate_should_be_trusted(linnet, dns, authority, is_trusted, state):
    chain, key = authority.issue(linnet.home, BASE)
    server = linnet.serve(
        LINNET_HTTP_BASE_URL="https://" + BASE,
        LINNET_SAFETY_DNS_SERVERS=dns.address,
        LINNET_TLS_LISTEN="127.0.0.1:0",
        LINNET_TLS_CERT=str(chain),
        LINNET_TLS_KEY=str(key),
        **{"SSL_CERT_FILE": str(authority.root)} if is_trusted else {},
    )
    assert examine(server, "base_url").state == state
    assert examine(server, "certificates").state == "ok"


def test_a_proxy_must_name_the_visitor(linnet, proxy):
    proxy.target = server = linnet.serve("--base-url", f"https://localhost:{proxy.server_port}")
    assert examine(server, "proxy").state == "fault"
    assert "X-Forwarded-For" in examine(server, "proxy").text
    proxy.added_fields = at(VISITOR)
    assert examine(server, "proxy").state == "ok"


def test_a_proxy_that_names_the_visitor_must_be_trusted(linnet):
    server = linnet.serve(LINNET_HTTP_TRUSTED_PROXIES=ELSEWHERE)
    assert examine(server, "proxy").state != "fault"
    verdict = examine(server, "proxy", headers=at(VISITOR))
    assert verdict.state == "fault"
    assert "http.trusted_proxies" in verdict.text


def test_many_browsers_at_one_address_are_a_warning(server):
    def visit_with_ten_browsers(address_of):
        for version in range(120, 130):
            agent = f"Mozilla/5.0 (X11; Linux x86_64; rv:{version}.0) Gecko/20100101 Firefox/{version}.0"
            assert server.visit(code, {"User-Agent": agent} | at(address_of(version))).status == 302

    code = server.create()["short_code"]
    visit_with_ten_browsers(lambda _: VISITOR)
    server.await_clicks(10)
    assert examine(server, "proxy").state == "warning"
    visit_with_ten_browsers(lambda number: f"18.9.1.{number}")
    server.await_clicks(20)
    assert examine(server, "proxy").state != "warning"


@heavy
def test_each_domain_that_does_not_point_here_is_a_warning(linnet, dns):
    server = linnet.serve(LINNET_SAFETY_DNS_SERVERS=dns.address)
    dns.point("right.example", HERE)
    dns.point("wrong.example", ELSEWHERE)
    server.made("domains", host="right.example")
    server.new_team("squatter").made("domains", host="claimed.example")
    assert examine(server, "domains").state == "ok"
    for host in ["wrong.example", "absent.example"]:
        server.made("domains", host=host)
    verdict = examine(server, "domains")
    assert verdict.state == "warning"
    named = [name for name in ["right", "claimed", "wrong", "absent"] if name + ".example" in verdict.text]
    assert named == ["wrong", "absent"]


@pytest.mark.parametrize(
    "host, age, state",
    [(BASE, 24, "ok"), (BASE, 26, "fault"), (BASE, 31, "fault"), ("other.example", 0, "fault")],
    ids=["a fifth is left", "under a sixth is left", "expired", "for another host"],
)
def test_a_certificate_of_30_days_from_a_file(linnet, host, age, state):
    with days_ago(age):
        chain, key = Authority(linnet.home).issue(linnet.home, host, days=30)
    files = {"LINNET_TLS_LISTEN": "127.0.0.1:0", "LINNET_TLS_CERT": str(chain), "LINNET_TLS_KEY": str(key)}
    server = linnet.serve("--base-url", "https://" + BASE, **files)
    assert examine(server, "certificates").state == state
    assert server.metric("linnet_tls_life_left_percent") == pytest.approx(max(30 - age, 0) / 0.3, abs=1.1)


@pytest.mark.parametrize("size, state", [("150m", "fault"), ("800m", "warning"), ("2g", "ok")])
def test_the_data_directory_needs_free_room(linnet, size, state):
    (folder := linnet.home / "disk").mkdir()
    wrapper = small_disk(folder, size)
    server = linnet.serve("--data", folder / "data", wrapper=wrapper, LINNET_AUTH_ADMIN_KEY=ADMIN_KEY)
    assert examine(server.using(ADMIN_KEY), "disk").state == state


def test_a_callers_clock_that_differs_is_a_warning(plain):
    def state_with_an_offset(seconds):
        return examine(plain, "clock", "now=" + rfc3339(time.time() + seconds)).state

    assert [state_with_an_offset(seconds) for seconds in [-HOUR, 0, HOUR]] == ["warning", "ok", "warning"]
    assert plain.api("GET", "doctor?now=noon").status == 400


@heavy
def test_a_clock_that_differs_from_the_authoritys_is_a_fault(linnet, acme):
    acme.front.seconds_ahead = HOUR
    server = acme.serve(linnet)
    acme.await_certificate(server)
    assert examine(server, "clock").state == "fault"


def test_a_clock_that_differs_from_postgresqls_is_a_fault(clock, linnet, shared_postgres, database):
    clock.set_ahead(0)
    node = linnet.node(LINNET_STORE_URL=shared_postgres.url(database))
    assert examine(node, "clock").state == "ok"
    clock.set_ahead(HOUR)
    eventually(lambda: examine(node, "clock").state == "fault")
    assert "PostgreSQL" in examine(node, "clock").text


def test_nodes_that_disagree_are_named_with_the_setting_and_no_secret(linnet, shared_postgres, database):
    secrets = {
        "auth.admin_key": "another-admin-key-than-the-others",
        "auth.encryption_key": "an encryption key that only this node has",
    }
    differences = secrets | {"retention.raw_days": "7", "links.archive_after_days": "90"}
    linnet.use_postgres(shared_postgres, database)
    linnet.environment["LINNET_HTTP_BASE_URL"] = f"http://127.0.0.1:{free_port()}"
    first = linnet.node()
    linnet.node("--role", "redirect", LINNET_RETENTION_RAW_DAYS="3")
    eventually(lambda: examine(first, "nodes").state == "ok")

    odd = linnet.node(*(f"--set={name}={value}" for name, value in differences.items()))
    eventually(lambda: examine(first, "nodes").state == "fault")
    text = examine(first, "nodes").text
    assert [name for name in differences if name not in text] == []
    assert "http.base_url" not in text
    for node in [first, odd]:
        eventually(lambda: "auth.admin_key" in node.log())
    everything = text + first.log() + odd.log() + linnet.dump()
    assert [secret for secret in [ADMIN_KEY, *secrets.values()] if secret in everything] == []

    assert odd.stop() == 0
    assert examine(first, "nodes").state == "ok"


def test_a_store_that_was_deleted_under_its_server_is_a_fault(linnet, server):
    (linnet.data / "links.db").unlink()
    assert examine(server, "disk").state == "fault"
    assert "linnet export" in examine(server, "disk").text


@heavy
def test_a_stale_address_of_the_base_host_is_named_and_not_passed_on(linnet, dns):
    port = free_port()
    flags = ["--listen", f"{HERE}:{port}", "--base-url", f"http://{BASE}:{port}"]
    server = linnet.serve(*flags, LINNET_SAFETY_DNS_SERVERS=dns.address)
    server.made("domains", host="go.example")
    dns.point(BASE, HERE, ELSEWHERE)
    assert examine(server, "base_url").state == "warning"
    assert ELSEWHERE in examine(server, "base_url").text
    assert status_of(server, "go.example")["dns"]["server_addresses"] == [HERE]
    with ReverseProxy((ELSEWHERE, port)):
        assert examine(server, "base_url").state == "fault"
