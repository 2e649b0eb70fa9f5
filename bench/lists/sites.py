"""A node with an empty store of some kind, and the CPU and disk that both take."""

import sqlite3
import tempfile
import time
from collections import namedtuple
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from cluster import new_postgres
from servers import BOTH_CORES, Linnet, cpu_by_process
from shards import SHARDS

STORES = {"sqlite": "SQLite", "postgres": "PostgreSQL", "shards": "Shards"}
QUIET_SHARE_OF_CORE = 0.1

Cost = namedtuple("Cost", "seconds cpu")


class Site:
    def __init__(self, node, data, postgres, databases):
        self.node, self.data, self.postgres, self.databases = node, data, postgres, databases

    def get(self, path, key=Linnet.key):
        """Gives the body of an answer that must be 200. Shlink's API takes the key in its own header."""
        response, body = self.node.call("GET", path, key=key, headers={"X-Api-Key": key})
        assert response.status == 200, (path, body)
        return body

    def cpu_by_process(self):
        return cpu_by_process(self.node) | (cpu_by_process(self.postgres) if self.postgres else {})

    def spend(self, work):
        """The CPU is the node's and PostgreSQL's together, in seconds."""
        before, start = self.cpu_by_process(), time.perf_counter()
        work()
        seconds = time.perf_counter() - start
        return Cost(seconds, sum(used - before.get(pid, 0) for pid, used in self.cpu_by_process().items()))

    def mean_milliseconds(self, path, calls, key=Linnet.key):
        """Of CPU, for one call."""
        return self.spend(lambda: [self.get(path, key) for _ in range(calls)]).cpu * 1000 / calls

    def wait_until_quiet(self):
        """Gives what the work in the background still took."""
        seconds = cpu = 0
        while True:
            pause = self.spend(lambda: time.sleep(0.25))
            cpu += pause.cpu
            if pause.cpu < pause.seconds * QUIET_SHARE_OF_CORE:
                return Cost(seconds, cpu)
            seconds += pause.seconds

    def settle(self):
        """Finishes what a load of links leaves to do, so that no later call is charged for it."""
        self.wait_until_quiet()
        for database in self.databases:
            self.postgres.sql("VACUUM ANALYZE", database)
        if self.postgres:
            self.postgres.sql("CHECKPOINT")
        self.wait_until_quiet()

    def store_bytes(self):
        """With the audit log, and without the write-ahead log."""
        if self.postgres:
            size = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
            return sum(int(self.postgres.sql(size, database)) for database in self.databases)
        with closing(sqlite3.connect(f"file:{self.data}/links.db?mode=ro", uri=True)) as store:
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            return store.execute(size).fetchone()[0]

    def index_bytes(self):
        return sum(file.stat().st_size for file in self.data.glob("index/**/*") if file.is_file())


@contextmanager
def running_site(scratch, store):
    """The node may use both cores. It looks up no hosts, since the targets have a thousand made-up ones."""
    settings = {"LINNET_SAFETY_DNS_CHECK": "false", "LINNET_LIMITS_ENABLED": "false"}
    with ExitStack() as stack:
        data = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        postgres, databases = None, []
        if store != "sqlite":
            postgres, databases = stack.enter_context(new_postgres()), ["linnet"]
            settings["LINNET_STORE_URL"] = postgres.url()
        if store == "shards":
            for name in SHARDS:
                postgres.sql("CREATE DATABASE " + name)
            databases += SHARDS
            settings["LINNET_STORE_SHARD_URLS"] = ",".join(map(postgres.url, SHARDS))
        node = stack.enter_context(Linnet(data, cores=BOTH_CORES, **settings))
        node.finish_starting()
        yield Site(node, data, postgres, databases)
