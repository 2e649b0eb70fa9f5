import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        size, receiver = int(self.headers["Content-Length"]), self.server
        body, is_up = self.rfile.read(size), receiver.is_up
        if len(body) == size:
            (receiver.taken if is_up else receiver.refused).append((self.headers, body))
        self.send_response(200 if is_up else 503)
        self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Of webhooks. It refuses them until `is_up` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.is_up, self.taken, self.refused = False, [], []
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
