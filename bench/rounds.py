"""Rounds of load from wrk, and what each costs."""

import subprocess
from collections import namedtuple
from statistics import median

from servers import BENCH, LOAD_CORE, pinned

Round = namedtuple("Round", "cpu user kernel rate p99")


def run_wrk(server, seconds, *arguments):
    command = pinned(
        LOAD_CORE,
        "wrk",
        "-t1",
        "-c64",
        f"-d{seconds}s",
        "-s",
        BENCH / "load.lua",
        f"http://127.0.0.1:{server.port}",
        "--",
        *arguments,
    )
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def wrk_figures(server, seconds, *arguments):
    """Requests, microseconds in all, the p99 and errors."""
    return map(int, run_wrk(server, seconds, *arguments).split()[-4:])


def measure(server, seconds, *arguments):
    return measure_load(server, lambda: wrk_figures(server, seconds, *arguments))


def measure_load(server, load):
    before = server.cpu_seconds()
    requests, microseconds, p99, errors = load()
    if errors:
        raise SystemExit(f"{server.name} failed {errors} requests.")
    server.settle()
    user, kernel = ((end - start) * 1e6 / requests for start, end in zip(before, server.cpu_seconds()))
    return Round(user + kernel, user, kernel, requests * 1e6 / microseconds, p99 / 1000)


def show(label, result):
    print(
        f"  {label:<18}{result.cpu:6.2f} µs CPU ({result.user:.2f} user, {result.kernel:.2f} kernel)"
        f"{result.rate:11,.0f} a second" + (f"   p99 {result.p99:.2f} ms" if result.p99 else ""),
        flush=True,
    )


def middle(rounds):
    return Round(*map(median, zip(*rounds)))


def compare(servers, options, traffic, codes):
    def load(server, number):
        return wrk_figures(server, options.seconds, traffic, codes, number)

    return compare_loads(servers, options, traffic, load)


def compare_loads(servers, options, name, load):
    """Gives the first server's CPU as a share of the second's, and shows it for any others."""
    print(f"Redirects, {name}")
    rounds = alternate(
        servers, options, lambda server, number: measure_load(server, lambda: load(server, number))
    )
    for server, theirs in zip(servers[2:], rounds[2:]):
        print(f"  {servers[0].name} takes {cpu_ratio(rounds[0], theirs):.2f} of {server.name}'s CPU")
    return cpu_ratio(*rounds[:2])


def alternate(servers, options, measure_round):
    """Each server's rounds."""
    rounds = {server: [] for server in servers}
    for number in range(options.rounds):
        for server in servers[:: -1 if number % 2 else 1]:
            rounds[server].append(measure_round(server, number))
            show(f"{server.name}, round {number + 1}", rounds[server][-1])
    for server in servers:
        show(f"{server.name}, median", middle(rounds[server]))
    return list(rounds.values())


def cpu_ratio(ours, theirs):
    return median(one.cpu / other.cpu for one, other in zip(ours, theirs))
