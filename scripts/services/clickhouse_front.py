"""As much of ClickHouse's HTTP interface as Linnet uses, in front of the real engine.

It runs one statement at a time.

usage: clickhouse_front.py LIBRARY PORT [USER:PASSWORD]
"""

import base64
import ctypes
import os
import re
import sys
import tempfile
import threading
from ctypes import POINTER, c_char_p, c_size_t, c_void_p
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


class Refusal(Exception):
    pass


class Engine:
    def __init__(self, path):
        self.library, self.lock = ctypes.CDLL(path), threading.Lock()
        self.call("set_signal_handlers_enabled", None, 0)
        arguments = (c_char_p * 3)(b"clickhouse", b"--path=" + os.path.abspath(b"data"), b"--max_threads=2")
        self.connection = c_void_p(self.call("connect", POINTER(c_void_p), len(arguments), arguments)[0])

    def call(self, name, kind, *arguments):
        function = getattr(self.library, "chdb_" + name)
        function.restype = kind
        return function(*arguments)

    def query(self, sql, output="TabSeparated", parameters=None):
        parameters = parameters or {}
        names, values = (
            (c_char_p * len(parameters))(*map(str.encode, texts))
            for texts in (parameters, parameters.values())
        )
        arguments = self.connection, sql.encode(), output.encode(), names, values, c_size_t(len(parameters))
        result = c_void_p(self.call("query_with_params", c_void_p, *arguments))
        try:
            if error := self.call("result_error", c_char_p, result):
                raise Refusal(error)
            return ctypes.string_at(
                self.call("result_buffer", c_void_p, result), self.call("result_length", c_size_t, result)
            )
        finally:
            self.call("destroy_query_result", None, result)

    def answer(self, fields, body, encoding):
        parameters = {
            name.removeprefix("param_"): value for name, value in fields.items() if name.startswith("param_")
        }
        with self.lock, tempfile.NamedTemporaryFile(
            dir=".", suffix=".zst" if encoding == "zstd" else ""
        ) as rows:
            self.query(f"USE `{fields.get('database', 'default')}`")
            if "query" not in fields:
                return self.query(body.decode(), fields.get("default_format", "TabSeparated"), parameters)
            rows.write(body)
            rows.flush()
            return self.query(
                re.sub(" (?=SETTINGS |FORMAT )", f" FROM INFILE '{rows.name}' ", fields["query"], 1)
            )


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.reply(200, b"Ok.\n")

    def do_POST(self):
        size = int(self.headers["Content-Length"])
        body, fields = self.rfile.read(size), dict(parse_qsl(urlsplit(self.path).query, True))
        if len(body) < size:
            return
        if (
            credentials
            and self.headers["Authorization"] != "Basic " + base64.b64encode(credentials.encode()).decode()
        ):
            return self.reply(
                403, b"Code: 516. DB::Exception: Authentication failed. (AUTHENTICATION_FAILED)\n"
            )
        # The real server's limits.
        if len(fields) > 1000 or max(map(len, fields.values()), default=0) > 128 << 10:
            return self.reply(400, b"Too many fields, or too long a field.\n")
        try:
            self.reply(200, engine.answer(fields, body, self.headers["Content-Encoding"]))
        except Refusal as refusal:
            self.reply(500, refusal.args[0])

    def log_message(self, *_):
        pass


engine, credentials = Engine(sys.argv[1]), "".join(sys.argv[3:])
ThreadingHTTPServer.request_queue_size = 128
ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
