"""Keeps what is posted to it, and answers with `status`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        size = int(self.headers["Content-Length"])
        body, status = self.rfile.read(size), self.server.status
        if len(body) == size:
            self.server.posts.append((self.path, self.headers, body, status))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


class WebhookReceiver(ThreadingHTTPServer):
    def __init__(self, status=200, host="localhost"):
        super().__init__(("127.0.0.1", 0), Handler)
        self.posts, self.status, self.url = [], status, f"http://{host}:{self.server_port}/hook"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answered(self, wanted):
        return [(headers, body) for _, headers, body, status in self.posts if status == wanted]

    def events(self):
        return [json.loads(body) for _, body in self.answered(200)]
