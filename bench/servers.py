"""The servers under test, each pinned to one core, and what they cost."""

import http.client
import json
import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from services.daemon import free_port

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build/release"
SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]
BOTH_CORES = f"{SERVER_CORE},{LOAD_CORE}"


def pinned(core, *command):
    return ["taskset", "-c", str(core), *map(str, command)]


def cpu_by_process(server):
    """Seconds, for the server and each of its children. /proc/PID/stat counts only whole ticks of 10 ms."""
    pid, used = server.process.pid, {}
    for one in [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]:
        # What clock_getcpuclockid gives on Linux. A child may end meanwhile.
        with suppress(OSError):
            used[one] = time.clock_gettime(~one << 3 | 2)
    return used


class Server:
    process: subprocess.Popen
    port: int

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def folders(self):
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [Path(f"/proc/{one}") for one in [pid, *children]]

    def cpu_seconds(self):
        """User and kernel time of every thread and child."""
        stats = [(folder / "stat").read_text().rpartition(")")[2].split() for folder in self.folders()]
        return [sum(int(stat[field]) for stat in stats) / os.sysconf("SC_CLK_TCK") for field in (11, 12)]

    def megabytes(self, kind):
        """`kind` is Rss, or Pss, which counts once the pages that processes share."""
        lines = [
            line for folder in self.folders() for line in (folder / "smaps_rollup").read_text().splitlines()
        ]
        return sum(int(line.split()[1]) for line in lines if line.startswith(kind + ":")) * 1024 / 1e6

    def status_bytes(self, field):
        status = (self.folders()[0] / "status").read_text()
        return int(status.partition(field + ":")[2].split()[0]) * 1024

    def peak_bytes(self):
        return self.status_bytes("VmHWM")

    def reset_peak(self):
        (self.folders()[0] / "clear_refs").write_text("5")

    def call(self, method, path, body=None, key="", headers=()):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = dict(headers) | ({} if key is None else {"Authorization": "Bearer " + key})
        connection.request(method, path, body and json.dumps(body), headers)
        response = connection.getresponse()
        return response, response.read()

    def settle(self):
        """Waits until the work that a round left behind is done, so that it is counted."""


class Linnet(Server):
    name = "Linnet"
    key = "a-key-for-the-benchmark"
    binary = BUILD / "linnet"
    resolver: str

    def __init__(self, folder, name=name, cores=SERVER_CORE, binary=None, **settings):
        self.name, started = name, time.perf_counter()
        command = pinned(cores, binary or self.binary, "serve", "--listen", "127.0.0.1:0", "--data", folder)
        settings |= {"LINNET_AUTH_ADMIN_KEY": self.key, "LINNET_LOG_LEVEL": "warning"}
        settings["LINNET_SAFETY_DNS_SERVERS"] = self.resolver
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | settings)
        self.port = int(self.process.stdout.readline().rpartition(b":")[2])
        if "LINNET_TLS_LISTEN" in settings:
            self.secure_port = int(self.process.stdout.readline().rpartition(b":")[2])
        self.call("GET", "/readyz")
        self.start_seconds = time.perf_counter() - started

    def api(self, method, path, body=None):
        return json.loads(self.call(method, path, body, self.key)[1])

    def metric(self, series):
        lines = self.call("GET", "/metrics", key=self.key)[1].decode().splitlines()
        return next(int(line.split()[-1]) for line in lines if line.startswith(series + " "))

    def finish_starting(self):
        """Waits for what a start leaves to the background."""
        while not (self.metric("linnet_filter_ready") and self.metric("linnet_click_rules_ready")):
            time.sleep(0.1)

    def settle(self):
        while self.metric("linnet_clicks_counted_total") < self.redirects_served():
            time.sleep(0.1)

    def redirects_served(self):
        return self.metric('linnet_visits_total{outcome="redirected"}')

    def miscounted_clicks(self, before=0):
        """`before` is what `stored_clicks` gave at the start."""
        self.settle()
        return abs(before + self.redirects_served() - self.stored_clicks())

    def stored_clicks(self):
        stats = self.api("GET", "/api/v1/stats")
        return stats["clicks"] + stats["bot_clicks"]


class Floor(Server):
    name = "Floor"

    def __init__(self):
        self.process = subprocess.Popen(pinned(SERVER_CORE, BUILD / "floor"), stdout=subprocess.PIPE)
        self.port = int(self.process.stdout.readline())


class Nginx(Server):
    name = "nginx"

    def __init__(self, folder, links, certificate=None):
        folder.mkdir()
        self.port, self.secure_port = free_port(), free_port()
        secure = "listen 127.0.0.1:{} ssl http2; ssl_certificate {}; ssl_certificate_key {};"
        (folder / "tls.conf").write_text(secure.format(self.secure_port, *certificate) if certificate else "")
        (folder / "links.map").write_text("".join(f'/{code} "{target}";\n' for code, target in links))
        (folder / "nginx.conf").write_text(
            (BENCH / "nginx.conf").read_text().replace("@PORT@", str(self.port))
        )
        self.log = folder / "access.log"
        command = pinned(SERVER_CORE, "/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log")
        self.process = subprocess.Popen(command)
        while len(self.folders()) < 2:
            if self.process.poll() is not None:
                raise SystemExit("nginx did not start: " + (folder / "error.log").read_text())
            time.sleep(0.1)

    def settle(self):
        # The kernel would write the log out during the other server's round.
        os.sync()
