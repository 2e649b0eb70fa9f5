"""A system from debootstrap, and the network that it sees."""

import functools
import shlex
import subprocess

from services.daemon import Daemon

from harness import Linnet, Server

HOST = "sho.rt"
RESOLV_CONF = "nameserver 127.0.0.1\n"
PATH = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


class NameServer(Daemon):
    """HOST and the names under it are this machine, and there are no others."""

    def __init__(self, folder):
        super().__init__(folder, 53)
        self.address = "127.0.0.1:53"
        alone = ["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/"]
        here = ["--bind-interfaces", "--listen-address=127.0.0.1"]
        self.launch("/usr/sbin/dnsmasq", *alone, *here, f"--address=/{HOST}/127.0.0.1")


@functools.cache
def boot(root):
    """Gives it what any running system has, and this machine's /tmp."""
    for name in ["dev", "proc", "tmp"]:
        subprocess.run(["mount", "--bind", "/" + name, root / name], check=True)
    (root / "etc/resolv.conf").write_text(RESOLV_CONF)
    return root


def inside(root, user="root", group="root", may_bind_low_ports=False):
    """The words that go before a command to run it there."""
    capability = ["--inh-caps=+net_bind_service", "--ambient-caps=+net_bind_service"]
    identity = [f"--reuid={user}", f"--regid={group}", "--clear-groups", "--no-new-privs"]
    enter = ["/usr/sbin/chroot", str(root), "/usr/bin/env", "PATH=" + PATH, "setpriv"]
    return enter + identity + (capability if may_bind_low_ports else [])


def write_program(path, *words):
    """A file that runs the words with its own arguments after them."""
    path.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
    path.chmod(0o755)
    return path


class Installed(Linnet):
    def serve_as_given(self, *flags, **variables):
        """Unlike `serve`, it leaves the address to the settings."""
        log = self.home / f"server-{len(self.servers)}.log"
        with log.open("w") as errors:
            process = subprocess.Popen(
                [self.binary, "serve", *flags],
                stderr=errors,
                stdout=subprocess.PIPE,
                env=self.environment | variables,
                text=True,
            )
        self.servers.append(Server(process, log, self.data))
        return self.servers[-1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        statuses = [server.stop() for server in self.servers if not server.is_over]
        assert not any(statuses), [server.log() for server in self.servers]
