"""A large import beside the bulk API."""

import csv
import json
import random
import shutil
import string
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from servers import Linnet


def made_up_links(count):
    chance = random.Random(2)
    for number in range(count):
        path = chance.randbytes(chance.randint(10, 30)).hex()
        yield {
            "custom_alias": "".join(chance.choices(string.ascii_letters + string.digits, k=9)),
            "long_url": f"https://www.example.com/articles/{path}?utm_source=newsletter&utm_medium=mail",
            "title": f"The article with the number {number}",
            "tags": [f"tag-{number % 100}"],
        }


def time_bulk_calls(data, count):
    links = made_up_links(count)
    bodies = [
        {"items": [next(links) for _ in range(min(1000, count - first))]} for first in range(0, count, 1000)
    ]
    with Linnet(data) as linnet, ThreadPoolExecutor(2) as pool:
        started = time.perf_counter()
        for answer in pool.map(
            lambda body: linnet.call("POST", "/api/v1/urls/bulk", body, linnet.key)[1], bodies
        ):
            assert b'"error"' not in answer
        seconds = time.perf_counter() - started
    shutil.rmtree(data)
    return seconds


def time_import(linnet, file):
    """Also gives the slowest of the redirects that were asked for meanwhile, and the memory as it went."""
    code = linnet.api("POST", "/api/v1/urls", {"long_url": "https://example.com/"})["short_code"]
    command = [Linnet.binary, "import", file, "--json", "--server", f"http://127.0.0.1:{linnet.port}"]
    started, waits, sizes = time.perf_counter(), [], []
    with subprocess.Popen(
        [*command, "--key", linnet.key], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            asked = time.perf_counter()
            assert linnet.call("GET", "/" + code)[0].status == 302
            waits.append(time.perf_counter() - asked)
            sizes.append(linnet.megabytes("Rss"))
            time.sleep(0.1)
        assert json.load(run.stdout)["failed"] == 0
    return time.perf_counter() - started, max(waits), sizes


def measure_transfer(scratch, options):
    count, file = options.links, scratch / "links.csv"
    print(f"Importing {count:,} rows", flush=True)
    with file.open("w") as text:
        rows = csv.writer(text)
        rows.writerow(["Alias", "Long URL", "Title", "Tags", "Clicks", "Created"])
        for number, link in enumerate(made_up_links(count)):
            rows.writerow([*list(link.values())[:3], *link["tags"], number % 977, "2024-03-05 14:22:10"])
    bulk_seconds = time_bulk_calls(scratch / "bulk", count)
    with Linnet(scratch / "imported") as linnet:
        linnet.finish_starting()
        seconds, wait, sizes = time_import(linnet, file)
        early = max(sizes[: len(sizes) // 5 + 1])
        print(f"  {count / seconds:,.0f} rows a second, and {count / bulk_seconds:,.0f} through the bulk API")
        print(
            f"  At most {early:.0f} MB in the first fifth, and {max(sizes):.0f} MB in all, "
            f"for {file.stat().st_size / 1e6:.0f} MB"
        )
    return [
        ("An import's rate, of the bulk API's", bulk_seconds / seconds, ">", 0.5),
        ("Its memory in all, of its first fifth's", max(sizes) / early, "<", 1.25),
        ("The slowest redirect meanwhile, ms", wait * 1000, "<", 100),
    ]
