"""Stands before pebble, notes what is asked of it, and adds what pebble lacks: outages, rate limits, and
renewal information (ARI, RFC 9773) that a test chooses.

Pebble makes its URLs from the Host field, which is passed on unchanged, so every request comes this way.
"""

import base64
import json
import ssl
import threading
import time
from collections import namedtuple
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NEW_ACCOUNT, NEW_ORDER, FINALIZE, RENEWAL_INFO = "/sign-me-up", "/order-plz", "/finalize-order/", "/renewal/"
PASSED_BACK = ["Content-Type", "Link", "Location", "Replay-Nonce"]
Refusal = namedtuple("Refusal", "status kind detail retry_after", defaults=[None])


def decode(part):
    return json.loads(base64.urlsafe_b64decode(part + "==") or "null")


def rfc3339(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError):
            super().handle()

    def serve(self):
        front, body = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0))
        if front.held_path and self.path.startswith(front.held_path):
            front.held_path = None
            front.is_holding.set()
            front.is_closing.wait()
        if front.is_down or front.is_closing.is_set():
            self.close_connection = True
        elif self.path.startswith(RENEWAL_INFO):
            self.suggest_window(self.path.removeprefix(RENEWAL_INFO))
        elif self.path == NEW_ORDER and (refusal := front.refusal_for(decode(json.loads(body)["payload"]))):
            self.refuse(refusal, json.loads(body))
        else:
            self.forward(body)

    do_GET = do_HEAD = do_POST = serve

    def suggest_window(self, certificate_id):
        start, end = self.server.window_for(certificate_id)
        self.server.asked_about.append(certificate_id)
        content = json.dumps({"suggestedWindow": {"start": rfc3339(start), "end": rfc3339(end)}})
        self.answer(200, [("Content-Type", "application/json"), ("Retry-After", "21600")], content.encode())

    def refuse(self, refusal, request):
        self.server.refused_orders.append(decode(request["payload"]))
        # Pebble has not seen the request's nonce, so it is still good.
        fields = [("Replay-Nonce", decode(request["protected"])["nonce"])]
        fields += [("Content-Type", "application/problem+json")]
        fields += [("Retry-After", refusal.retry_after)] if refusal.retry_after else []
        problem = {"type": "urn:ietf:params:acme:error:" + refusal.kind, "detail": refusal.detail}
        self.answer(refusal.status, fields, json.dumps(problem).encode())

    def forward(self, body):
        front = self.server
        with closing(front.pebble.connect(front.pebble.port)) as connection:
            connection.request(self.command, self.path, body or None, dict(self.headers))
            response = connection.getresponse()
            content = response.read()
        if self.path == "/dir":
            directory = json.loads(content)
            directory.pop("renewalInfo", None)
            if front.window_for:
                directory["renewalInfo"] = front.origin + RENEWAL_INFO.rstrip("/")
            content = json.dumps(directory).encode()
        if response.status == 201 and self.path in (NEW_ACCOUNT, NEW_ORDER):
            made = front.orders if self.path == NEW_ORDER else front.accounts
            made.append(decode(json.loads(body)["payload"]))
        front.bad_nonces += b"acme:error:badNonce" in content
        self.answer(response.status, [one for one in response.getheaders() if one[0] in PASSED_BACK], content)

    def answer(self, status, fields, content):
        self.send_response(status)
        for name, value in [*fields, ("Content-Length", len(content))]:
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def date_time_string(self, _timestamp=None):
        return super().date_time_string(time.time() + self.server.seconds_ahead)

    def log_message(self, *_):
        pass


class AcmeFront(ThreadingHTTPServer):
    """A test may set:

    is_down        to hang up on each request
    refusal_for    gives a Refusal for a new order's payload, or None
    window_for     gives the start and end of the time for renewal, for a certificate's id
    held_path      the next request under it never gets through, and sets `is_holding`
    seconds_ahead  how wrong the Date field is
    """

    def __init__(self, _folder, pebble):
        super().__init__(("127.0.0.1", 0), Handler)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(pebble.ca_file, pebble.key_file)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.pebble, self.origin = pebble, f"https://127.0.0.1:{self.server_port}"
        self.directory = self.origin + "/dir"
        self.is_down, self.window_for, self.held_path, self.seconds_ahead = False, None, None, 0
        self.refusal_for = lambda order: None
        self.is_holding, self.is_closing = threading.Event(), threading.Event()
        self.accounts, self.orders, self.refused_orders, self.asked_about = [], [], [], []
        self.bad_nonces = 0
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.is_closing.set()
        self.shutdown()
        self.server_close()

    def ordered_hosts(self):
        """Of the orders that pebble took, the oldest first."""
        return [identifier["value"] for order in self.orders for identifier in order["identifiers"]]
