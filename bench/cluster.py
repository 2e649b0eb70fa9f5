"""What PostgreSQL and Redis cost a node."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from services.postgres import Postgres, program
from services.redis import Redis

from rounds import compare, measure, middle, run_wrk, show
from servers import BENCH, LOAD_CORE, SERVER_CORE, Linnet


@contextmanager
def on_cores(*cores):
    """For the processes that start meanwhile."""
    os.sched_setaffinity(0, cores)
    yield
    os.sched_setaffinity(0, {LOAD_CORE})


def seconds_used(daemon):
    pid = daemon.process.pid
    total = 0
    for one in [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]:
        # A child may end meanwhile.
        with suppress(FileNotFoundError, ProcessLookupError):
            total += sum(map(int, Path(f"/proc/{one}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return total / os.sysconf("SC_CLK_TCK")


def measure_cached(scratch, codes, shared, options):
    with Linnet(scratch / "node", "PostgreSQL", **shared) as ours, Linnet(
        scratch / "data", "Embedded"
    ) as theirs:
        for server in (ours, theirs):
            run_wrk(server, 600, "sweep", codes, 0)
            server.settle()
        return compare((ours, theirs), options, "zipf", codes)


def measure_miss(scratch, codes, name, layer, daemon, settings, options):
    """With no memory cache, so that every visit is a miss."""
    with Linnet(scratch / "node", LINNET_CACHE_MEMORY_MB="0", **settings) as node:
        node.finish_starting()
        run_wrk(node, 600, "sweep", codes, 0)
        node.settle()
        series = f'linnet_lookups_total{{layer="{layer}"}}'
        before = seconds_used(daemon), node.metric(series), node.redirects_served()
        rounds = [measure(node, options.seconds, "cycle", codes, 0) for _ in range(options.rounds)]
        after = seconds_used(daemon), node.metric(series), node.redirects_served()
    seconds, answers, visits = (end - start for start, end in zip(before, after))
    show(name, middle(rounds))
    print(f"  {'':<18}{seconds * 1e6 / visits:6.2f} µs in that server, which answered {answers / visits:.1%}")


def measure_scan(scratch, postgres, shared):
    """The count has every statement of the node's, its periodic ones included."""
    codes = scratch / "unknown.txt"
    codes.write_text("".join(f"q{number:06}\n" for number in range(100_000)))
    with Linnet(scratch / "node", **shared) as node:
        node.finish_starting()
        postgres.sql("SELECT pg_stat_statements_reset()", "postgres")
        run_wrk(node, 600, "sweep", codes, 0)
        queries = int(postgres.sql("SELECT sum(calls) FROM pg_stat_statements", "postgres"))
        unknown = node.metric('linnet_visits_total{outcome="unknown"}')
        assert unknown >= 100_000
        return [
            ("Queries for 100,000 unknown codes", queries, "<", 5000),
            (
                "The filter's false positives, %",
                node.metric('linnet_lookups_total{layer="store"}') * 100 / unknown,
                "<",
                1,
            ),
        ]


def measure_spread(scratch, shared):
    with Linnet(scratch / "node", **shared) as editor, Linnet(scratch / "other", **shared) as other:
        other.finish_starting()
        editor.finish_starting()
        waits = []
        for _ in range(50):
            code = editor.api("POST", "/api/v1/urls", {"long_url": "https://example.com/"})["short_code"]
            other.call("GET", "/" + code)
            editor.api("PATCH", "/api/v1/urls/" + code, {"status": "banned"})
            start = time.perf_counter()
            while other.call("GET", "/" + code)[0].status != 403:
                time.sleep(0.002)
            waits.append(time.perf_counter() - start)
        items = [{"long_url": f"https://banned.example/{number}"} for number in range(1000)]
        codes = [
            editor.api("POST", "/api/v1/urls/bulk", {"items": items})["items"][-1]["short_code"]
            for _ in range(100)
        ]
        assert all(other.call("GET", "/" + code)[0].status == 302 for code in codes)
        start = time.perf_counter()
        rule = editor.api("POST", "/api/v1/bans", {"host": "banned.example"})["rule"]
        while any(
            node.call("GET", "/" + code)[0].status != 403 for node in (other, editor) for code in codes[::-1]
        ):
            time.sleep(0.002)
        waits.append(time.perf_counter() - start)
        editor.call("DELETE", f"/api/v1/rules/{rule}", key=editor.key)
    return [
        ("The longest for a ban to reach another node, s", max(waits[:-1]), "<", 1),
        ("The same for a host with 100,000 links", waits[-1], "<", 1),
    ]


