import signal

from .daemon import Daemon, wait_until


class Dnsmasq(Daemon):
    """A name server that asks no other. Each of `records` is one of dnsmasq's own flags."""

    def __init__(self, folder, *records):
        super().__init__(folder)
        self.address = f"127.0.0.1:{self.port}"
        self.hosts, self.hosts_file = {}, self.folder.resolve() / "hosts"
        self.hosts_file.write_text("")
        alone = ["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/"]
        here = ["--bind-interfaces", "--listen-address=127.0.0.1", f"--port={self.port}"]
        self.launch("/usr/sbin/dnsmasq", *alone, *here, f"--addn-hosts={self.hosts_file}", *records)
        wait_until(self.count_readings, "dnsmasq to read its hosts")

    def point(self, host, *addresses):
        """From now on the host has these addresses, and no others. With none, it has no records."""
        self.hosts[host] = addresses
        lines = [f"{address} {name}\n" for name, its in self.hosts.items() for address in its]
        self.hosts_file.write_text("".join(lines))
        before = self.count_readings()
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: self.count_readings() > before, "dnsmasq to read its hosts again")

    def count_readings(self):
        return self.log().count(f"read {self.hosts_file}")
