"""What links take in PostgreSQL, and going from one database to two shards and then three."""

import os
import subprocess
import time

from cluster import moved_to_postgres, on_cores, seconds_used
from rounds import measure, middle, show
from servers import LOAD_CORE, SERVER_CORE, Linnet

SHARDS = ["one", "two", "three"]


def reshard(settings):
    start = time.perf_counter()
    with on_cores(SERVER_CORE, LOAD_CORE):
        done = subprocess.run(
            [Linnet.binary, "reshard"],
            env=os.environ | settings,
            check=True,
            capture_output=True,
            text=True,
        )
    print(f"  {done.stdout.strip()} That took {time.perf_counter() - start:.0f} s.", flush=True)


def measure_shards(scratch, options):
    def count(database, what="count(*) FROM links"):
        return int(postgres.sql("SELECT " + what, database))

    with moved_to_postgres(scratch) as postgres:
        settings, total = {"LINNET_STORE_URL": postgres.url()}, count("linnet")
        for table in ("links", "audit"):
            size = count("linnet", f"pg_total_relation_size('{table}')")
            print(f"  A link takes {size / total:.0f} bytes in {table}, with its indexes")
        with Linnet(scratch / "node", **settings) as node:
            node.finish_starting()
            print(f"  And {node.metric('linnet_filter_bytes') / total:.1f} bytes in the Bloom filter")

        print("Resharding")
        for name in SHARDS:
            postgres.sql("CREATE DATABASE " + name)
        for wanted in (2, 3):
            settings["LINNET_STORE_SHARD_URLS"] = ",".join(map(postgres.url, SHARDS[:wanted]))
            reshard(settings)
        counts = [count(name) for name in SHARDS]
        assert sum(counts) == total and count("linnet") == 0
        print(f"  The shards have {counts} links")
        for name in SHARDS:
            postgres.sql("VACUUM ANALYZE", name)

        with Linnet(scratch / "node", **settings) as node:
            node.finish_starting()
            before = seconds_used(postgres), node.metric("linnet_links_created_total")
            rounds = [measure(node, options.seconds, "create", node.key) for _ in range(options.rounds)]
            made = node.metric("linnet_links_created_total") - before[1]
            show("Creates, median", middle(rounds))
            print(f"  {'':<18}{(seconds_used(postgres) - before[0]) * 1e6 / made:6.2f} µs in PostgreSQL")
    return [
        ("The furthest shard from even, %", max(abs(one * 3 / total - 1) for one in counts) * 100, "<", 5),
    ]
