"""Runs the real binary, and talks to it as its users do."""

import copy
import http.client
import json
import os
import re
import select
import signal
import socket
import subprocess
import threading
import time
import urllib.parse
from collections import namedtuple
from contextlib import closing, contextmanager, suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
TARGET = "https://example.com/page"
ADMIN_KEY = "the-admin-key-of-every-node"
# The archiver first runs a second after the start, which may be in the middle of a test.
NO_ARCHIVING = ("--set", "links.archive_after_days=36500")
# Nothing listens there, so a look-up or a call fails at once.
NOWHERE = "127.0.0.1:1"
# Only keeps a failing test from hanging.
PATIENCE = 30


class Reply(namedtuple("Reply", "status headers body")):
    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        return self.status, self.json["error"]


def eventually(holds, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not holds():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


def at(address):
    """The field in which a proxy says who its client is."""
    return {"X-Forwarded-For": address}


def npm_package(name):
    found = list(ROOT.glob(f"build/*/npm/node_modules/{name}"))
    assert found, f'{name} is not installed: run "cmake --preset debug"'
    return found[0]


class Linnet:
    def __init__(self, binary, home):
        self.binary, self.home, self.servers = binary, home, []
        self.data = home / ".local/share/linnet"
        self.environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
        # No test may reach the machine's resolver.
        self.environment["LINNET_SAFETY_DNS_CHECK"] = "false"
        self.environment["LINNET_SAFETY_DNS_SERVERS"] = NOWHERE
        # Nor a real certificate authority.
        self.environment["LINNET_TLS_ACME_DIRECTORY"] = f"https://{NOWHERE}/dir"
        self.dump = lambda: ""

    def use_postgres(self, postgres, database, shards=()):
        urls = [postgres.url(name) for name in [database, *shards]]
        self.environment |= {"LINNET_STORE_URL": urls[0], "LINNET_STORE_SHARD_URLS": ",".join(urls[1:])}
        self.dump = lambda: "".join(postgres.run("pg_dump", "--data-only", url) for url in urls)

    def stop_servers(self):
        """Each must stop cleanly."""
        try:
            statuses = [server.stop() for server in self.servers if not server.is_over]
        finally:
            # One that hangs must not leave the others running.
            for server in self.servers:
                server.process.kill()
        assert not any(statuses), [server.log() for server in self.servers]

    def stored_bytes(self):
        dump = self.dump()
        blobs = [bytes.fromhex(digits) for digits in re.findall(r"\\x((?:[0-9a-f]{2})+)", dump)]
        return b"".join([dump.encode(), *blobs, *self.map_files(Path.read_bytes)])

    def map_files(self, read):
        """Over the data directory, in which a running server may rename a file at any time."""
        while True:
            with suppress(FileNotFoundError):
                return [read(file) for file in self.data.rglob("*") if not file.is_dir()]

    def node(self, *flags, **variables):
        """One of several, each with its own data directory."""
        data = self.home / f"node-{len(self.servers)}"
        node = self.serve("--data", data, *flags, LINNET_AUTH_ADMIN_KEY=ADMIN_KEY, **variables)
        node.key = ADMIN_KEY
        return node

    def run(self, *arguments, stdin="", **variables):
        return subprocess.run(
            [self.binary, *arguments],
            input=stdin,
            env=self.environment | variables,
            timeout=PATIENCE,
            capture_output=True,
            text=True,
            errors="replace",
        )

    def serve(self, *flags, wrapper=(), **variables):
        log = self.home / f"server-{len(self.servers)}.log"
        # Only a server in a network namespace may take the usual ports.
        has_ports = "--listen" in flags or ("--https" in flags and wrapper)
        listen = [] if has_ports else ["--listen", "127.0.0.1:0"]
        with log.open("w") as errors:
            process = subprocess.Popen(
                [*wrapper, self.binary, "serve", *listen, *flags],
                stderr=errors,
                stdout=subprocess.PIPE,
                env=self.environment | variables,
                text=True,
            )
        self.servers.append(Server(process, log, self.data))
        return self.servers[-1]


class Server:
    def __init__(self, process, log, data):
        self.process, self.log, self.is_over = process, log.read_text, False
        self.pausing = threading.Lock()
        first_line = process.stdout.readline()
        assert first_line.startswith("listening on http://"), self.log()
        self.url = first_line.split()[-1]
        host, _, port = self.url.removeprefix("http://").rpartition(":")
        self.address = ("::1" if host.startswith("[") else "127.0.0.1", int(port))
        self.port = int(port)
        key_file = data / "admin.key"
        self.key = key_file.read_text().strip() if key_file.exists() else ""

    def read_secure_port(self):
        self.secure_port = int(self.process.stdout.readline().rpartition(":")[2])
        return self

    def log_lines(self):
        return [json.loads(line) for line in self.log().rpartition("\n")[0].splitlines()]

    @contextmanager
    def paused(self):
        """What is sent meanwhile, the server finds waiting together."""
        with self.pausing:
            self.process.send_signal(signal.SIGSTOP)
            try:
                yield
            finally:
                self.process.send_signal(signal.SIGCONT)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def wait(self):
        self.is_over = True
        try:
            self.process.communicate(timeout=PATIENCE)
        except subprocess.TimeoutExpired:
            self.process.kill()
            raise
        return self.process.returncode

    def dial(self, to=None):
        connection = socket.create_connection(to or self.address, PATIENCE)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection

    def request(self, method, path, body=None, headers=None):
        with closing(http.client.HTTPConnection(*self.address)) as connection:
            connection.sock = self.dial()
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def api(self, method, path, body=None, headers=None):
        """`path` is under /api/v1/ unless it starts with a slash."""
        path = path if path.startswith("/") else "/api/v1/" + path
        body = body if body is None or isinstance(body, bytes) else json.dumps(body)
        return self.request(
            method,
            path,
            body,
            ({"Authorization": "Bearer " + self.key} if self.key else {}) | (headers or {}),
        )

    def made(self, path, **fields):
        reply = self.api("POST", path, fields)
        assert reply.status == 201, reply.body
        return reply.json

    def using(self, key):
        """The same server, as another caller."""
        other = copy.copy(self)
        other.key = key
        return other

    def new_key(self, role, workspace="default", **fields):
        return self.using(self.made("keys?workspace=" + workspace, name=role, role=role, **fields)["key"])

    def new_team(self, name):
        """As its owner."""
        self.made("workspaces", name=name)
        return self.new_key("owner", name)

    def sign_in(self, email, password):
        return self.using(self.made("sessions", email=email, password=password)["token"])

    def submit(self, path, headers=None, **fields):
        return self.request("POST", "/" + path, urllib.parse.urlencode(fields), headers)

    def create(self, long_url=TARGET, **fields):
        reply = self.api("POST", "urls", {"long_url": long_url} | fields)
        assert reply.status == 201, reply.body
        return reply.json

    def import_file(self, content, query="", headers=None):
        body = content if isinstance(content, bytes) else content.encode()
        return self.api("POST", "import?" + query, body, headers)

    def start_import(self, content, query=""):
        return self.import_file(content, query, {"Prefer": "respond-async"}).json

    def start_edit(self, **body):
        return self.api("POST", "urls/edit", body, {"Prefer": "respond-async"}).json

    def link(self, code, query=""):
        return self.api("GET", f"urls/{urllib.parse.quote(code, safe='')}?{query}").json

    def edit(self, code, query="", **fields):
        reply = self.api("PATCH", f"urls/{urllib.parse.quote(code, safe='')}?{query}", fields)
        assert reply.status == 200, reply.body
        return reply.json

    def visit(self, code, headers=None, method="GET"):
        return self.request(method, "/" + code, headers=headers)

    def visit_many(self, visits):
        """Each is a path and its extra header lines. They are pipelined."""
        with self.connect() as wire:
            for first in range(0, len(visits), 100):
                part = visits[first:][:100]
                wire.send("".join(get("/" + path, fields) for path, fields in part))
                assert [wire.reply().status for _ in part] == [302] * len(part)

    def await_clicks(self, count):
        eventually(lambda: self.metric("linnet_clicks_counted_total") >= count)

    def await_erasure(self, code):
        """With ClickHouse, a copy of the totals that was under way may briefly bring the old ones back."""
        eventually(lambda: self.link(code).items() >= {"clicks": 0, "bot_clicks": 0}.items())

    def clicks(self, code):
        return self.api("GET", "urls/" + code).json["clicks"]

    def every_item(self, path):
        items, cursor = [], ""
        while cursor is not None:
            page = self.api("GET", f"{path}{'&' if '?' in path else '?'}limit=1000&cursor={cursor}").json
            items, cursor = items + page["items"], page["next_cursor"]
        return items

    def codes(self, query=""):
        return [link["short_code"] for link in self.api("GET", "urls?" + query).json["items"]]

    def search(self, text, **filters):
        """Gives the codes on the first page."""
        return self.codes(urllib.parse.urlencode({"q": text} | filters))

    def metric(self, series):
        lines = self.api("GET", "/metrics").body.decode().splitlines()
        return next(json.loads(line.split()[-1]) for line in lines if line.startswith(series + " "))

    def connect(self):
        return Wire(self.dial())


class Wire:
    """A connection for requests that an HTTP library would not send."""

    def __init__(self, connection):
        self.socket = connection
        self.input = self.socket.makefile("rb")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.input.close()
        self.socket.close()

    def send(self, text):
        self.socket.sendall(text.encode())

    def reply(self, has_body=True):
        status = int(self.input.readline().split()[1])
        headers = http.client.parse_headers(self.input)
        return Reply(status, headers, self.input.read(int(headers.get("Content-Length", 0)) * has_body))

    def has_news(self):
        """Whether bytes, or the end, have arrived that no read has yet fetched."""
        return bool(select.select([self.socket], [], [], 0)[0])

    def is_closed(self):
        return self.input.read(1) == b""


def get(path, fields=""):
    return f"GET {path} HTTP/1.1\r\nHost: test\r\n{fields}\r\n"


def post_head(server, fields):
    return (
        f"POST /api/v1/urls HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {server.key}\r\n{fields}\r\n\r\n"
    )
