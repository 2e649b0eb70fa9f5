"""A reverse proxy that passes on only the fields that a test chooses, as one that is set up wrongly does."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        proxy = self.server
        if proxy.target and self.path.startswith(proxy.passed_prefix):
            fields = {"Host": self.headers["Host"]} if proxy.keeps_host else {}
            status, _, body = proxy.target.request("GET", self.path, headers=fields | proxy.added_fields)
        else:
            status, body = 200, b"It works!"
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class ReverseProxy(ThreadingHTTPServer):
    """Until it has a `target`, it is some other web server. With a `chain` and its `key`, it serves HTTPS."""

    def __init__(self, address=("127.0.0.1", 0), chain=None, key=None):
        super().__init__(address, Handler)
        if chain:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(chain, key)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.target, self.keeps_host, self.added_fields = None, True, {}
        self.passed_prefix = "/"
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
