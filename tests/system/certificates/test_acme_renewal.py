import time

import pytest
from services.pebble import Pebble

from acme import (
    BASE,
    FAILED,
    Acme,
    await_status,
    check_now,
    describe,
    renewal_id_of,
    seconds_of,
    status_of,
    validity_of,
)
from acme_front import AcmeFront, Refusal
from doctor import examine
from fake_clock import DAY
from harness import eventually
from https import OverTls

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]


def in_days(first, last):
    return int(time.time()) + first * DAY, int(time.time()) + last * DAY


def call_in_the_first_certificate(front):
    """As an authority does before it revokes one."""
    seen = []

    def window_for(certificate_id):
        seen.append(certificate_id)
        return in_days(-2, -1) if certificate_id == seen[0] else in_days(58, 60)

    front.window_for = window_for


def test_short_lived_certificates_are_renewed_through_an_outage_with_no_failed_handshake(linnet, services):
    """The dates are not checked, since a busy machine may take longer than a certificate lasts."""

    def shake_hands():
        certificate = acme.certificate(server, checks_time=False)
        assert certificate
        seen.add(certificate)
        return certificate

    acme = Acme(services, lifetime=4, reuse_percent=100)
    server = acme.serve(linnet)
    seen = {first := acme.await_certificate(server, checks_time=False)}
    eventually(lambda: shake_hands() != first)

    acme.front.refusal_for = lambda order: Refusal(503, "serverInternal", "down for maintenance")
    eventually(lambda: shake_hands() and status_of(server)["certificate"]["error"])
    old = shake_hands()
    acme.front.refusal_for = lambda order: None
    eventually(lambda: shake_hands() != old)
    assert len({describe(certificate, "-pubkey") for certificate in seen}) == len(seen)
    assert server.metric(FAILED) == 0


def test_a_certificate_of_six_days_is_due_after_three(linnet, services):
    acme = Acme(services, lifetime=6 * DAY)
    server = acme.serve(linnet)
    start, _ = validity_of(acme.await_certificate(server))
    renews_at = await_status(server, state="valid")["renews_at"]
    assert seconds_of(renews_at) == pytest.approx(start + 3 * DAY, abs=2)


def test_a_window_sets_the_day_and_one_in_the_past_renews_now_naming_what_is_replaced(clock, linnet, acme):
    clock.set_ahead(0)
    start, end = in_days(40, 41)
    acme.front.window_for = lambda _: (start, end)
    server = acme.serve(linnet)
    first = acme.await_certificate(server)
    eventually(lambda: start <= seconds_of(status_of(server)["certificate"]["renews_at"]) <= end)
    assert acme.front.asked_about == [renewal_id_of(first)]

    acme.front.window_for = (
        lambda asked: in_days(-2, -1) if asked == renewal_id_of(first) else in_days(58, 60)
    )
    clock.set_ahead(DAY)
    acme.await_certificate(server, other_than=first)
    assert [order.get("replaces") for order in acme.front.orders] == [None, renewal_id_of(first)]


def test_an_order_that_is_refused_for_what_it_replaces_is_repeated_without_that(linnet, acme):
    refusal = Refusal(409, "alreadyReplaced", "another order replaces that certificate")
    acme.front.refusal_for = lambda order: refusal if "replaces" in order else None
    call_in_the_first_certificate(acme.front)
    server = acme.serve(linnet)
    eventually(lambda: len(acme.front.orders) == 2)
    assert len(acme.front.refused_orders) == 1
    assert server.metric(FAILED) == 0


def test_a_new_directory_renews_and_a_renewal_that_fails_is_only_a_warning(linnet, services, acme):
    server = acme.serve(linnet)
    old = acme.await_certificate(server)
    assert server.stop() == 0

    other = services.start(Pebble, acme.dns, http_port=acme.pebble.http_port)
    front = services.start(AcmeFront, other)
    front.refusal_for = lambda order: Refusal(400, "rejectedIdentifier", "the name is on a list")
    server = acme.serve(linnet, **other.settings() | {"LINNET_TLS_ACME_DIRECTORY": front.directory})
    eventually(lambda: "the name is on a list" in (status_of(server)["certificate"]["error"] or ""))
    assert status_of(server)["certificate"]["state"] == "valid"
    assert examine(server, "certificates").state == "warning"
    assert acme.certificate(server) == old

    front.refusal_for = lambda order: None
    check_now(server)
    eventually(OverTls(server, BASE, other.root).certificate)
    assert await_status(server, error=None)["state"] == "valid"
