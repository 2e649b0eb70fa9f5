"""`linnet serve --https HOST` as it is, on ports 80 and 443 of a public address, in a network namespace."""

import subprocess

import pytest
from services.dnsmasq import Dnsmasq
from services.pebble import Pebble

from acme import BASE, check_now, status_of
from doctor import examine
from harness import PATIENCE, TARGET, eventually
from https import OverTls
from network import PRIVATE, PUBLIC

pytestmark = pytest.mark.embedded
# The namespace has no route to it.
UNREACHABLE = "19.9.9.9"
HOST = "go.acme.example"


def inside(network, kind):
    """That kind of daemon, for the namespace."""

    class Inside(kind):
        def launch(self, *command):
            super().launch(*network.wrapper, *command)

        def new_socket(self):
            return network.new_socket()

        def is_listening(self):
            assert self.process.poll() is None, self.log()
            with self.new_socket() as probe:
                return probe.connect_ex(("127.0.0.1", self.port)) == 0

    return Inside


@pytest.mark.heavy
def test_one_flag_gives_trusted_https_for_the_server_and_then_for_a_domain(network, services, linnet):
    dns = services.start(inside(network, Dnsmasq))
    pebble = services.start(inside(network, Pebble), dns, http_port=80)
    for host in [BASE, HOST]:
        dns.point(host, PUBLIC)
    settings = pebble.settings() | {
        "LINNET_SAFETY_DNS_SERVERS": dns.address,
        "SSL_CERT_FILE": str(pebble.root),
    }
    server = linnet.serve("--https", BASE, wrapper=network.wrapper, **settings).read_secure_port()
    assert (server.port, server.secure_port) == (80, 443)
    server.address = (PUBLIC, 80)
    visitor = network.peer(server, PUBLIC)

    admin, on_domain = (OverTls(visitor, host, pebble.root) for host in [BASE, HOST])
    eventually(admin.certificate)
    admin.made("domains", host=HOST)
    eventually(on_domain.certificate)
    assert on_domain.visit(admin.create(domain=HOST)["short_code"]).headers["Location"] == TARGET
    assert visitor.api("GET", "me", headers={"Host": BASE}).error == (403, "FORBIDDEN")
    for check in ["base_url", "proxy", "domains", "certificates", "clock"]:
        assert examine(admin, check).state == "ok", examine(admin, check).text

    command = [*network.wrapper, linnet.binary, "shorten", TARGET]
    short_url = subprocess.check_output(command, env=linnet.environment, text=True, timeout=PATIENCE)
    assert short_url.startswith(f"https://{BASE}/")


@pytest.mark.heavy
@pytest.mark.parametrize(
    "base_address, states",
    [
        (PUBLIC, {PUBLIC: "here", UNREACHABLE: "elsewhere", PRIVATE: "elsewhere"}),
        (UNREACHABLE, {UNREACHABLE: "unknown", PUBLIC: "here"}),
    ],
    ids=["on a public address", "behind a router"],
)
def test_whether_a_domain_points_here_is_asked_on_port_80(network, services, linnet, base_address, states):
    """The server would answer at the private address too, if that were asked."""
    dns = services.start(inside(network, Dnsmasq))
    dns.point(BASE, base_address)
    flags = ["--listen", "0.0.0.0:80", "--base-url", "http://" + BASE]
    server = linnet.serve(*flags, wrapper=network.wrapper, LINNET_SAFETY_DNS_SERVERS=dns.address)
    admin = network.peer(server, "127.0.0.1")
    admin.made("domains", host=HOST)
    assert status_of(admin, HOST)["dns"]["server_addresses"] == [base_address]
    for address, state in states.items():
        dns.point(HOST, address)
        assert check_now(admin, HOST)["dns"]["state"] == state, address


def test_a_user_who_may_not_take_port_80_is_told_what_to_do(network, linnet):
    # In a user namespace of its own, it has no rights over the network's.
    command = [*network.wrapper, "unshare", "--map-current-user", linnet.binary, "serve", "--https", BASE]
    ended = subprocess.run(command, env=linnet.environment, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 1
    assert "Permission denied" in ended.stderr
    assert "ip_unprivileged_port_start" in ended.stderr
