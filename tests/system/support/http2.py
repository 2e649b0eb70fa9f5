"""An HTTP/2 client that does only what a test tells it to."""

import socket
import ssl
from collections import defaultdict

import h2.config
import h2.connection
import h2.events

from harness import PATIENCE, Reply


class Http2:
    def __init__(self, server, authority):
        context = ssl.create_default_context(cafile=authority.root)
        context.set_alpn_protocols(["h2", "http/1.1"])
        plain = socket.create_connection(("127.0.0.1", server.secure_port), PATIENCE)
        self.socket = context.wrap_socket(plain, server_hostname="localhost")
        self.state = h2.connection.H2Connection(h2.config.H2Configuration(header_encoding="utf-8"))
        self.state.initiate_connection()
        self.key, self.farewells, self.is_closed = server.key, [], False
        self.heads, self.bodies, self.ended, self.resets = {}, defaultdict(bytes), set(), {}
        self.continued, self.has_settings = set(), False
        self.read_until(lambda: self.has_settings)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def start(self, method, path, fields=(), has_body=False):
        stream = self.state.get_next_available_stream_id()
        head = [(":path", path), (":authority", "localhost"), (":method", method), (":scheme", "https")]
        head += [("authorization", "Bearer " + self.key), *fields]
        self.state.send_headers(stream, head, end_stream=not has_body)
        return stream

    def send(self, stream, body, is_last=True):
        while body:
            self.read_until(lambda: self.state.local_flow_control_window(stream))
            size = min(self.state.local_flow_control_window(stream), 16384)
            self.state.send_data(stream, body[:size])
            body = body[size:]
        if is_last:
            self.state.end_stream(stream)

    def flush(self):
        if output := self.state.data_to_send():
            self.socket.sendall(output)

    def reply(self, stream):
        self.read_until(lambda: stream in self.ended)
        return Reply(int(self.heads[stream][":status"]), self.heads[stream], self.bodies[stream])

    def read_until(self, holds):
        self.flush()
        while not holds():
            assert not self.is_closed, "the server closed the connection"
            data = self.socket.recv(65536)
            self.is_closed = not data
            for event in self.state.receive_data(data):
                self.note(event)
            self.flush()

    def note(self, event):
        match event:
            case h2.events.RemoteSettingsChanged():
                self.has_settings = True
            case h2.events.InformationalResponseReceived():
                self.continued.add(event.stream_id)
            case h2.events.ResponseReceived():
                self.heads[event.stream_id] = dict(event.headers)
            case h2.events.DataReceived():
                self.bodies[event.stream_id] += event.data
                self.state.acknowledge_received_data(event.flow_controlled_length, event.stream_id)
            case h2.events.StreamEnded():
                self.ended.add(event.stream_id)
            case h2.events.StreamReset():
                self.resets[event.stream_id] = event.error_code
            case h2.events.ConnectionTerminated():
                self.farewells.append(event.error_code)
                # The library would take it for the end, where streams under way go on.
                self.state.state_machine.state = h2.connection.ConnectionState.CLIENT_OPEN
