"""An ACME authority with its own DNS, and servers that get their certificates from it."""

import base64
import ssl
import subprocess
from datetime import datetime

from services.daemon import free_port
from services.dnsmasq import Dnsmasq
from services.pebble import Pebble

from acme_front import AcmeFront
from harness import eventually
from https import OverTls

BASE = "sho.example"
# A server that listens at the first is not reached at the second.
HERE, ELSEWHERE = "127.0.0.1", "127.0.0.2"
ISSUED, FAILED = (f'linnet_acme_orders_total{{outcome="{outcome}"}}' for outcome in ["issued", "failed"])


class Acme:
    def __init__(self, services, sharing=None, **options):
        """`options` are pebble's. With `sharing`, another Acme, only the front is new."""
        self.dns = sharing.dns if sharing else services.start(Dnsmasq)
        self.dns.point(BASE, HERE)
        self.pebble = sharing.pebble if sharing else services.start(Pebble, self.dns, **options)
        self.front = services.start(AcmeFront, self.pebble)

    def settings(self):
        return self.pebble.settings() | {
            "LINNET_TLS_ACME_DIRECTORY": self.front.directory,
            "LINNET_SAFETY_DNS_SERVERS": self.dns.address,
        }

    def serve(self, linnet, *flags, gets_challenges=True, **variables):
        """A server that does not get the challenges listens on another port than the one that pebble asks."""
        return self.start(linnet.serve, flags, gets_challenges, variables)

    def node(self, linnet, *flags, gets_challenges=True, **variables):
        return self.start(linnet.node, flags, gets_challenges, variables)

    def start(self, how, flags, gets_challenges, variables):
        port = self.pebble.http_port if gets_challenges else free_port()
        ports = ["--listen", f"{HERE}:{port}", "--set", f"tls.listen={HERE}:0"]
        return how("--https", BASE, *ports, *flags, **self.settings() | variables).read_secure_port()

    def add_domain(self, server, host, *addresses):
        """It points here, unless addresses are given."""
        self.dns.point(host, *addresses or [HERE])
        server.made("domains", host=host)

    def over_tls(self, server, host=BASE, **checks):
        return OverTls(server, host, self.pebble.root, **checks)

    def certificate(self, server, host=BASE, **checks):
        return self.over_tls(server, host, **checks).certificate()

    def await_certificate(self, server, host=BASE, other_than=None, **checks):
        seen = []

        def is_served():
            seen.append(self.certificate(server, host, **checks))
            return seen[-1] not in (None, other_than)

        try:
            eventually(is_served)
        except AssertionError:
            raise AssertionError(f"No new certificate came for {host}:\n{server.log()}") from None
        return seen[-1]


def status_of(caller, host=BASE):
    reply = caller.api("GET", f"domains/{host}/status")
    assert reply.status == 200, reply.body
    return reply.json


def check_now(caller, host=BASE):
    reply = caller.api("POST", f"domains/{host}/check")
    assert reply.status == 200, reply.body
    return reply.json


def await_status(caller, host=BASE, **wanted):
    """Gives the status of the host's certificate, once it has these fields."""
    seen = []

    def has_them():
        seen.append(status_of(caller, host)["certificate"])
        return seen[-1].items() >= wanted.items()

    try:
        eventually(has_them)
    except AssertionError:
        raise AssertionError(f"The status never had {wanted}: {seen[-1:]}") from None
    return seen[-1]


def seconds_of(stamp):
    return datetime.fromisoformat(stamp).timestamp()


def describe(certificate, *flags):
    command = ["openssl", "x509", "-noout", *flags]
    return subprocess.run(command, input=certificate, check=True, capture_output=True, text=True).stdout


def validity_of(certificate):
    """Its first and last second."""
    lines = describe(certificate, "-dates").splitlines()
    return [ssl.cert_time_to_seconds(line.partition("=")[2]) for line in lines]


def renewal_id_of(certificate):
    """As RFC 9773 makes it, from the issuer's key identifier and the serial number's DER content."""
    issuer = bytes.fromhex(
        describe(certificate, "-ext", "authorityKeyIdentifier").split()[-1].replace(":", "")
    )
    number = int(describe(certificate, "-serial").partition("=")[2], 16)
    serial = number.to_bytes(number.bit_length() // 8 + 1, "big")
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in [issuer, serial])
