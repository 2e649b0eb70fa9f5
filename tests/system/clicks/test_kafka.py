"""Clicks through Kafka into ClickHouse."""

import json
import os
import re
import subprocess
import time
import uuid
from collections import Counter

import pytest
from services.clickhouse import ClickHouse
from services.kafka import Kafka

from faults import Proxy
from harness import ROOT, eventually

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]
AGENTS = {
    "desktop": "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    "mobile": "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0",
}
NETWORKS = {"US": "18.9.0", "JP": "133.11.0", "DE": "141.20.0"}


class Visits:
    """Makes visits, and keeps the figures that they must give."""

    def __init__(self, codes):
        self.codes, self.count, self.people = codes, 0, set()
        self.shares = {name: Counter() for name in ("links", "countries", "devices", "referrers", "sources")}

    def make(self, nodes, count):
        # People are new each day, so the visits must not straddle midnight.
        eventually(lambda: time.time() % 86400 < 86400 - 60, 90)
        visits = []
        for n in range(self.count, self.count + count):
            values = (
                self.codes[n % len(self.codes)],
                list(NETWORKS)[n % 3],
                list(AGENTS)[n // 3 % 2],
                f"r{n % 11}.example",
                f"s{n % 13}",
            )
            code, country, device, referrer, source = values
            address = f"{NETWORKS[country]}.{n % 61 + 1}"
            fields = f"User-Agent: {AGENTS[device]}\r\nReferer: https://{referrer}/\r\n"
            fields += f"X-Forwarded-For: {address}\r\n"
            visits.append((f"{code}?utm_source={source}", fields))
            self.people.add((address, device, time.time() // 86400))
            for shares, value in zip(self.shares.values(), values):
                shares[value] += 1
        self.count += count
        for number, node in enumerate(nodes):
            node.visit_many(visits[number :: len(nodes)])

    def check(self, node):
        eventually(lambda: node.api("GET", "stats").json.get("clicks", 0) >= self.count, 90)
        stats = node.api("GET", "stats").json
        assert (stats["clicks"], stats["unique_visitors"]) == (self.count, len(self.people))
        for name in list(self.shares)[1:]:
            assert {share["value"]: share["clicks"] for share in stats[name]} == self.shares[name]
        eventually(
            lambda: {link["short_code"]: link["clicks"] for link in node.every_item("urls")}
            == self.shares["links"]
        )


@pytest.fixture
def topic(linnet, services, clickhouse_url):
    """Nodes get it, and ClickHouse. Gives kcat's flags for it."""
    real = os.environ.get("TEST_KAFKA_BROKERS")
    brokers, name = (real, uuid.uuid4().hex) if real else (services.start(Kafka).brokers, "click-events")
    linnet.environment |= {
        "LINNET_KAFKA_BROKERS": brokers,
        "LINNET_KAFKA_TOPIC": name,
        "LINNET_CLICKHOUSE_URL": clickhouse_url,
    }
    return ["-b", brokers, "-t", name]


def test_every_click_counts_once_through_outages_a_killed_worker_and_replays(
    linnet, services, shared_postgres, database
):
    kafka, clickhouse = services.start(Kafka), services.start(ClickHouse)
    proxy = services.start(Proxy, clickhouse)
    linnet.use_postgres(shared_postgres, database)
    linnet.environment |= {"LINNET_KAFKA_BROKERS": kafka.brokers, "LINNET_CLICKHOUSE_URL": clickhouse.url()}
    api, nodes = linnet.node("--role", "api"), [linnet.node("--role", "redirect") for _ in range(2)]
    doomed = linnet.node("--role", "worker", LINNET_CLICKHOUSE_URL=f"http://127.0.0.1:{proxy.port}/linnet")
    visits = Visits([api.create()["short_code"] for _ in range(50)])
    visits.make(nodes, 20_000)
    visits.check(api)

    kafka.take_down()
    visits.make(nodes, 25_000)
    eventually(lambda: all(node.metric("linnet_click_failures_total") for node in nodes))
    assert all(node.metric("linnet_outbox_batches") for node in nodes)
    kafka.bring_up()
    visits.check(api)

    # ClickHouse takes the worker's next insert, whose answer never arrives.
    survivor = linnet.node("--role", "worker")
    eventually(
        lambda: survivor.metric("linnet_kafka_partitions") == doomed.metric("linnet_kafka_partitions") == 4
    )
    proxy.hang_after(b"INSERT%20INTO%20clicks")
    visits.make(nodes, 25_000)
    eventually(proxy.has_withheld.is_set)
    doomed.stop(9)
    eventually(lambda: survivor.metric("linnet_kafka_partitions") == 8)
    visits.check(api)

    visits.make(nodes, 10_000)
    clickhouse.stop()
    visits.make(nodes, 20_000)
    refusal = api.api("GET", "stats")
    assert refusal.error == (503, "UNAVAILABLE") and "ClickHouse" in refusal.json["message"]
    assert all(link["clicks"] >= 1400 for link in api.every_item("urls"))
    eventually(lambda: survivor.metric("linnet_kafka_lag") >= 20_000)
    clickhouse.start()
    visits.check(api)
    assert visits.count == 100_000 and not any(node.metric("linnet_clicks_shed_total") for node in nodes)

    replays = [
        linnet.node("--role", "worker", LINNET_KAFKA_GROUP=f"by-{size}", LINNET_KAFKA_BATCH_SIZE=size)
        for size in ("3001", "70000")
    ]
    eventually(lambda: all(one.metric("linnet_kafka_consumed_total") >= visits.count for one in replays), 120)
    visits.check(api)


def test_kcat_reads_the_topic_as_documented_and_a_viral_link_spreads(linnet, topic):
    server = linnet.serve()
    visits = Visits([server.create()["short_code"]])
    visits.make([server], 500)
    visits.check(server)

    page = (ROOT / "docs/reference/click-events.md").read_text()
    lines = subprocess.check_output(
        ["kcat", "-C", *topic, "-e", "-q", "-f", "%p %s\\n"], text=True
    ).splitlines()
    partitions, texts = zip(*(line.split(" ", 1) for line in lines))
    messages = list(map(json.loads, texts))
    example = json.loads(re.search(r"```json\n(.*?)```", page, re.S)[1])
    assert all(list(message) == list(example) for message in messages) and all(
        f"`{name}`" in page for name in example
    )
    assert (
        len({message["event_id"] for message in messages})
        == sum(message["weight"] for message in messages)
        == 500
    )
    assert Counter(message["country"] for message in messages) == visits.shares["countries"]
    assert max(Counter(partitions).values()) < 250 and "18.9.0" not in "".join(texts)


def test_a_malformed_message_stops_nothing(linnet, topic):
    subprocess.run(["kcat", "-P", *topic], input=b'not json\n{"version":1}\n\xff\n', check=True)
    server = linnet.serve()
    visits = Visits([server.create()["short_code"]])
    visits.make([server], 50)
    visits.check(server)
    eventually(lambda: server.metric("linnet_kafka_rejected_total") == 3)


def test_with_clickhouse_alone_clicks_wait_out_a_hang(linnet, services):
    proxy = services.start(Proxy, services.start(ClickHouse, "me:p@ss"))
    server = linnet.serve(LINNET_CLICKHOUSE_URL=f"http://me:p%40ss@127.0.0.1:{proxy.port}")
    visits = Visits([server.create()["short_code"]])
    visits.make([server], 100)
    visits.check(server)
    proxy.hang()
    visits.make([server], 100)
    assert server.api("GET", "stats").status == 503 and server.clicks(visits.codes[0]) == 100
    proxy.mend()
    visits.check(server)
    server.stop()

    server = linnet.serve(LINNET_CLICKHOUSE_URL=f"http://me:wrong@127.0.0.1:{proxy.port}")
    assert server.api("GET", "stats").status == 503 and "Authentication failed" in server.log()
