import itertools
import signal

import pytest
from services.dnsmasq import Dnsmasq

from harness import eventually

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]
RECORDS = [
    "--host-record=public.example,93.184.215.14,2606:2800:21f:cb07::1",
    "--host-record=private.example,10.1.2.3",
    "--host-record=link-local.example,169.254.1.1",
    "--host-record=mixed.example,93.184.215.14",
    "--host-record=mixed.example,127.0.0.1",
    "--host-record=six.example,93.184.215.14,fd00::1",
    "--host-record=mapped.example,::ffff:192.168.0.1",
    "--address=/inner.example/10.1.2.3",
    "--cname=alias.example,private.example",
]


def serve(linnet, resolver, **variables):
    return linnet.serve(LINNET_SAFETY_DNS_CHECK="true", LINNET_SAFETY_DNS_SERVERS=resolver, **variables)


def errors_for(server, hosts):
    items = server.api(
        "POST", "urls/bulk", {"items": [{"long_url": f"https://{host}/"} for host in hosts]}
    ).json["items"]
    return [item.get("error") for item in items]


def test_a_host_with_any_private_address_is_refused(linnet, services):
    dns = services.start(Dnsmasq, *RECORDS)
    server = serve(linnet, dns.address)
    refused = [name + ".example" for name in ("private", "link-local", "mixed", "six", "mapped", "alias")] + [
        "PRIVATE.example.:8080"
    ]
    rounds = itertools.count()

    def checks_all_in_time():
        """What takes over a second is let through. Each round has new hosts, which no cache knows."""
        zone = next(rounds)
        passed = ["public.example", *(f"absent{number}.z{zone}.example" for number in range(300))]
        errors = errors_for(server, [*passed, *refused, f"z{zone}.inner.example"])
        assert errors[: len(passed)] == [None] * len(passed)
        return errors[len(passed) :] == ["INVALID_URL"] * (len(refused) + 1)

    eventually(checks_all_in_time)
    for change in (
        {"long_url": "https://private.example/"},
        {"split": [{"long_url": "https://six.example/"}]},
    ):
        assert "private address" in server.api("PATCH", "urls/" + server.codes()[0], change).json["message"]

    dns.stop()
    assert errors_for(server, ["private.example"]) == ["INVALID_URL"]
    server.stop()
    assert errors_for(
        serve(linnet, dns.address, LINNET_SAFETY_ALLOW_PRIVATE_TARGETS="true"), ["private.example"]
    ) == [None]


def test_a_resolver_that_does_not_answer_refuses_nothing_and_is_left_alone(linnet, services):
    dns = services.start(Dnsmasq, *RECORDS)
    server = serve(linnet, dns.address)
    dns.process.send_signal(signal.SIGSTOP)
    for call in range(3):
        assert set(errors_for(server, [f"{call}-{number}.example" for number in range(1000)])) == {None}
    assert server.metric('linnet_breaker_open{service="dns"}') == 1
    dns.process.send_signal(signal.SIGCONT)
    eventually(lambda: errors_for(server, ["private.example"]) == ["INVALID_URL"])
