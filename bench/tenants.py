"""What accounts cost with many tenants, beside a store of a hundredth as many."""

import http.client
import json
import random
import shutil
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from itertools import count, cycle, islice
from statistics import median

from cluster import moved_to_postgres
from servers import Linnet, cpu_by_process
from tenant_store import FIRST_ID, add_user, ask, email_of, fill, session_of, sign_in

TIMES_AS_MANY = 100
CALLS_IN_A_ROUND = 200
IDLE_SECONDS = 2
FLOOD_CONNECTIONS = 128
CALLS_BESIDE_A_FLOOD = 100


class Site:
    """A store of some tenants: in SQLite for one node, or in `postgres` for two."""

    def __init__(self, folder, tenants, postgres=None):
        self.folder, self.tenants, self.postgres = folder, tenants, postgres
        self.data = folder / ("node" if postgres else "data")
        self.settings = {"LINNET_STORE_URL": postgres.url()} if postgres else {}
        # In turn, so that a small store's callers are no more often in a node's memory than a large one's.
        self.callers = cycle(random.Random(1).sample(range(1, tenants), tenants - 1))

    def start(self):
        return Linnet(self.data, **self.settings)

    @contextmanager
    def running(self):
        with ExitStack() as stack:
            self.node, self.other = stack.enter_context(self.start()), None
            self.node.finish_starting()
            self.servers = {"the node": self.node}
            if self.postgres:
                self.other = stack.enter_context(Linnet(self.folder / "other", **self.settings))
                self.other.finish_starting()
                self.servers |= {"the other node": self.other, "the database": self.postgres}
            yield

    def spend(self, work):
        """Gives the seconds that the work took, and each server's seconds of CPU meanwhile."""
        start = time.perf_counter()
        before = {name: cpu_by_process(server) for name, server in self.servers.items()}
        work()
        used = {
            name: sum(seconds - before[name].get(pid, 0) for pid, seconds in cpu_by_process(server).items())
            for name, server in self.servers.items()
        }
        return time.perf_counter() - start, used

    def idle_cpu(self):
        """Each server's share of a core."""
        seconds, used = self.spend(lambda: time.sleep(IDLE_SECONDS))
        return {name: cpu / seconds for name, cpu in used.items()}

    def remove_domains(self):
        """For nodes that start afterwards."""
        statement = f"DELETE FROM account_records WHERE kind = 'domain' AND id > {FIRST_ID}"
        if self.postgres:
            self.postgres.sql(statement)
            self.postgres.sql("VACUUM ANALYZE account_records")
            return
        with closing(sqlite3.connect(self.data / "links.db")) as store, store:
            store.execute(statement)


def sign_in_owner(node, tenant):
    return sign_in(node, email_of(tenant))


def create_key(node, tenant):
    return ask(node, "POST", "/keys", {"name": "Another program"}, session_of(tenant))["key"]


def create_link(node, tenant):
    ask(node, "POST", "/urls", {"long_url": "https://www.example.com/"}, session_of(tenant))


def measure_round(site, make_credential, idle):
    """Gives each server's µs of CPU for one call, beyond what it uses when idle."""

    def work():
        for tenant in islice(site.callers, CALLS_IN_A_ROUND):
            credential = make_credential(site.node, tenant)
            if site.other:
                ask(site.other, "GET", "/me", key=credential)

    # A node remembers a right password for a minute. So no call of the round pays for Argon2id, which would
    # hide what the accounts cost.
    sign_in_owner(site.node, 0)
    seconds, used = site.spend(work)
    return {name: (cpu - idle[name] * seconds) * 1e6 / CALLS_IN_A_ROUND for name, cpu in used.items()}


def show_row(name, small, large, unit):
    print(f"  {name:<44}{small:10,.1f}{large:10,.1f} {unit}", flush=True)


def compare_calls(store, sites, options):
    figures = []
    idle = {site: site.idle_cpu() for site in sites}
    for name in sites[0].servers:
        show_row(f"Idle, on {name}", *(idle[site][name] * 1000 for site in sites), "ms of CPU a second")
    for call, make_credential in {"Sign-in": sign_in_owner, "New key": create_key}.items():
        rounds = {site: [] for site in sites}
        for number in range(options.rounds):
            for site in sites[:: -1 if number % 2 else 1]:
                rounds[site].append(measure_round(site, make_credential, idle[site]))
        for name in sites[0].servers:
            small, large = ([one[name] for one in rounds[site]] for site in sites)
            show_row(f"{call}, on {name}", median(small), median(large), "µs of CPU")
            ratio = median(ours / theirs for ours, theirs in zip(large, small))
            figures.append((f"{call} in {store}, on {name}", ratio, "<=", 2))
    return figures


