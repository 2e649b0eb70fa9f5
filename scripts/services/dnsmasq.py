from .daemon import Daemon


class Dnsmasq(Daemon):
    """A name server that asks no other. Each of `records` is one of dnsmasq's own flags."""

    def __init__(self, folder, *records):
        super().__init__(folder)
        self.address = f"127.0.0.1:{self.port}"
        alone = ["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/"]
        here = ["--bind-interfaces", "--listen-address=127.0.0.1", f"--port={self.port}"]
        self.launch("/usr/sbin/dnsmasq", *alone, *here, *records)
