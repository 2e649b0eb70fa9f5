import os
import subprocess

from .daemon import Daemon, free_port, wait_until


class Redis(Daemon):
    """`certificate` is a PEM file with its key. With one, the server speaks only TLS."""

    def __init__(self, folder, password="", certificate=None, in_cluster=False):
        super().__init__(folder)
        self.password, self.certificate, self.bus_port = password, certificate, free_port()
        self.flags = [
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--maxmemory",
            "1gb",
            "--maxmemory-policy",
            "allkeys-lru",
        ]
        self.flags += ["--requirepass", password, "--port", 0 if certificate else self.port]
        if certificate:
            self.flags += ["--tls-port", self.port, "--tls-auth-clients", "no", "--tls-cluster", "yes"]
            for flag in ("--tls-cert-file", "--tls-key-file", "--tls-ca-cert-file"):
                self.flags += [flag, certificate]
        if in_cluster:
            self.flags += ["--cluster-enabled", "yes", "--cluster-port", self.bus_port]
        self.start()

    def start(self):
        self.launch("redis-server", *self.flags)
        wait_until(lambda: self.cli("PING") == "PONG", "Redis")

    def url(self):
        password = f":{self.password}@" if self.password else ""
        return f"redis{'s' if self.certificate else ''}://{password}127.0.0.1:{self.port}"

    def cli(self, *words):
        tls = ["--tls", "--cacert", self.certificate] if self.certificate else []
        done = subprocess.run(
            ["redis-cli", "-p", *map(str, [self.port, *tls, *words])],
            env=os.environ | ({"REDISCLI_AUTH": self.password} if self.password else {}),
            capture_output=True,
            text=True,
            errors="replace",
        )
        return done.stdout.strip()


def form_cluster(servers):
    share = 16384 // len(servers) + 1
    for number, server in enumerate(servers):
        server.cli("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        server.cli("CLUSTER", "ADDSLOTSRANGE", number * share, min(16384, (number + 1) * share) - 1)
    for server in servers[1:]:
        server.cli("CLUSTER", "MEET", "127.0.0.1", servers[0].port, servers[0].bus_port)
    wait_until(
        lambda: all("cluster_state:ok" in server.cli("CLUSTER", "INFO") for server in servers), "the Cluster"
    )
