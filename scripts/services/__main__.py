"""Starts real servers on free loopback ports, and prints the lines that point Linnet at them:

  eval "$(scripts/stack up postgres redis)"

They ask for no password, so any user of this machine can reach them. `down` ends them and deletes their data.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from .clickhouse import ClickHouse
from .daemon import stop_in
from .kafka import Kafka
from .postgres import Postgres
from .redis import Redis

SERVICES = ["postgres", "replica", "shards", "redis", "kafka", "clickhouse"]


def start(folder, names):
    """Gives the settings."""
    settings = {}
    if {"postgres", "replica", "shards"} & names:
        primary = Postgres(folder / "postgres")
        settings["STORE_URL"] = primary.url()
    if "replica" in names:
        settings["STORE_REPLICA_URLS"] = Postgres(folder / "replica", primary).url()
    if "shards" in names:
        shards = [Postgres(folder / f"shard-{number}") for number in (1, 2, 3)]
        urls = [[shard.url()] for shard in shards]
        if "replica" in names:
            for shard, its in zip(shards, urls):
                its.append(Postgres(folder / f"{shard.folder.name}-replica", shard).url())
        settings["STORE_SHARD_URLS"] = ",".join(map(" ".join, urls))
    if "redis" in names:
        settings["REDIS_URL"] = Redis(folder / "redis").url()
    if "kafka" in names:
        settings["KAFKA_BROKERS"] = Kafka(folder / "kafka").brokers
    if {"kafka", "clickhouse"} & names:
        settings["CLICKHOUSE_URL"] = ClickHouse(folder / "clickhouse").url()
    return settings


def down(folder):
    if (folder / "exports").exists():
        for pid_file in folder.glob("*/pid"):
            stop_in(pid_file.parent)
        shutil.rmtree(folder)


def up(folder, names):
    exports, heading = folder / "exports", f"# {' '.join(sorted(names))}\n"
    if not exports.exists():
        if folder.exists() and any(folder.iterdir()):
            raise SystemExit(f"{folder} is not empty. Name another folder with --dir.")
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o711)
        exports.touch()
        try:
            settings = start(folder, names)
        except BaseException:
            down(folder)
            raise
        exports.write_text(
            heading
            + "".join(f"export LINNET_{name}={shlex.quote(value)}\n" for name, value in settings.items())
        )
    if not exports.read_text().startswith(heading):
        raise SystemExit(f"Another stack is up in {folder}. End it with: scripts/stack down")
    print(exports.read_text().removeprefix(heading), end="")


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/stack", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("action", choices=["up", "down"])
    parser.add_argument(
        "services", nargs="*", help=f"any of {', '.join(SERVICES)}; all but shards by default"
    )
    usual = Path(tempfile.gettempdir(), f"linnet-stack-{os.geteuid()}")
    parser.add_argument("--dir", type=Path, default=usual, help=f"the scratch folder ({usual})")
    options = parser.parse_intermixed_args()
    if unknown := set(options.services) - set(SERVICES):
        parser.error(f"there is no service {unknown.pop()}; choose from {', '.join(SERVICES)}")
    folder = options.dir.resolve()
    if folder.exists() and folder.stat().st_uid != os.geteuid():
        parser.error(f"{folder} is another user's; name another folder with --dir")
    try:
        up(folder, set(options.services) or set(SERVICES) - {"shards"}) if options.action == "up" else down(
            folder
        )
    except (RuntimeError, subprocess.CalledProcessError) as failure:
        raise SystemExit(failure)


main()
