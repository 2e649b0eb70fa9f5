"""What a click costs on its way through Kafka into ClickHouse."""

import tempfile
import time
from pathlib import Path

from services.clickhouse import ClickHouse
from services.kafka import Kafka
from services.postgres import Postgres

from cluster import on_cores, seconds_used
from rounds import measure, show
from servers import LOAD_CORE, SERVER_CORE, Linnet

PEAK_CLICKS = 35_000


def wait_for(holds):
    start = time.perf_counter()
    while not holds():
        if time.perf_counter() > start + 300:
            raise SystemExit("The worker did not catch up.")
        time.sleep(0.1)
    return time.perf_counter() - start


def measure_stream(scratch, options):
    print("Clicks through Kafka into ClickHouse")
    with tempfile.TemporaryDirectory(prefix="linnet-bench-", dir="/var/tmp") as name, on_cores(
        SERVER_CORE, LOAD_CORE
    ):
        folder = Path(name)
        folder.chmod(0o711)
        with Postgres(folder / "postgres") as postgres, Kafka(folder / "kafka", 32) as kafka, ClickHouse(
            folder / "clickhouse"
        ) as clickhouse:
            settings = {
                "LINNET_STORE_URL": postgres.url(),
                "LINNET_KAFKA_BROKERS": kafka.brokers,
                "LINNET_CLICKHOUSE_URL": clickhouse.url(),
            }
            with Linnet(scratch / "stream-api", LINNET_NODE_ROLE="api", **settings) as api:
                return measure_nodes(scratch, api, clickhouse, settings, options)


def measure_nodes(scratch, api, clickhouse, settings, options):
    codes, items = scratch / "stream-codes.txt", [{"long_url": "https://www.example.com/" + "x" * 86}] * 1000
    made = [
        link for _ in range(100) for link in api.api("POST", "/api/v1/urls/bulk", {"items": items})["items"]
    ]
    codes.write_text("".join(link["short_code"] + "\n" for link in made))
    with Linnet(scratch / "stream-redirect", LINNET_NODE_ROLE="redirect", **settings) as node:
        node.finish_starting()
        measure(node, options.seconds, "zipf", codes, 0)
        show("Redirect and send", measure(node, options.seconds * 2, "zipf", codes, 1))
        clicks = node.redirects_served()

    # The worker finds the clicks waiting, so that nothing else runs beside it.
    before = seconds_used(clickhouse)
    with Linnet(scratch / "stream-worker", LINNET_NODE_ROLE="worker", **settings) as worker:
        wait_for(lambda: worker.metric("linnet_kafka_consumed_total") >= clicks)
        ours, theirs = sum(worker.cpu_seconds()) / clicks, (seconds_used(clickhouse) - before) / clicks
        print(f"  {clicks:,} clicks: {ours * 1e6:.2f} µs in the worker, {theirs * 1e6:.2f} in ClickHouse")
        for label, path in (
            ("workspace's", "/api/v1/stats"),
            ("busiest link's", f"/api/v1/urls/{made[0]['short_code']}/stats"),
        ):
            start = time.perf_counter()
            api.api("GET", path)
            print(f"  The {label} stats, before any roll-up: {(time.perf_counter() - start) * 1000:.0f} ms")
        counted = api.api("GET", "/api/v1/stats")["clicks"]

        with Linnet(scratch / "stream-survivor", LINNET_NODE_ROLE="worker", **settings) as survivor:
            wait_for(lambda: survivor.metric("linnet_kafka_partitions") == 16)
            worker.process.kill()
            takeover = wait_for(lambda: survivor.metric("linnet_kafka_partitions") == 32)
    return [
        ("A worker's clicks on one core, of the peak's", 1 / ours / PEAK_CLICKS, ">", 3),
        ("Clicks miscounted in ClickHouse", abs(counted - clicks), "<=", 0),
        ("Taking over from a killed worker, s", takeover, "<", 15),
    ]
