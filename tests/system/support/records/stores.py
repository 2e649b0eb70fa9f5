"""An installation's databases, seen from outside Linnet."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager

from services.postgres import program

from harness import PATIENCE


class Sqlite:
    TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"

    def __init__(self, file):
        self.file = file

    def column(self, query):
        # Read-only, so that the log which a kill left is still there for the next start.
        with closing(
            sqlite3.connect(self.file.as_uri() + "?mode=ro", timeout=PATIENCE, uri=True)
        ) as database:
            return [str(row[0]) for row in database.execute(query)]

    def execute(self, statements):
        with closing(sqlite3.connect(self.file, timeout=PATIENCE)) as database:
            database.executescript(statements)

    def format(self):
        return int(self.column("PRAGMA user_version")[0])

    @contextmanager
    def taking_no_clicks(self):
        with closing(sqlite3.connect(self.file, timeout=PATIENCE)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield


class Postgres:
    TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"

    def __init__(self, url):
        self.psql = [program("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", "-d", url]

    def column(self, query):
        return subprocess.check_output([*self.psql, "-c", query], text=True, timeout=PATIENCE).splitlines()

    def execute(self, statements):
        self.column(statements)

    def format(self):
        return int(self.column("SELECT version FROM linnet_schema")[0])

    @contextmanager
    def taking_no_clicks(self):
        with subprocess.Popen(self.psql, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as psql:
            print("BEGIN; LOCK fold_marks IN EXCLUSIVE MODE; SELECT 'locked';", file=psql.stdin, flush=True)
            assert psql.stdout.readline() == "locked\n"
            yield


class Stores:
    def __init__(self, linnet):
        if url := linnet.environment.get("LINNET_STORE_URL"):
            shards = filter(None, linnet.environment.get("LINNET_STORE_SHARD_URLS", "").split(","))
            self.links = [Postgres(one) for one in [url, *shards]]
            self.clicks = self.links[0]
        else:
            self.links, self.clicks = [Sqlite(linnet.data / "links.db")], Sqlite(linnet.data / "clicks.db")
        self.outbox = Sqlite(linnet.data / "outbox.db")

    def end_lease(self):
        """Spares the next node the six seconds for which a killed one still counts as the leader."""
        if isinstance(self.clicks, Postgres):
            self.clicks.column("UPDATE leadership SET until = '-infinity'")

    def change(self, statements):
        """In each database that has the links' tables."""
        for one in self.links:
            one.execute(statements)

    def formats(self):
        """How many migrations each database of links has had."""
        return [one.format() for one in self.links]

    def end_open_transactions(self):
        """Ends the PostgreSQL sessions that are in one."""
        self.change(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND xact_start IS NOT NULL AND pid <> pg_backend_pid()"
        )

    def forget_stems(self):
        """Leaves the links as a version without stems stored them."""
        self.change("DELETE FROM claims WHERE kind = 0; DELETE FROM job_marks WHERE job = 'stems'")

    def values(self, table, column):
        """Of a table that is kept with the links."""
        return {value for one in self.links for value in one.column(f"SELECT DISTINCT {column} FROM {table}")}

    def empty_tables(self):
        every, filled = set(), set()
        for store in {*self.links, self.clicks, self.outbox}:
            tables = store.column(store.TABLES)
            every.update(tables)
            probes = (f"SELECT '{table}' WHERE EXISTS (SELECT 1 FROM {table})" for table in tables)
            filled.update(store.column(" UNION ALL ".join(probes)))
        return every - filled
