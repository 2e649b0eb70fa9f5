import fcntl
import hashlib
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

from .daemon import Daemon

HERE = Path(__file__).resolve().parent


def engine():
    """ClickHouse as a library, which its makers publish on npm. The first call fetches its 550 MB."""
    folder = HERE.parents[1] / "build/chdb"
    folder.mkdir(parents=True, exist_ok=True)
    stamp = (
        folder / "node_modules" / hashlib.sha256((HERE / "chdb/package-lock.json").read_bytes()).hexdigest()
    )
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not stamp.exists():
            shutil.copytree(HERE / "chdb", folder, dirs_exist_ok=True)
            flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
            subprocess.run(["npm", "ci", *flags], cwd=folder, stdout=sys.stderr, check=True)
            stamp.touch()
    return next(folder.glob("node_modules/@chdb/*/libchdb.so"))


def query(origin, sql, database="default"):
    request = urllib.request.Request(f"{origin}/?database={database}", sql.encode())
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return reply.read().decode().strip()


class ClickHouse(Daemon):
    """`credentials` is USER:PASSWORD, if it is to ask for them."""

    def __init__(self, folder, credentials=""):
        super().__init__(folder)
        self.credentials, self.origin = credentials, f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        self.launch(sys.executable, HERE / "clickhouse_front.py", engine(), self.port, self.credentials)

    def url(self, database="linnet"):
        return f"{self.origin}/{database}"

    def sql(self, statement, database="linnet"):
        return query(self.origin, statement, database)
