"""Measures Linnet beside nginx and bare SQLite. Exits with 1 if a target is missed."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from services.dnsmasq import Dnsmasq

from cluster import measure_cluster
from design_load import measure_design_load
from earlier import measure_cities, measure_earlier
from lists import STORES, measure_lists
from pages import measure_pages
from rounds import compare, measure, middle, run_wrk, show
from scale import measure_scale
from secure import measure_secure
from servers import BENCH, BUILD, LOAD_CORE, SERVER_CORE, Floor, Linnet, Nginx, pinned
from shards import measure_shards
from stats import measure_delay, measure_stats
from stream import measure_stream
from tenants import measure_tenants
from traffic import create_links, visitors, write_codes, write_parts
from transfer import measure_transfer

# These run a program of bench/CMakeLists.txt.
PARTS_WITH_TOOLS = {"redirects", "stats", "creates", "load"}


def measure_start(data):
    times = []
    for _ in range(9):
        with Linnet(data) as linnet:
            times.append(linnet.start_seconds * 1000)
    with Linnet(data) as linnet:
        linnet.finish_starting()
        idle = linnet.megabytes("Rss")
    return [("Start, ms", median(times), "<", 50), ("Idle memory, MB", idle, "<", 30)]


def measure_redirects(scratch, links, options):
    codes = scratch / "codes.txt"
    with Nginx(scratch / "nginx", links) as nginx, Linnet(scratch / "data") as linnet, Floor() as floor:
        print("Warming up")
        for server in (linnet, nginx):
            show(f"{server.name}, cold", measure(server, options.seconds, "zipf", codes, 1000))
            run_wrk(server, 600, "sweep", codes, 0)
            for code, target in links[:: max(1, len(links) // 100)]:
                assert server.call("GET", "/" + code)[0].getheader("Location") == target
            server.settle()
        ratio = compare((linnet, nginx, floor), options, "zipf", codes)
        ours, theirs = linnet.megabytes("Pss"), nginx.megabytes("Pss")
        print(f"  Memory: Linnet {ours:.0f} MB, nginx {theirs:.0f} MB")
        viral_ratio = compare((linnet, nginx), options, "one", codes)
        return [
            ("CPU for a redirect, of nginx's", ratio, "<=", 0.75),
            ("The same with one link taking all", viral_ratio, "<=", 1),
            ("Memory, of nginx's", ours / theirs, "<=", 0.5),
            ("Clicks miscounted", linnet.miscounted_clicks(), "<=", 0),
            ("Clicks shed", linnet.metric("linnet_clicks_shed_total"), "<=", 0),
        ]


def measure_rules(scratch, options):
    """Each visitor is held against three rules, of which the last needs their country."""
    print("Redirects, a link with rules")
    conditions = [
        {"languages": ["de", "fr"]},
        {"systems": ["iOS"], "devices": ["mobile"]},
        {"countries": ["JP", "BR"]},
    ]
    target = "https://www.example.com/" + "x" * 86
    kinds = {"plain": [], "rules": [{"if": condition, "long_url": target} for condition in conditions]}
    rounds = {kind: [] for kind in kinds}
    with Linnet(scratch / "data") as linnet:
        linnet.finish_starting()
        for kind, rules in kinds.items():
            link = linnet.api("POST", "/api/v1/urls", {"long_url": target, "rules": rules})
            (scratch / kind).write_text(link["short_code"] + "\n")
        for number in range(options.rounds):
            for kind in list(kinds)[:: -1 if number % 2 else 1]:
                rounds[kind].append(measure(linnet, options.seconds, "one", scratch / kind, number))
    for kind in kinds:
        show(f"{kind}, median", middle(rounds[kind]))
    ratio = median(ruled.cpu / plain.cpu for plain, ruled in zip(*rounds.values()))
    return [("CPU with rules, of a plain link's", ratio, "<=", 1.2)]


def measure_creates(scratch, options):
    print("Durable creates")
    command = pinned(
        SERVER_CORE, BUILD / "sqlite_baseline", scratch / "bare.db", options.links, options.seconds
    )
    ours, theirs = [], []
    with Linnet(scratch / "data") as linnet:
        for number in range(1, options.rounds + 1):
            theirs.append(float(subprocess.run(command, check=True, capture_output=True).stdout))
            print(f"  SQLite, round {number}{theirs[-1]:52,.0f} a second", flush=True)
            ours.append(measure(linnet, options.seconds, "create", linnet.key))
            show(f"Linnet, round {number}", ours[-1])
    print(f"  SQLite, median {median(theirs):52,.0f} a second")
    show("Linnet, median", middle(ours))
    return [("Creates, of bare SQLite's", median(one.rate / bare for one, bare in zip(ours, theirs)), ">", 1)]


def build_what_is_needed(options):
    needs_tools = not options.only or PARTS_WITH_TOOLS.intersection(options.only)
    if needs_tools or not options.binary:
        subprocess.run([BENCH.parent / "scripts/build"], check=True)
    if needs_tools:
        subprocess.run(["cmake", "--build", BUILD, "--target", "bench_tools"], stdout=sys.stderr, check=True)


def main():
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--links", type=int, default=1_000_000)
    parser.add_argument("--clicks", type=int, default=10_000_000, help="how many the stats are of")
    parser.add_argument("--tenants", type=int, default=100_000, help="compared with a hundredth as many")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=10, help="the length of a round")
    parser.add_argument("--stores", nargs="+", choices=STORES, default=STORES, help="for the part lists")
    parser.add_argument("--binary", type=Path, help="in place of this build's")
    parser.add_argument(
        "--scratch",
        type=Path,
        default=BUILD,
        help="a folder for the stores: on a disk, so that a sync is real",
    )
    parser.add_argument("--earlier", type=Path, help="an earlier build's binary, to compare with")
    parser.add_argument("--cities", type=Path, help="a database of cities, or a folder of them")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=[
            "start",
            "redirects",
            "secure",
            "rules",
            "delay",
            "stats",
            "cluster",
            "shards",
            "stream",
            "creates",
            "transfer",
            "lists",
            "pages",
            "load",
            "scale",
            "tenants",
            "earlier",
            "cities",
        ],
    )
    options = parser.parse_args()
    if "earlier" in (options.only or []) and not options.earlier:
        parser.error("the part earlier needs --earlier")
    if "cities" in (options.only or []) and not (options.earlier and options.cities):
        parser.error("the part cities needs --earlier and --cities")
    if options.tenants < 1000:
        parser.error("--tenants must be at least 1000")
    if "lists" in (options.only or ["lists"]) and options.links < 5000:
        parser.error("the part lists needs --links of at least 5000")
    # These parts fill stores of their own.
    needs_links = not options.only or set(options.only) - {"tenants", "lists", "cities"}
    count = options.links if needs_links else 1000
    build_what_is_needed(options)
    Linnet.binary = (options.binary or Linnet.binary).resolve()
    os.sched_setaffinity(0, {LOAD_CORE})

    options.scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.scratch.resolve()) as folder, Dnsmasq(
        Path(folder, "dns"), "--host-record=example.com,www.example.com,93.184.215.14"
    ) as dns:
        scratch, Linnet.resolver = Path(folder), dns.address
        print(f"Creating {count:,} links", flush=True)
        with Linnet(scratch / "data") as linnet:
            links = create_links(linnet, count)
        write_codes(scratch / "codes.txt", (code for code, _ in links))
        os.environ["VISITORS"] = str(write_parts(scratch / "visitors", visitors()))
        parts = {
            "start": lambda: measure_start(scratch / "data"),
            "redirects": lambda: measure_redirects(scratch, links, options),
            "secure": lambda: measure_secure(scratch, links, options),
            "rules": lambda: measure_rules(scratch, options),
            "delay": lambda: measure_delay(scratch / "data", links[-1][0]),
            "stats": lambda: measure_stats(scratch, options),
            "cluster": lambda: measure_cluster(scratch, links, options),
            "shards": lambda: measure_shards(scratch, options),
            "stream": lambda: measure_stream(scratch, options),
            "creates": lambda: measure_creates(scratch, options),
            "transfer": lambda: measure_transfer(scratch, options),
            "lists": lambda: measure_lists(scratch, options),
            "pages": lambda: measure_pages(scratch, options),
            "load": lambda: measure_design_load(scratch, links),
            "scale": lambda: measure_scale(scratch, options),
            "tenants": lambda: measure_tenants(scratch, options),
            "earlier": lambda: measure_earlier(scratch, options) if options.earlier else [],
            "cities": lambda: measure_cities(scratch, options) if options.earlier and options.cities else [],
        }
        figures = [
            figure for name, part in parts.items() if name in (options.only or parts) for figure in part()
        ]

    print("Targets")
    verdicts = []
    for name, value, relation, target in figures:
        verdicts.append({"<": value < target, "<=": value <= target, ">": value > target}[relation])
        print(f"  {name:<46}{value:8.2f} {relation:>2} {target:<6}{'met' if verdicts[-1] else 'MISSED'}")
    raise SystemExit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
