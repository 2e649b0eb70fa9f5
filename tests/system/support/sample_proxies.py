"""Real proxies, each started with its sample configuration from deploy/."""

import re
import subprocess

from services.daemon import Daemon, free_port

from harness import PATIENCE, ROOT


def sample(name, replacements):
    text = (ROOT / "deploy" / name).read_text()
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


class HaProxy(Daemon):
    def __init__(self, folder, nodes):
        super().__init__(folder)
        ports = {
            ":8000": f"127.0.0.1:{self.port}",
            ".1:8081": f".1:{nodes[0].port}",
            ".1:8082": f".1:{nodes[1].port}",
        }
        (self.folder / "settings").write_text(sample("haproxy.cfg", ports))
        self.launch("/usr/sbin/haproxy", "-f", "settings", "-n", "500")


class Nginx(Daemon):
    def __init__(self, folder, server, authority):
        super().__init__(folder)
        authority.issue(self.folder, "sho.rt")
        places = {"8080": server.port, "listen 443": f"listen 127.0.0.1:{self.port}"}
        site = sample("nginx.conf", places | {"/etc/letsencrypt/live/sho.rt": self.folder})
        kinds = ["client_body", "fastcgi", "proxy", "scgi", "uwsgi"]
        paths = "".join(f"{kind}_temp_path temp;" for kind in kinds)
        (self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {paths}\n{site} }}"
        )
        self.launch("/usr/sbin/nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr")


class Caddy(Daemon):
    """It signs its certificates itself."""

    def __init__(self, folder, server):
        super().__init__(folder)
        local = (
            f"admin off\nlocal_certs\nskip_install_trust\ndefault_bind 127.0.0.1\nhttps_port {self.port}\n"
        )
        local += f"http_port {free_port()}\nstorage file_system {self.folder}\non_demand_tls {{"
        (self.folder / "Caddyfile").write_text(
            sample("Caddyfile", {"8080": server.port, "on_demand_tls {": local})
        )
        self.launch("env", "-i", f"HOME={self.folder}", "/usr/bin/caddy", "run", "--config", "Caddyfile")


class Varnish(Daemon):
    """It is started with the parameters that the sample's comment gives."""

    def __init__(self, folder, port, backend):
        super().__init__(folder, port)
        text, rules = sample("varnish.vcl", {"8080": backend}), self.folder / "linnet.vcl"
        rules.write_text(text)
        flags = [*"-F -j none -T none -s malloc,16m".split(), "-n", self.folder / "work", "-f", rules]
        parameters = re.findall(r"-p\w+=\w+", text.replace("-p ", "-p"))
        self.launch("/usr/sbin/varnishd", *flags, *parameters, "-a", f"127.0.0.1:{port}")

    def stop(self):
        """A kill would leave its child behind."""
        self.process.terminate()
        self.process.wait()


def curl(proxy, host, path, *flags, scheme="https"):
    command = ["curl", "-sik", "--noproxy", "*", "--connect-to", f"::127.0.0.1:{proxy.port}", *flags]
    return subprocess.run(
        [*command, f"{scheme}://{host}/{path}"], capture_output=True, text=True, timeout=PATIENCE
    )
