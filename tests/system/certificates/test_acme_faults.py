"""Orders that fail, authorities that are away, and what a restart keeps."""

import signal
import time

import pytest

from acme import BASE, FAILED, HERE, ISSUED, Acme, await_status, check_now, seconds_of, status_of
from acme_front import FINALIZE, Refusal
from doctor import examine
from fake_clock import DAY, HOUR
from harness import PATIENCE, eventually

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]
MINUTE = 60
HOST = "go.acme.example"


def await_next_try(server, host=BASE, later_than=0):
    """Gives its time."""

    def next_try():
        stamp = status_of(server, host)["certificate"]["next_try_at"]
        return seconds_of(stamp) if stamp else 0

    eventually(lambda: next_try() > later_than)
    return next_try()


def test_a_failed_validation_is_shown_everywhere_and_a_restart_does_not_repeat_it(linnet, acme):
    start = int(time.time())
    server = acme.serve(linnet, gets_challenges=False)
    failed = await_status(server, state="failed")
    assert "acme-challenge" in failed["error"]
    assert seconds_of(failed["next_try_at"]) >= start + MINUTE
    assert acme.certificate(server, checks_name=False) is None
    eventually(lambda: server.metric(FAILED) == 1)
    eventually(lambda: server.metric("linnet_acme_failing_hosts") == 1)
    assert examine(server, "certificates").state == "fault"
    assert BASE in examine(server, "certificates").text
    assert server.stop() == 0

    server = acme.serve(linnet)
    acme.add_domain(server, HOST)
    acme.await_certificate(server, HOST)
    if time.time() < start + MINUTE:
        assert acme.front.ordered_hosts() == [BASE, HOST]
        assert status_of(server)["certificate"]["next_try_at"] == failed["next_try_at"]
    check_now(server)
    acme.await_certificate(server)
    assert await_status(server, state="valid")["error"] is None
    eventually(lambda: server.metric("linnet_acme_failing_hosts") == 0)


def test_a_failed_order_is_repeated_after_a_minute_and_then_after_ten(clock, linnet, acme):
    clock.set_ahead(0)
    start = int(time.time())
    server = acme.serve(linnet, gets_challenges=False)
    await_status(server, state="failed")
    clock.set_ahead(2 * MINUTE)
    await_next_try(server, later_than=start + 10 * MINUTE)
    assert acme.front.ordered_hosts() == [BASE] * 2


def test_checks_cannot_make_more_than_four_failed_orders_in_an_hour(linnet, acme):
    def has_failed_after_a_check(times):
        check_now(server)
        return server.metric(FAILED) >= times

    start = int(time.time())
    server = acme.serve(linnet, gets_challenges=False)
    eventually(lambda: has_failed_after_a_check(4))
    assert server.stop() == 0

    server = acme.serve(linnet)
    assert seconds_of(check_now(server)["certificate"]["next_try_at"]) >= start + HOUR
    acme.add_domain(server, HOST)
    acme.await_certificate(server, HOST)
    assert acme.front.ordered_hosts() == [BASE] * 4 + [HOST]


def test_the_base_host_is_tried_with_no_dns_and_again_as_soon_as_it_has_some(linnet, acme):
    acme.dns.point(BASE)
    start = int(time.time())
    server = acme.serve(linnet)
    eventually(lambda: server.metric(FAILED) == 1)
    assert await_next_try(server) >= start + 20 * MINUTE
    acme.dns.point(BASE, HERE)
    acme.await_certificate(server)
    assert acme.front.ordered_hosts() == [BASE] * 2


def test_a_server_whose_authority_is_down_at_first_serves_links_and_recovers(linnet, acme):
    acme.front.is_down = True
    server = acme.serve(linnet)
    eventually(lambda: status_of(server)["certificate"]["error"])
    assert server.visit(server.create()["short_code"]).status == 302
    acme.front.is_down = False
    acme.await_certificate(server)
    assert acme.front.ordered_hosts() == [BASE]


def test_an_authority_whose_own_https_is_not_trusted_is_sent_nothing(linnet, acme, authority):
    server = acme.serve(linnet, LINNET_TLS_ACME_CA_FILE=str(authority.root))
    eventually(lambda: status_of(server)["certificate"]["error"])
    assert "certificate" in status_of(server)["certificate"]["error"]
    assert acme.front.accounts == []


@pytest.mark.embedded
def test_the_authoritys_own_certificate_may_be_saved_as_windows_saves_text(linnet, acme):
    file = linnet.home / "authority.pem"
    file.write_bytes(acme.pebble.ca_file.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert acme.await_certificate(acme.serve(linnet, LINNET_TLS_ACME_CA_FILE=str(file)))


def test_no_order_fails_though_half_of_the_nonces_are_rejected(linnet, services):
    acme = Acme(services, bad_nonce_percent=50)
    server = acme.serve(linnet)
    acme.add_domain(server, HOST)
    for host in [BASE, HOST]:
        acme.await_certificate(server, host)
    assert acme.front.bad_nonces > 0
    assert server.metric(FAILED) == 0
    assert sorted(acme.front.ordered_hosts()) == sorted([BASE, HOST])


def test_a_rate_limit_is_obeyed_through_a_check_and_a_restart(clock, linnet, acme):
    limit = Refusal(429, "rateLimited", "too many certificates already issued", retry_after=DAY)
    acme.front.refusal_for = lambda order: limit
    clock.set_ahead(0)
    start = int(time.time())
    server = acme.serve(linnet)
    assert await_next_try(server, later_than=start + MINUTE) >= start + DAY
    assert limit.detail in status_of(server)["certificate"]["error"]
    acme.front.refusal_for = lambda order: None
    assert seconds_of(check_now(server)["certificate"]["next_try_at"]) >= start + DAY
    assert server.stop() == 0

    clock.set_ahead(DAY - HOUR)
    server = acme.serve(linnet)
    assert seconds_of(check_now(server)["certificate"]["next_try_at"]) >= start + DAY
    assert len(acme.front.refused_orders) == 1
    assert acme.front.orders == []
    clock.set_ahead(DAY + HOUR)
    assert acme.await_certificate(server)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM], ids=["kill", "term"])
def test_a_lone_server_that_ends_during_an_order_orders_again_at_its_next_start(linnet, acme, how):
    acme.front.held_path = FINALIZE
    server = acme.serve(linnet)
    assert acme.front.is_holding.wait(PATIENCE)
    assert status_of(server)["certificate"]["state"] == "pending"
    assert server.stop(how) == (0 if how == signal.SIGTERM else -how)
    assert acme.await_certificate(acme.serve(linnet))


def test_a_restart_serves_at_once_with_the_authority_down_and_orders_nothing(linnet, acme):
    server = acme.serve(linnet)
    before = acme.await_certificate(server)
    server.stop(signal.SIGKILL)

    acme.front.is_down = True
    server = acme.serve(linnet)
    assert acme.certificate(server) == before
    acme.front.is_down = False
    acme.add_domain(server, HOST)
    acme.await_certificate(server, HOST)
    eventually(lambda: server.metric(ISSUED) == 1)
    assert acme.front.ordered_hosts() == [BASE, HOST]
    assert len(acme.front.accounts) == 1
