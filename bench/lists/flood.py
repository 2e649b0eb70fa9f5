"""One key floods a node with heavy calls, while another tenant lists and creates."""

import http.client
import json
import multiprocessing
import threading
import time
from contextlib import contextmanager
from statistics import median

from tenant_store import ask

from .made_up_links import CAMPAIGNS, plain_link, thousand_links
from .questions import list_path

CONNECTIONS_FOR_EACH = 100
MEMORY_CEILING_MB = 300
HEAVY_CALLS = {
    "searches": ("GET", list_path(q=" ".join(CAMPAIGNS), count="true"), None),
    "lists": ("GET", list_path(sort="code", limit=100, count="true"), None),
    "exports": ("GET", "/api/v1/export", None),
    "bulk creates": (
        "POST",
        "/api/v1/urls/bulk",
        json.dumps({"items": thousand_links(plain_link, 0, 1000)}).encode(),
    ),
}


def add_one(counter):
    with counter.get_lock():
        counter.value += 1


def keep_calling(port, key, kind, tally):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    while True:
        try:
            connection.request(*HEAVY_CALLS[kind], {"Authorization": "Bearer " + key})
            response = connection.getresponse()
            while response.read(1 << 16):
                pass
            add_one(tally[kind if response.status == 200 else "failures"])
        except (OSError, http.client.HTTPException):
            add_one(tally["failures"])
            connection.close()


def call_on_every_connection(port, key, tally):
    for kind in list(HEAVY_CALLS) * CONNECTIONS_FOR_EACH:
        threading.Thread(target=keep_calling, args=(port, key, kind, tally)).start()


@contextmanager
def flood(node, key):
    """Gives a counter of the answers to each kind of call. At the end, every caller hangs up at once.

    The callers have a process of their own, or their threads would delay the other tenant's calls here.
    """
    tally = {kind: multiprocessing.Value("i") for kind in [*HEAVY_CALLS, "failures"]}
    callers = multiprocessing.Process(target=call_on_every_connection, args=(node.port, key, tally))
    callers.start()
    try:
        yield tally
    finally:
        callers.kill()
        callers.join()


def time_other_tenant(site, key, when, seconds):
    """Gives the longest wait in milliseconds, and the most anonymous memory that the node had, in MB."""
    calls = {
        "list": lambda: site.get(list_path(), key),
        "search": lambda: site.get(list_path(q=CAMPAIGNS[0]), key),
        "create": lambda: ask(site.node, "POST", "/urls", {"long_url": "https://www.example.com/"}, key),
    }
    waits, memory, end = {name: [] for name in calls}, 0, time.monotonic() + seconds
    while time.monotonic() < end:
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            waits[name].append((time.perf_counter() - start) * 1000)
            memory = max(memory, site.node.status_bytes("RssAnon") / 1e6)
        time.sleep(0.05)
    for name, its in waits.items():
        print(f"  Another tenant's {name}, {when}: median {median(its):.1f} ms, at most {max(its):.1f}")
    return max(map(max, waits.values())), memory


def measure_flood(site, store, other_key, options):
    node = site.node
    print(f"One key keeps {CONNECTIONS_FOR_EACH} each of {', '.join(HEAVY_CALLS)} going", flush=True)
    key = ask(node, "POST", "/keys", {"name": "The flood"})["key"]
    _, before = time_other_tenant(site, other_key, "before", seconds=2)
    node.reset_peak()
    with flood(node, key) as tally:
        longest, memory = time_other_tenant(site, other_key, "meanwhile", options.seconds * 2)
        answers = {kind: counter.value for kind, counter in tally.items()}
    after = site.wait_until_quiet()
    print("  The flood got " + ", ".join(f"{count:,} {kind}" for kind, count in answers.items()))
    print(
        f"  Memory: at most {node.peak_bytes() / 1e6:.0f} MB with mapped files, "
        f"and {memory:.0f} MB without, from {before:.0f} MB"
    )
    print(
        f"  After it hung up: {after.cpu:.2f} s of CPU, quiet in {after.seconds:.1f} s, "
        f"{node.metric('linnet_abandoned_calls_total')} calls dropped",
        flush=True,
    )
    return [
        (f"{store}: longest wait beside a flood, ms", longest, "<", 1000),
        (f"{store}: the flood's calls that failed", answers["failures"], "<=", 0),
        (f"{store}: MB that the flood adds", memory - before, "<", MEMORY_CEILING_MB),
    ]
