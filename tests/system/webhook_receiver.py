"""Keeps what is posted to it, and answers with `status`."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, status = self.rfile.read(int(self.headers["Content-Length"])), self.server.status
        self.server.posts.append((self.path, self.headers, body, status))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


class WebhookReceiver(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.posts, self.status, self.url = [], 200, f"http://localhost:{self.server_port}/hook"

    def events(self):
        return [json.loads(body) for _, _, body, status in self.posts if status == 200]
