"""What the log says when Kafka refuses a login."""

import ctypes
import signal
import struct
import threading
from contextlib import suppress
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
from services.daemon import free_port

from harness import eventually

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]
METADATA, SASL_HANDSHAKE, API_VERSIONS, SASL_AUTHENTICATE = 3, 17, 18, 36
UNSUPPORTED_VERSION, SASL_AUTHENTICATION_FAILED = 35, 58
REFUSAL = "Authentication failed due to invalid credentials"
FIRST_SOUND_VERSION = 0x02060100


def answer_to(kind, version):
    if kind == API_VERSIONS:
        newest = {API_VERSIONS: 0, METADATA: 2, SASL_HANDSHAKE: 1, SASL_AUTHENTICATE: 0}
        listed = b"".join(struct.pack(">3h", one, 0, most) for one, most in newest.items())
        return struct.pack(">hi", UNSUPPORTED_VERSION if version else 0, len(newest)) + listed
    if kind == SASL_HANDSHAKE:
        return struct.pack(">hi", 0, 0)
    return struct.pack(">2h", SASL_AUTHENTICATION_FAILED, len(REFUSAL)) + REFUSAL.encode() + bytes(4)


class RefusingBroker(StreamRequestHandler):
    """It speaks just enough of Kafka's protocol to refuse every login."""

    def handle(self):
        with suppress(OSError):
            while size := self.rfile.read(4):
                request = self.rfile.read(int.from_bytes(size, "big"))
                kind, version, number = struct.unpack_from(">2hi", request)
                answer = answer_to(kind, version)
                self.wfile.write(struct.pack(">2i", 4 + len(answer), number) + answer)


@pytest.fixture
def broker():
    with ThreadingTCPServer(("127.0.0.1", 0), RefusingBroker) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield "%s:%d" % server.server_address
        server.shutdown()


@pytest.mark.parametrize("mechanism", ["SCRAM-SHA-512", "PLAIN"])
def test_a_refused_login_blames_an_old_library_only_for_scram(linnet, broker, mechanism):
    options = f"security.protocol=SASL_PLAINTEXT,sasl.mechanism={mechanism},sasl.username=u,sasl.password=p"
    server = linnet.serve(
        LINNET_KAFKA_BROKERS=broker,
        LINNET_KAFKA_OPTIONS=options,
        LINNET_CLICKHOUSE_URL=f"http://127.0.0.1:{free_port()}",
    )
    eventually(lambda: any(REFUSAL in line["message"] for line in server.log_lines()))
    # A clean stop would wait for the broker.
    server.stop(signal.SIGKILL)
    is_old = ctypes.CDLL("librdkafka.so.1").rd_kafka_version() < FIRST_SOUND_VERSION
    assert ("Kafka 4" in server.log()) == (is_old and mechanism != "PLAIN")
