"""A network namespace that has only a loopback device, on which a test can call from other addresses.

A server is started in it with `wrapper`. The test stays outside, and gets its sockets from this file's own
process, which runs inside.
"""

import copy
import fcntl
import socket
import struct
import subprocess
import sys

from harness import PATIENCE

PRIVATE, PUBLIC, CLOUDFLARE = "172.17.0.1", "18.9.9.9", "162.158.9.9"
UNSHARE = ["unshare", "--map-root-user", "--net"]


class Network:
    @staticmethod
    def is_allowed():
        return subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0

    def __enter__(self):
        self.line, far_end = socket.socketpair()
        with far_end:
            self.holder = subprocess.Popen([*UNSHARE, sys.executable, __file__], stdin=far_end)
        # Until it answers, the holder may still be outside.
        self.new_socket().close()
        self.wrapper = ["nsenter", f"--target={self.holder.pid}", "--user", "--net", "--preserve-credentials"]
        return self

    def __exit__(self, *_):
        self.line.close()
        self.holder.wait(PATIENCE)

    def new_socket(self):
        self.line.send(b"?")
        _, (descriptor,), *_ = socket.recv_fds(self.line, 1, 1)
        return socket.socket(fileno=descriptor)

    def peer(self, server, address):
        """The same server, as it is reached from one of this file's addresses or from loopback."""

        def dial(to=server.address):
            connection = self.new_socket()
            connection.settimeout(PATIENCE)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.bind((address, 0))
            connection.connect(to)
            return connection

        other = copy.copy(server)
        other.dial = dial
        return other


def set_up_loopback():
    set_flags, set_address, is_up = 0x8914, 0x8916, 1  # SIOCSIFFLAGS, SIOCSIFADDR and IFF_UP
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", is_up))
        for number, address in enumerate([PRIVATE, PUBLIC, CLOUDFLARE]):
            alias = struct.pack("16sH2x4s16x", b"lo:%d" % number, socket.AF_INET, socket.inet_aton(address))
            fcntl.ioctl(control, set_address, alias)


def hand_out_sockets():
    with socket.socket(fileno=sys.stdin.fileno()) as line:
        while line.recv(1):
            with socket.socket() as made:
                socket.send_fds(line, [b"!"], [made.fileno()])


if __name__ == "__main__":
    set_up_loopback()
    hand_out_sockets()
