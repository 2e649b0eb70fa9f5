"""The memory that deep pages of Shlink's list take, in a store and in one of four times its links."""

import json
import shutil
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

from scale import add_links
from servers import Linnet

PATH = "/rest/v3/short-urls?page=100000"
CALLERS = 10


def peak_megabytes(data, count):
    """Of a new server that answers all the callers at once, with a viewer's key."""
    with Linnet(data) as linnet, ThreadPoolExecutor(CALLERS) as callers:
        linnet.finish_starting()
        key = linnet.api("POST", "/api/v1/keys", {"name": "pages", "role": "viewer"})["key"]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def count_links(_):
            call = urllib.request.Request(f"http://127.0.0.1:{linnet.port}{PATH}", headers={"X-Api-Key": key})
            with direct.open(call) as answer:
                return json.load(answer)["shortUrls"]["pagination"]["totalItems"]

        before, started = linnet.peak_bytes() / 1e6, time.perf_counter()
        assert set(callers.map(count_links, range(CALLERS))) == {count}
        peak, seconds = linnet.peak_bytes() / 1e6, time.perf_counter() - started
    print(
        f"  {count:>10,} links: at most {peak:,.0f} MB, from {before:.0f} MB, in {seconds:.1f} s", flush=True
    )
    return peak


def measure_pages(scratch, options):
    print(f"{CALLERS} calls at once of GET {PATH}", flush=True)
    data = scratch / "pages"
    few = len(add_links(data, max(options.links // 4, 1000)))
    small = peak_megabytes(data, few)
    large = peak_megabytes(data, few + len(add_links(data, few * 3)))
    shutil.rmtree(data)
    return [("Memory for deep pages, at four times", large / small, "<", 1.5)]