def measure_creates(scratch, postgres, options):
    """Each has a copy of the database, and everything may use both cores."""
    print("Durable creates in PostgreSQL")
    postgres.sql("CREATE DATABASE bare TEMPLATE linnet", "postgres")
    postgres.sql("DROP FUNCTION linnet_note_touched CASCADE", "bare")
    postgres.sql("CREATE SEQUENCE ids START 4000000000000000", "bare")
    pgbench = [program("pgbench"), "-n", "-M", "prepared", "-c", "64", "-j", "2", "-T", str(options.seconds)]
    ours, theirs = [], []
    with Linnet(scratch / "node", LINNET_STORE_URL=postgres.url()) as node:
        node.finish_starting()
        for task in Path(f"/proc/{node.process.pid}/task").iterdir():
            os.sched_setaffinity(int(task.name), {SERVER_CORE, LOAD_CORE})
        for number in range(1, options.rounds + 1):
            postgres.sql("CHECKPOINT")
            with on_cores(SERVER_CORE, LOAD_CORE):
                report = subprocess.check_output(
                    [*pgbench, "-f", BENCH / "create.sql", postgres.url("bare")], text=True
                )
            theirs.append(float(re.search(r"tps = ([\d.]+)", report)[1]))
            print(f"  pgbench, round {number}{theirs[-1]:51,.0f} a second", flush=True)
            postgres.sql("CHECKPOINT")
            ours.append(measure(node, options.seconds, "create", node.key))
            show(f"Linnet, round {number}", ours[-1])
    print(f"  pgbench, median {median(theirs):51,.0f} a second")
    show("Linnet, median", middle(ours))
    return [("Creates, of pgbench's", median(one.rate / bare for one, bare in zip(ours, theirs)), ">", 1)]


@contextmanager
def new_postgres(**settings):
    """A server on both cores, with the empty database `linnet`."""
    # /var/tmp is on a disk, and open to PostgreSQL's user.
    with tempfile.TemporaryDirectory(prefix="linnet-bench-", dir="/var/tmp") as folder:
        Path(folder).chmod(0o711)
        with on_cores(SERVER_CORE, LOAD_CORE):
            postgres = Postgres(
                Path(folder, "postgres"), shared_buffers="2GB", max_wal_size="8GB", **settings
            )
        with postgres:
            yield postgres


@contextmanager
def moved_to_postgres(scratch):
    """A server whose database `linnet` has the links. Its node's data directory is `node`."""
    with new_postgres(shared_preload_libraries="pg_stat_statements") as postgres:
        postgres.sql("CREATE EXTENSION pg_stat_statements", "postgres")
        shutil.copytree(scratch / "data", scratch / "node")
        start = time.perf_counter()
        move = [Linnet.binary, "move", "--data", scratch / "node", "--to", postgres.url()]
        subprocess.run(move, check=True, capture_output=True)
        print(f"Moved to PostgreSQL in {time.perf_counter() - start:.0f} s")
        postgres.sql("VACUUM")
        yield postgres
        shutil.rmtree(scratch / "node")


def measure_cluster(scratch, links, options):
    codes, some_codes = scratch / "codes.txt", scratch / "some-codes.txt"
    some_codes.write_text("".join(code + "\n" for code, _ in links[:200_000]))
    with moved_to_postgres(scratch) as postgres, Redis(postgres.folder.with_name("redis")) as redis:
        shared = {"LINNET_STORE_URL": postgres.url()}
        ratio = measure_cached(scratch, codes, shared, options)
        print("Redirects that miss the memory cache")
        measure_miss(scratch, some_codes, "PostgreSQL read", "store", postgres, shared, options)
        measure_miss(
            scratch,
            some_codes,
            "Redis hit",
            "redis",
            redis,
            shared | {"LINNET_REDIS_URL": redis.url()},
            options,
        )
        return [
            ("CPU for a cached redirect, of embedded's", ratio, "<=", 1.05),
            *measure_scan(scratch, postgres, shared),
            *measure_spread(scratch, shared),
            *measure_creates(scratch, postgres, options),
        ]
