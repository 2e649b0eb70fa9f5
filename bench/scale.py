"""A store of ten times the links beside the usual one, a small cache, and many idle connections."""

import random
import re
import resource
import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from rounds import alternate, compare, cpu_ratio, measure, run_wrk, show
from servers import BOTH_CORES, Linnet
from traffic import write_codes, zipf

TARGET_BYTES = 200
IDLE_CONNECTIONS = 10_000
SMALL_CACHE_MB = 32
# What a busy node may take beside its cache and its Bloom filter.
WORKING_MB = 100


def add_links(data, count):
    """Gives their codes."""

    def add_thousand(seed):
        chance = random.Random(seed)
        targets = [
            f"https://www.example.com/{chance.randbytes(100).hex()}"[:TARGET_BYTES] for _ in range(1000)
        ]
        body = {"items": [{"long_url": target} for target in targets]}
        codes = re.findall(
            r'"short_code":"(\w+)"', linnet.call("POST", "/api/v1/urls/bulk", body, linnet.key)[1].decode()
        )
        assert len(codes) == 1000
        return codes

    with Linnet(data, cores=BOTH_CORES) as linnet, ThreadPoolExecutor(3) as callers:
        return [code for codes in callers.map(add_thousand, range(count // 1000)) for code in codes]


def compare_cached(servers, files, options):
    """Each has as many links in use, drawn from all that it holds."""
    for server in servers:
        run_wrk(server, 600, "sweep", files[server], 0)
        server.settle()
    print("Cached redirects")
    return cpu_ratio(
        *alternate(servers, options, lambda one, n: measure(one, options.seconds, "zipf", files[one], n))
    )


def compare_creates(servers, options):
    print("Durable creates")
    return cpu_ratio(
        *alternate(servers, options, lambda one, _: measure(one, options.seconds, "create", one.key))
    )


@contextmanager
def idle_connections(server):
    """Each has made a request."""
    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    with ExitStack() as stack:
        for _ in range(IDLE_CONNECTIONS):
            wire = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            wire.sendall(b"GET /healthz HTTP/1.1\r\nHost: bench\r\n\r\n")
            wire.recv(4096)
        yield
        assert server.metric("linnet_http_connections") >= IDLE_CONNECTIONS


def measure_idle(data, twin, codes, options):
    patient = {"LINNET_HTTP_IDLE_TIMEOUT_SECONDS": "3600"}
    with Linnet(data, "With them", **patient) as crowded, Linnet(twin, "Without", **patient) as alone:
        for server in (crowded, alone):
            server.finish_starting()
            run_wrk(server, 600, "sweep", codes, 0)
            server.settle()
        before = crowded.megabytes("Rss")
        with idle_connections(crowded):
            each = (crowded.megabytes("Rss") - before) * 1e6 / IDLE_CONNECTIONS
            print(f"{IDLE_CONNECTIONS:,} idle connections take {each:.0f} bytes each")
            return compare((crowded, alone), options, "zipf", codes)


def measure_small_cache(data, requests, options):
    """Gives the most memory that it took, as a share of its ceiling."""
    print(f"Redirects to all of the links, with a cache of {SMALL_CACHE_MB} MB")
    with Linnet(data, LINNET_CACHE_MEMORY_MB=str(SMALL_CACHE_MB)) as linnet:
        linnet.finish_starting()
        for number in range(options.rounds):
            show(f"Round {number + 1}", measure(linnet, options.seconds, "cycle", requests, number))
        return share_of_ceiling(linnet, SMALL_CACHE_MB)


def share_of_ceiling(linnet, cache_mb):
    cache, bloom = (linnet.metric(f"linnet_{part}_bytes") / 2**20 for part in ("cache", "filter"))
    peak = linnet.peak_bytes() / 2**20
    print(f"  Memory: at most {peak:.0f} MiB, with {cache:.0f} in the cache and {bloom:.0f} in the filter")
    return peak / (cache_mb + bloom + WORKING_MB)


def measure_scale(scratch, options):
    small, twin, large = (scratch / name for name in ("small", "twin", "large"))
    print(f"Creating {options.links * 10:,} links with targets of {TARGET_BYTES} bytes", flush=True)
    few = add_links(small, options.links)
    shutil.copytree(small, twin)
    shutil.copytree(small, large)
    many = few + add_links(large, options.links * 9)
    disk = sum(file.stat().st_size for file in large.glob("links.db*")) / len(many)

    chance, in_use = random.Random(1), options.links // 2
    chance.shuffle(many)
    of_small = write_codes(scratch / "of-small", chance.sample(few, in_use))
    of_large = write_codes(scratch / "of-large", many[:in_use])
    of_all = write_codes(scratch / "of-all", zipf(many, options.links))
    filling = write_codes(scratch / "filling", many[-options.links * 3 // 2 :])

    idle = measure_idle(small, twin, of_small, options)
    with Linnet(large, "Large") as ours, Linnet(small, "Small") as theirs:
        for server in (ours, theirs):
            server.finish_starting()
        cached = compare_cached((ours, theirs), {ours: of_large, theirs: of_small}, options)
        creates = compare_creates((ours, theirs), options)
        run_wrk(ours, 600, "sweep", filling, 0)
        ours.settle()
        full = share_of_ceiling(ours, 256)
    return [
        ("CPU for a cached redirect, at ten times", cached, "<=", 1.25),
        ("CPU for a create, at ten times", creates, "<=", 1.25),
        ("CPU for a redirect beside idle connections", idle, "<=", 1.25),
        ("Memory with a full cache, of its ceiling", full, "<", 1),
        ("The same with a small cache", measure_small_cache(large, of_all, options), "<", 1),
        ("Bytes of disk for a link", disk, "<", 350),
    ]