@contextmanager
def flood(node, token):
    """Keeps a PATCH /me waiting on each of many connections. Gives a list that gains each answer's status."""
    connections = [http.client.HTTPConnection("127.0.0.1", node.port) for _ in range(FLOOD_CONNECTIONS)]
    names, statuses, is_over = count(), [], threading.Event()

    def send(connection):
        body = json.dumps({"name": f"Name {next(names)}"})
        connection.request("PATCH", "/api/v1/me", body, {"Authorization": "Bearer " + token})

    def keep_sending():
        for connection in cycle(connections):
            response = connection.getresponse()
            response.read()
            statuses.append(response.status)
            if is_over.is_set():
                return
            send(connection)

    with ExitStack() as stack, ThreadPoolExecutor(1) as sender:
        for connection in connections:
            send(stack.enter_context(closing(connection)))
        sending = sender.submit(keep_sending)
        try:
            yield statuses
        finally:
            is_over.set()
            sending.result()


def show_latencies(site, when):
    for name, call in {"create": create_link, "new key": create_key}.items():
        waits = []
        for tenant in islice(site.callers, CALLS_BESIDE_A_FLOOD):
            start = time.perf_counter()
            call(site.node, tenant)
            waits.append((time.perf_counter() - start) * 1000)
        print(f"  Another tenant's {name}, {when}: median {median(waits):.1f} ms, at most {max(waits):.1f}")


def measure_flood(store, site):
    print(f"{store}, {site.tenants:,} tenants: one viewer's {FLOOD_CONNECTIONS} concurrent PATCH /me")
    node, email = site.node, "viewer@example.com"
    add_user(node, 0, email, "viewer")
    token = sign_in(node, email)
    show_latencies(site, "before")
    node.reset_peak()
    before, start = node.peak_bytes() / 1e6, time.perf_counter()
    with flood(node, token) as statuses:
        show_latencies(site, "meanwhile")
    rate, peak = statuses.count(200) / (time.perf_counter() - start), node.peak_bytes() / 1e6
    print(f"  The viewer got {rate:,.0f} changes a second, and {len(statuses) - statuses.count(200)} errors")
    print(f"  Memory: {before:.0f} MB before, and at most {peak:.0f} MB meanwhile")
    return [(f"MB that a flood of changes takes in {store}", peak - before, "<", 50)]


def compare_starts(sites, case, options):
    """Gives how many times as long the large site takes."""
    times, memory = {site: [] for site in sites}, {}
    for _ in range(options.rounds):
        for site in sites:
            with site.start() as node:
                times[site].append(node.start_seconds * 1000)
                node.finish_starting()
                memory[site] = node.megabytes("Rss")
    small, large = (median(times[site]) for site in sites)
    show_row(f"Start, {case}", small, large, "ms")
    show_row(f"Memory, {case}", *memory.values(), "MB")
    return large / small


def measure_store(store, sites, options):
    heading = f"{store + ', tenants':<46}" + "".join(f"{site.tenants:10,}" for site in sites)
    print(heading)
    with sites[0].running(), sites[1].running():
        figures = compare_calls(store, sites, options) + measure_flood(store, sites[1])
    print(heading)
    with_domains = compare_starts(sites, "a domain each", options)
    for site in sites:
        site.remove_domains()
    return [
        *figures,
        (f"Start in {store}, a domain each", with_domains, "<=", TIMES_AS_MANY),
        (f"Start in {store}, no domains", compare_starts(sites, "no domains", options), "<=", 2),
    ]


def measure_tenants(scratch, options):
    """Each ratio is the large store's figure over the small one's."""
    sizes = (options.tenants // TIMES_AS_MANY, options.tenants)
    folders = {scratch / f"tenants-{size}": size for size in sizes}
    for folder, size in folders.items():
        print(f"Creating {size:,} tenants", flush=True)
        fill(folder / "data", size)
    with ExitStack() as stack:
        sites = [
            Site(one, size, stack.enter_context(moved_to_postgres(one))) for one, size in folders.items()
        ]
        figures = measure_store("PostgreSQL", sites, options)
    figures += measure_store("SQLite", [Site(folder, size) for folder, size in folders.items()], options)
    for folder in folders:
        shutil.rmtree(folder)
    return figures
