"""Pebble, Let's Encrypt's ACME server for tests. Each one has a new root, and stores nothing."""

import http.client
import json
import socket
import ssl
from contextlib import closing

from .certificates import make
from .daemon import Daemon, free_port, wait_until

NINETY_DAYS = 90 * 86400


class Pebble(Daemon):
    """It asks `dns`, a Dnsmasq, for a host's address, and fetches the HTTP-01 answer from `http_port` there.

    `directory` is its URL, and `ca_file` vouches for that URL's own HTTPS. The certificates that it issues
    last `lifetime` seconds, and lead to the one in the file `root`.
    """

    def __init__(
        self, folder, dns, http_port=None, lifetime=NINETY_DAYS, bad_nonce_percent=0, reuse_percent=0
    ):
        """`reuse_percent` is the share of orders that need no challenge for a host that has passed one."""
        super().__init__(folder)
        self.http_port, self.management_port = http_port or free_port(), free_port()
        self.directory = f"https://127.0.0.1:{self.port}/dir"
        self.ca_file, self.key_file, self.root = (
            self.folder.resolve() / name for name in ["https.pem", "https-key.pem", "root.pem"]
        )
        extensions = ["subjectAltName=IP:127.0.0.1", "keyUsage=digitalSignature,keyCertSign"]
        make(self.ca_file, self.key_file, "Pebble", *(f"-addext={one}" for one in extensions), days=3650)
        settings = {
            "listenAddress": f"127.0.0.1:{self.port}",
            "managementListenAddress": f"127.0.0.1:{self.management_port}",
            "certificate": str(self.ca_file),
            "privateKey": str(self.key_file),
            "httpPort": self.http_port,
            "tlsPort": free_port(),
            "certificateValidityPeriod": lifetime,
        }
        (self.folder / "pebble.json").write_text(json.dumps({"pebble": settings}))
        variables = [
            "PEBBLE_VA_NOSLEEP=1",
            f"PEBBLE_WFE_NONCEREJECT={bad_nonce_percent}",
            f"PEBBLE_AUTHZREUSE={reuse_percent}",
        ]
        # With no other variables, it can be given no proxy.
        self.launch(
            "env", "-i", *variables, "/usr/bin/pebble", "-config=pebble.json", "-dnsserver=" + dns.address
        )
        wait_until(self.is_managed, "pebble's management port")
        with closing(self.connect(self.management_port)) as connection:
            connection.request("GET", "/roots/0")
            self.root.write_bytes(connection.getresponse().read())

    def settings(self):
        """The variables that make it a server's authority."""
        return {"LINNET_TLS_ACME_DIRECTORY": self.directory, "LINNET_TLS_ACME_CA_FILE": str(self.ca_file)}

    def new_socket(self):
        return socket.socket()

    def is_managed(self):
        with self.new_socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.management_port)) == 0

    def connect(self, port):
        """An HTTP client of one of its two ports."""
        context = ssl.create_default_context(cafile=self.ca_file)
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.sock = context.wrap_socket(self.new_socket(), server_hostname="127.0.0.1")
        connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sock.settimeout(60)
        connection.sock.connect(("127.0.0.1", port))
        return connection
