"""The load that Linnet is designed for, at a fixed rate. The server and the callers share both cores."""

import json
import os
import subprocess
from collections import namedtuple
from pathlib import Path

from rounds import run_wrk
from servers import BOTH_CORES, BUILD, Linnet, pinned
from traffic import write_parts, zipf

SECONDS = 60
Stream = namedtuple("Stream", "name rate starts endings")


def creates(key, count):
    for number in range(count):
        body = json.dumps({"long_url": f"https://www.example.com/{'x' * 75}/{number:010}"})
        yield f"Authorization: Bearer {key}\r\nContent-Length: {len(body)}\r\n\r\n{body}"


def stolen_seconds():
    """For how long a virtual machine's cores have waited for its host."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def run_together(linnet, *streams):
    print(" and ".join(f"{stream.rate:,} {stream.name}" for stream in streams), "a second", flush=True)
    used, stolen = sum(linnet.cpu_seconds()), stolen_seconds()
    callers = [
        subprocess.Popen(
            pinned(BOTH_CORES, BUILD / "steady_load", linnet.port, rate, SECONDS, starts, endings),
            stdout=subprocess.PIPE,
        )
        for _, rate, starts, endings in streams
    ]
    for stream, caller in zip(streams, callers):
        answered, failed, *delays = map(int, caller.communicate()[0].split())
        middle, p99, worst = (delay / 1000 for delay in delays)
        print(f"  {answered:,} {stream.name}: median {middle:.2f} ms, p99 {p99:.2f}, worst {worst:.2f}")
        yield f"p99 of {stream.name}, ms", p99, "<", 10
        yield f"Errors of {stream.name}", failed, "<=", 0
    used, stolen = sum(linnet.cpu_seconds()) - used, stolen_seconds() - stolen
    print(f"  The server took {used / SECONDS:.2f} of a core, and the host withheld {stolen / SECONDS:.2f}")


def measure_design_load(scratch, links):
    codes, visitors = [code for code, _ in links], os.environ["VISITORS"]
    popular = write_parts(scratch / "popular", ("GET /" + code for code in zipf(codes, 35_000 * SECONDS)))
    viral = write_parts(scratch / "viral", ["GET /" + codes[0]])
    post = write_parts(scratch / "post", ["POST /api/v1/urls HTTP/1.1\r\nHost: 127.0.0.1:8080\r\n"])
    bodies = write_parts(scratch / "bodies", creates(Linnet.key, 3_500 * SECONDS))
    with Linnet(scratch / "data", cores=BOTH_CORES) as linnet:
        earlier = linnet.stored_clicks()
        run_wrk(linnet, 600, "sweep", scratch / "codes.txt", 0)
        linnet.settle()
        os.sync()
        return [
            *run_together(
                linnet, Stream("redirects", 35_000, popular, visitors), Stream("creates", 3_500, post, bodies)
            ),
            *run_together(linnet, Stream("redirects to one link", 50_000, viral, visitors)),
            ("Clicks miscounted at the design load", linnet.miscounted_clicks(earlier), "<=", 0),
            ("Clicks shed at the design load", linnet.metric("linnet_clicks_shed_total"), "<=", 0),
        ]
