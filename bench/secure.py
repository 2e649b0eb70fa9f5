"""HTTPS with HTTP/2, and visitors who each bring a new connection, beside nginx."""

import re
import subprocess

from services.certificates import Authority

from rounds import compare_loads, run_wrk, wrk_figures
from servers import LOAD_CORE, Linnet, Nginx, pinned

BROWSER = [
    "user-agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Safari/537.36",
    "accept: text/html,application/xhtml+xml,application/xml;q=0.9,"
    "image/avif,image/webp,image/apng,*/*;q=0.8",
    "accept-encoding: gzip, deflate, br, zstd",
    "accept-language: en-US,en;q=0.9",
    "referer: https://site.example.org/",
    "sec-fetch-dest: document",
    "sec-fetch-mode: navigate",
    "sec-fetch-site: cross-site",
    "upgrade-insecure-requests: 1",
]


def h2load(server, paths, *flags):
    """As wrk reports, with no p99."""
    fields = [part for field in BROWSER for part in ("-H", field)]
    command = ["h2load", "-i", paths, "-B", f"https://127.0.0.1:{server.secure_port}", *fields, *flags]
    report = subprocess.run(pinned(LOAD_CORE, *command), check=True, capture_output=True, text=True).stdout
    assert "Application protocol: h2" in report and "TLSv1.3" in report, report
    rate = float(re.search(r"([\d.]+) req/s", report)[1])
    redirects = int(re.search(r"(\d+) 3xx", report)[1])
    errors = sum(map(int, re.findall(r"(\d+) (?:failed|2xx|4xx|5xx)", report)))
    return redirects, redirects / rate * 1e6, 0, errors


def measure_secure(scratch, links, options):
    chain, key = Authority(scratch).issue(scratch, "localhost")
    codes, paths, first_path = scratch / "codes.txt", scratch / "paths.txt", scratch / "path.txt"
    paths.write_text("".join(f"https://localhost/{code}\n" for code, _ in links[:100_000]))
    first_path.write_text(f"https://localhost/{links[0][0]}\n")
    tls = {"LINNET_TLS_LISTEN": "127.0.0.1:0", "LINNET_TLS_CERT": str(chain), "LINNET_TLS_KEY": str(key)}

    def kept(server, _number):
        return h2load(server, paths, "-c64", f"-D{options.seconds}")

    def anew(server, _number):
        visitors = 400 * options.seconds
        return h2load(server, first_path, f"-c{visitors}", f"-n{visitors}", "-r4", "--rate-period=10ms")

    def plain_anew(server, number):
        return wrk_figures(server, options.seconds, "zipf", codes, number, "close")

    with Nginx(scratch / "nginx-tls", links, (chain, key)) as nginx, Linnet(
        scratch / "data", **tls
    ) as linnet:
        for server in (linnet, nginx):
            run_wrk(server, 600, "sweep", codes, 0)
            server.settle()
        return [
            (f"CPU {name}, of nginx's", compare_loads((linnet, nginx), options, name, load), "<=", 1)
            for name, load in [
                ("over HTTP/2", kept),
                ("with new connections", plain_anew),
                ("with new TLS connections", anew),
            ]
        ]
