"""The sample configurations in deploy/, with the real proxies."""

import subprocess
import threading
from collections import Counter

import pytest
from services.daemon import Daemon, free_port

from harness import ADMIN_KEY, PATIENCE, ROOT, TARGET, eventually
from mmdb import database_of

pytestmark = [pytest.mark.embedded, pytest.mark.heavy]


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


def curl(proxy, host, path, *flags):
    command = ["curl", "-sik", "--noproxy", "*", "--connect-to", f"::127.0.0.1:{proxy.port}", *flags]
    return subprocess.run(
        [*command, f"https://{host}/{path}"], capture_output=True, text=True, timeout=PATIENCE
    )


def check_passes_links_on(proxy, server):
    long_target = f"{TARGET}/{'x' * 16_000}"
    server.made("domains", host="brand.example")
    server.create(long_target, custom_alias="sale", domain="brand.example")
    head = curl(proxy, "brand.example", "sale", "-H", "X-Request-Id: chosen").stdout
    assert head.startswith("HTTP/2 302") and f"location: {long_target}\n" in head
    assert "x-request-id: " in head and "chosen" not in head


def test_nginx(linnet, services, authority):
    server = linnet.serve("--base-url", "https://sho.rt")
    check_passes_links_on(services.start(Nginx, server, authority), server)


def test_caddy_gets_certificates_for_our_domains_only(linnet, services):
    server = linnet.serve("--base-url", "https://sho.rt")
    caddy = services.start(Caddy, server)
    check_passes_links_on(caddy, server)
    assert curl(caddy, "sho.rt", "healthz").stdout.startswith("HTTP/2 200")
    handshake_failed = 35
    assert curl(caddy, "stranger.example", "healthz").returncode == handshake_failed


@pytest.mark.parametrize("kind", ["nginx", "Caddy"])
def test_a_proxy_adds_its_peer_to_x_forwarded_for(linnet, services, authority, kind):
    outer_proxy, stranger, in_nz = "127.0.0.2", "127.0.0.3", "130.0.0.1"
    countries = linnet.home / "countries.mmdb"
    countries.write_bytes(database_of({"country": {"iso_code": "NZ"}}))
    server = linnet.serve(
        "--base-url",
        "https://sho.rt",
        LINNET_HTTP_TRUSTED_PROXIES="127.0.0.1," + outer_proxy,
        LINNET_CLICKS_COUNTRY_DATABASE=countries,
    )
    proxy = services.start(Nginx, server, authority) if kind == "nginx" else services.start(Caddy, server)
    codes = {peer: server.create()["short_code"] for peer in (outer_proxy, stranger)}
    for peer, code in codes.items():
        head = curl(proxy, "sho.rt", code, "--interface", peer, "-H", "X-Forwarded-For: " + in_nz).stdout
        assert head.startswith("HTTP/2 302")
    server.await_clicks(2)
    seen = {peer: server.every_item(f"urls/{code}/clicks")[0]["country"] for peer, code in codes.items()}
    assert seen == {outer_proxy: "NZ", stranger: "unknown"}


def test_a_rolling_restart_fails_no_request_and_loses_no_click(linnet, services, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    linnet.environment["LINNET_HTTP_DRAIN_DELAY_SECONDS"] = "2"
    nodes = [linnet.node("--listen", f"127.0.0.1:{free_port()}") for _ in range(2)]
    front = nodes[0].using(ADMIN_KEY)
    front.address = "127.0.0.1", services.start(HaProxy, nodes).port
    code = front.create()["short_code"]
    is_over, outcomes = threading.Event(), [Counter() for _ in range(3)]

    def follow(counts):
        with front.connect() as wire:
            while not is_over.wait(0.001):
                wire.send(f"GET /{code} HTTP/1.1\r\nHost: test\r\n\r\n")
                counts[wire.reply().status] += 1

    def follow_anew(counts):
        while not is_over.wait(0.002):
            counts[front.visit(code).status] += 1

    def create(counts):
        while not is_over.wait(0.005):
            counts[front.api("POST", "urls", {"long_url": TARGET}).status] += 1

    threads = [
        threading.Thread(target=job, args=[c]) for job, c in zip([follow, follow_anew, create], outcomes)
    ]
    for thread in threads:
        thread.start()
    try:
        for number, node in enumerate(list(nodes)):
            eventually(
                lambda: all(one.metric('linnet_visits_total{outcome="redirected"}') > 50 for one in nodes)
            )
            assert node.stop() == 0
            flags = ["--data", linnet.home / f"node-{number}", "--listen", f"127.0.0.1:{node.port}"]
            nodes[number] = linnet.serve(*flags, LINNET_AUTH_ADMIN_KEY=ADMIN_KEY).using(ADMIN_KEY)
        eventually(lambda: nodes[1].metric('linnet_visits_total{outcome="redirected"}') > 50)
    finally:
        is_over.set()
        for thread in threads:
            thread.join()

    total = sum(outcomes, Counter())
    assert set(total) == {201, 302}
    assert len(front.every_item("urls")) == total[201] + 1
    eventually(lambda: front.link(code)["bot_clicks"] + front.link(code)["clicks"] == total[302])
