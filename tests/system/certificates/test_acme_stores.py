"""Certificates in the link store: in a cluster, a backup and a move."""

import json
import signal
import sqlite3
from contextlib import closing

import pytest

from acme import BASE, FAILED, HERE, status_of
from acme_front import FINALIZE
from harness import PATIENCE, eventually

pytestmark = pytest.mark.heavy
embedded = pytest.mark.embedded
HOST = "go.acme.example"
# How a P-256 private key starts in PEM, in PKCS #8 and SEC 1 as DER, and in those two as Base64.
SIGNS_OF_A_KEY = [
    b"PRIVATE KEY",
    bytes.fromhex("306b0201010420"),
    bytes.fromhex("30770201010420"),
    b"MIGHAgEAMBMG",
    b"MHcCAQEE",
]


@pytest.fixture
def cluster(linnet, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    return linnet


@embedded
def test_each_host_is_ordered_once_and_every_node_serves_it_even_one_that_joins_later(cluster, acme):
    nodes = [acme.node(cluster), acme.node(cluster, gets_challenges=False)]
    hosts = [f"domain-{number}.example" for number in range(3)]
    for number, host in enumerate(hosts):
        acme.add_domain(nodes[number % 2], host)
    served = {host: acme.await_certificate(nodes[0], host) for host in [BASE, *hosts]}
    assert {host: acme.await_certificate(nodes[1], host) for host in served} == served
    assert status_of(nodes[1], hosts[0])["certificate"]["state"] == "valid"

    late = acme.node(cluster, gets_challenges=False)
    assert {host: acme.certificate(late, host) for host in served} == served
    assert sorted(acme.front.ordered_hosts()) == sorted(served)
    assert len(acme.front.accounts) == 1


@embedded
def test_a_node_that_orders_nothing_answers_the_challenge(cluster, acme):
    address = f"{HERE}:{acme.pebble.http_port}"
    cluster.node("--role", "redirect", "--listen", address, "--base-url", "https://" + BASE)
    orderer = acme.node(cluster, gets_challenges=False)
    acme.await_certificate(orderer)
    assert orderer.metric(FAILED) == 0


@embedded
def test_another_node_takes_over_from_one_that_is_killed_during_an_order(clock, cluster, acme):
    clock.set_ahead(0)
    doomed = acme.node(cluster)
    base = acme.await_certificate(doomed)
    acme.front.held_path = FINALIZE
    acme.add_domain(doomed, HOST)
    assert acme.front.is_holding.wait(PATIENCE)
    doomed.stop(signal.SIGKILL)

    heir = acme.node(cluster)
    assert acme.certificate(heir) == base
    clock.set_ahead(3 * 60)
    acme.await_certificate(heir, HOST)
    assert acme.front.ordered_hosts() == [BASE, HOST, HOST]


@embedded
def test_a_node_with_another_encryption_key_costs_the_others_no_certificate(cluster, acme):
    right = acme.node(cluster, LINNET_AUTH_ENCRYPTION_KEY="the key that every node should have")
    first = acme.await_certificate(right)
    wrong = acme.node(cluster, gets_challenges=False, LINNET_AUTH_ENCRYPTION_KEY="a key that was mistyped")
    second = acme.await_certificate(wrong)
    # Asking for the status has a node read what the other has written.
    assert [status_of(node)["certificate"]["state"] for node in [right, wrong]] == ["valid", "valid"]
    assert [acme.certificate(node) for node in [right, wrong]] == [first, second]
    assert acme.front.ordered_hosts() == [BASE, BASE]


@embedded
def test_a_removed_domains_key_leaves_the_store_once_its_certificate_has_expired(clock, linnet, acme):
    def stored_key():
        with closing(sqlite3.connect(linnet.data / "links.db")) as links:
            (record,) = links.execute("SELECT record FROM certificates WHERE name = ?", [HOST]).fetchone()
        return json.loads(record)["sealed_key"]

    clock.set_ahead(0)
    server = acme.serve(linnet)
    acme.add_domain(server, HOST)
    acme.await_certificate(server, HOST)
    assert server.api("DELETE", "domains/" + HOST).status == 204
    assert stored_key() is not None
    clock.set_ahead(91 * 86400)
    eventually(lambda: stored_key() is None)


def test_no_private_key_lies_in_the_store_or_the_log(linnet, acme):
    server = acme.serve(linnet)
    acme.await_certificate(server)
    assert server.stop() == 0
    stored = linnet.stored_bytes() + server.log().encode()
    assert acme.front.directory.encode() in linnet.stored_bytes()
    assert [sign for sign in SIGNS_OF_A_KEY if sign in stored] == []


@embedded
def test_a_first_encryption_key_costs_no_certificate_and_the_loss_of_one_only_an_order(linnet, acme):
    server = acme.serve(linnet)
    first = acme.await_certificate(server)
    assert server.stop() == 0

    server = acme.serve(linnet, LINNET_AUTH_ENCRYPTION_KEY="the first key, which is then lost for good")
    assert acme.certificate(server) == first
    acme.add_domain(server, HOST)
    sealed = acme.await_certificate(server, HOST)
    assert server.stop() == 0

    server = acme.serve(linnet, LINNET_AUTH_ENCRYPTION_KEY="the second key, which takes its place")
    assert acme.await_certificate(server, HOST) != sealed


@embedded
def test_certificates_and_the_account_survive_a_restore_and_a_move(linnet, acme, shared_postgres, database):
    def run(*arguments):
        done = linnet.run(*arguments)
        assert done.returncode == 0, done.stderr

    def served():
        return {host: acme.certificate(server, host) for host in [BASE, HOST]}

    server = acme.serve(linnet)
    acme.add_domain(server, HOST)
    eventually(lambda: all(served().values()))
    before, restored = served(), linnet.home / "restored"
    run("backup", linnet.home / "backup")
    assert server.stop() == 0

    run("restore", linnet.home / "backup", "--data", restored)
    server = acme.serve(linnet, "--data", restored)
    assert served() == before
    assert server.stop() == 0

    run("move", "--data", restored, "--to", shared_postgres.url(database))
    server = acme.node(linnet, LINNET_STORE_URL=shared_postgres.url(database))
    assert served() == before
    acme.add_domain(server, "later.example")
    acme.await_certificate(server, "later.example")
    assert len(acme.front.orders) == 3
    assert len(acme.front.accounts) == 1
