import shutil
import subprocess
from pathlib import Path

from .daemon import Daemon, wait_until


def program(name):
    """Debian keeps the server's programs off the PATH."""
    versions = sorted(
        Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3])
    )
    return versions[-1] if versions else name


class Postgres(Daemon):
    """A new server with the database `linnet`, or else a streaming replica of `primary`."""

    def __init__(self, folder, primary=None, **settings):
        super().__init__(folder)
        self.settings, self.data = settings, self.folder / "data"
        if self.user:
            shutil.chown(self.folder, self.user)
        if primary:
            self.run(
                "pg_basebackup", "-d", primary.url(), "-D", self.data, "-R", "--checkpoint=fast", "--no-sync"
            )
        else:
            self.run(
                "initdb",
                "-D",
                self.data,
                "-U",
                "linnet",
                "-A",
                "trust",
                "-E",
                "UTF8",
                "--no-locale",
                "--no-sync",
            )
        self.start()
        if not primary:
            self.sql("CREATE DATABASE linnet", "postgres")

    def run(self, name, *arguments):
        done = subprocess.run(
            [program(name), *arguments], user=self.user, cwd="/", capture_output=True, text=True
        )
        if done.returncode != 0:
            raise RuntimeError(f"{name} failed: {done.stderr}")
        return done.stdout.strip()

    def start(self):
        settings = {
            "port": self.port,
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
        } | self.settings
        flags = [f"--{name}={value}" for name, value in settings.items()]
        self.launch(program("postgres"), "-D", self.data, *flags, user=self.user)
        ready = [program("pg_isready"), "-q", "-d", self.url("postgres")]
        wait_until(lambda: subprocess.run(ready).returncode == 0, "PostgreSQL")

    def url(self, database="linnet"):
        return f"postgresql://linnet@127.0.0.1:{self.port}/{database}"

    def sql(self, statement, database="linnet"):
        return self.run("psql", "-XAtq", "-d", self.url(database), "-c", statement)

    def count_rows(self, table, database="linnet"):
        """Zero too while a replica has yet to get the table."""
        is_there = self.sql(f"SELECT to_regclass('{table}')", database)
        return int(self.sql("SELECT count(*) FROM " + table, database)) if is_there else 0

    def promote(self):
        self.sql("SELECT pg_promote()")


class PgBouncer(Daemon):
    """In transaction mode, with few enough server connections that its clients must share them."""

    def __init__(self, folder, postgres):
        super().__init__(folder)
        (self.folder / "users").write_text('"linnet" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 4\n"
            "server_round_robin = 1\n"
        )
        self.launch("/usr/sbin/pgbouncer", "pgbouncer.ini", user=self.user)
