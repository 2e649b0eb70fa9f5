"""Local servers that answer as Google's, Cloudflare's and Fastly's documents say that theirs do."""

import base64
import hashlib
import json
import re
import threading
from collections import namedtuple
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "the-vendors-key"
# The ids and names of one Cloudflare account's zones.
ZONES = {f"zone{number}": f"brand{number}.example" for number in range(12)}
# On Cloudflare's free plan, each purge of any zone takes a token from the account's bucket.
BUCKET_SIZE = 25
TOKENS_PER_MINUTE = 5
MOST_TAGS = 100

# `cache` is the id of a zone, a service or a plain cache. Only a plain cache is told a `url`.
Purge = namedtuple("Purge", "cache status tags url", defaults=[None])


def field(tag, value):
    """Of a protocol buffer. Numbers and sizes are below 128."""
    return bytes([tag << 3, value]) if isinstance(value, int) else bytes([tag << 3 | 2, len(value)]) + value


def google_error(code, status, message):
    return code, {"error": {"code": code, "message": message, "status": status}}


def cloudflare_error(status, code, message):
    return status, {"success": False, "errors": [{"code": code, "message": message}], "result": None}


def cloudflare_result(**result):
    return 200, {"success": True, "errors": [], "messages": [], "result": result}


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        vendor, url = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        # A test may lift the fault as soon as it sees the request.
        fault = vendor.fault
        vendor.requests.append(self.path)
        if fault == "silence":
            vendor.is_over.wait(8)
            return
        status, content = fault or vendor.route(url.path, parse_qs(url.query), self.headers, body)
        content = content if isinstance(content, bytes) else json.dumps(content).encode()
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Length", len(content))
            if status == 429 and vendor.retry_after:
                self.send_header("Retry-After", vendor.retry_after)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = answer

    def do_PURGE(self):
        cache, url = self.server, self.headers["Host"] + self.path
        status, _ = cache.vendor.note_purge(cache.name, (200, b""), [self.headers["Surrogate-Key"]], url)
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Content-Length", 0)
            self.end_headers()

    def log_message(self, *_):
        pass


class Listener(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.is_over = f"http://127.0.0.1:{self.server_port}", threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.is_over.set()
        self.shutdown()
        self.server_close()


class PlainCache(Listener):
    """Takes PURGE, and notes each with `vendor` under its own name."""

    def __init__(self, _folder, vendor, name):
        super().__init__()
        self.vendor, self.name = vendor, name


class Vendors(Listener):
    """`fault` is None, "silence", or the status and body of every answer."""

    def __init__(self, _folder):
        super().__init__()
        self.fault, self.requests = None, []
        # A host and a path's start, and the attributes of its threat.
        self.threats = {}
        # For how long Google's verdicts hold.
        self.verdict_seconds = 100
        # Every purge that was asked for, taken or not, in order.
        self.purges, self.lock = [], threading.Lock()
        # The caches that fail every purge, and the zones whose details the token may not read.
        self.down, self.unreadable = set(), set()
        self.tokens, self.retry_after = BUCKET_SIZE, None

    def pass_a_minute(self):
        """The bucket fills only when a test says so."""
        with self.lock:
            self.tokens = min(BUCKET_SIZE, self.tokens + TOKENS_PER_MINUTE)

    def purged(self, cache):
        """The tags that it has taken, in order."""
        return [tag for one in self.purges if (one.cache, one.status) == (cache, 200) for tag in one.tags]

    def refusals(self):
        return [one for one in self.purges if one.status == 429]

    def route(self, path, query, headers, body):
        if zone := re.fullmatch(r"/client/v4/zones/(\w+)(/purge_cache)?", path):
            if headers["Authorization"] != "Bearer " + KEY or zone[1] not in ZONES:
                return cloudflare_error(403, 10000, "Authentication error")
            return (
                self.purge_zone(zone[1], json.loads(body)["tags"]) if zone[2] else self.describe_zone(zone[1])
            )
        if (service := re.fullmatch(r"/service/(\w+)/purge", path)) and headers["Fastly-Key"] == KEY:
            keys = json.loads(body)["surrogate_keys"]
            return self.note_purge(service[1], (200, dict.fromkeys(keys, "108-1391560174-974124")), keys)
        if query.get("key") != [KEY]:
            return google_error(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")
        if path == "/v5/hashes:search":
            return 200, self.search_hashes([base64.b64decode(one) for one in query["hashPrefixes"]])
        assert path == "/v1/uris:search" and "SOCIAL_ENGINEERING" in query["threatTypes"]
        if any(threat in query["uri"][0] and not attributes for threat, attributes in self.threats.items()):
            expiry = datetime.now(timezone.utc) + timedelta(seconds=self.verdict_seconds)
            in_nanoseconds = expiry.strftime("%Y-%m-%dT%H:%M:%S.%f456Z")
            return 200, {"threat": {"threatTypes": ["SOCIAL_ENGINEERING"], "expireTime": in_nanoseconds}}
        return 200, {}

    def note_purge(self, cache, answer, tags, url=None):
        answer = (503, b"") if cache in self.down else answer
        self.purges.append(Purge(cache, answer[0], tags, url))
        return answer

    def describe_zone(self, zone):
        if zone in self.unreadable:
            return cloudflare_error(403, 9109, "Unauthorized to access requested resource")
        return cloudflare_result(id=zone, name=ZONES[zone], status="active")

    def purge_zone(self, zone, tags):
        with self.lock:
            if len(tags) > MOST_TAGS:
                answer = cloudflare_error(400, 1015, "Too many tags in one request")
            elif self.tokens == 0:
                answer = cloudflare_error(429, 1134, "Unable to purge, rate limit reached")
            else:
                self.tokens -= 1
                answer = cloudflare_result(id=zone)
            return self.note_purge(zone, answer, tags)

    def search_hashes(self, prefixes):
        assert len(prefixes) <= 1000 and {len(prefix) for prefix in prefixes} == {4}
        # Every prefix has a full hash that is some other page's.
        found = [(prefix + bytes(28), b"") for prefix in prefixes]
        hashes = [
            (hashlib.sha256(threat.encode()).digest(), attributes)
            for threat, attributes in self.threats.items()
        ]
        found += [one for one in hashes if one[0][:4] in prefixes]
        details = [
            (full, field(1, 2) + (field(2, attributes) if attributes else b"")) for full, attributes in found
        ]
        return b"".join(field(1, field(1, full) + field(2, detail)) for full, detail in details) + field(
            2, field(1, self.verdict_seconds)
        )
