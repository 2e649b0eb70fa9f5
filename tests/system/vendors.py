"""Local servers that answer as Google's, Cloudflare's and Fastly's documents say that theirs do."""

import base64
import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

KEY = "the-vendors-key"


def field(tag, value):
    """Of a protocol buffer. Numbers and sizes are below 128."""
    return bytes([tag << 3, value]) if isinstance(value, int) else bytes([tag << 3 | 2, len(value)]) + value


def google_error(code, status, message):
    return code, {"error": {"code": code, "message": message, "status": status}}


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
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


class Vendors(ThreadingHTTPServer):
    """`fault` is None, "silence", or the status and body of every answer."""

    def __init__(self, _folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.is_over = f"http://127.0.0.1:{self.server_port}", threading.Event()
        self.fault, self.requests, self.purged = None, [], []
        # A host and a path's start, and the attributes of its threat.
        self.threats = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.is_over.set()
        self.shutdown()
        self.server_close()

    def route(self, path, query, headers, body):
        if path == "/client/v4/zones/abc/purge_cache" and headers["Authorization"] == "Bearer " + KEY:
            self.purged += json.loads(body)["tags"]
            return 200, {"success": True, "errors": [], "messages": [], "result": {"id": "abc"}}
        if path == "/service/abc/purge" and headers["Fastly-Key"] == KEY:
            self.purged += json.loads(body)["surrogate_keys"]
            return 200, dict.fromkeys(json.loads(body)["surrogate_keys"], "108-1391560174-974124")
        if query.get("key") != [KEY]:
            return google_error(400, "INVALID_ARGUMENT", "API key not valid. Please pass a valid API key.")
        if path == "/v5/hashes:search":
            return 200, self.search_hashes([base64.b64decode(one) for one in query["hashPrefixes"]])
        assert path == "/v1/uris:search" and "SOCIAL_ENGINEERING" in query["threatTypes"]
        if any(threat in query["uri"][0] and not attributes for threat, attributes in self.threats.items()):
            return 200, {
                "threat": {"threatTypes": ["SOCIAL_ENGINEERING"], "expireTime": "2099-01-01T00:00:00Z"}
            }
        return 200, {}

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
            2, field(1, 100)
        )
