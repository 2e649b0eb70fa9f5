"""How quickly stats are answered, and what a click takes on disk."""

import shutil
import subprocess
import time
from statistics import median
from urllib.parse import urlencode

from servers import BUILD, Linnet


def milliseconds(linnet, path):
    times = []
    for _ in range(7):
        started = time.perf_counter()
        response, _ = linnet.call("GET", path, key=linnet.key)
        times.append((time.perf_counter() - started) * 1000)
        assert response.status == 200, path
    return median(times)


def filtered_calls(overview):
    """Each filter takes its breakdown's most frequent value, which leaves the most clicks to be added up."""

    def query(**breakdowns):
        return urlencode({name: overview[breakdown][0]["value"] for name, breakdown in breakdowns.items()})

    usual = query(country="countries", device="devices")
    outside_cells = query(referrer="referrers", browser="browsers")
    broadest = query(device="devices", utm_medium="utm_mediums")
    return {
        "The workspace, by country and device": f"/api/v1/stats?{usual}",
        "The workspace, by referrer and browser": f"/api/v1/stats?{outside_cells}",
        "The workspace, by device and UTM medium": f"/api/v1/stats?{broadest}",
        "Top links, by country and device": f"/api/v1/stats/top?{usual}",
    }


def tag_some_links(linnet):
    """So that the workspace's stats must find the clicks of its tags, among all its links."""
    for number, link in enumerate(linnet.api("GET", "/api/v1/stats/top?limit=1000")["items"]):
        linnet.api("PATCH", f"/api/v1/urls/{link['short_code']}", {"tags": [f"tag-{number % 50}"]})


def measure_history(data, clicks, links):
    subprocess.run([BUILD / "click_history", data / "clicks.db", str(clicks), str(links)], check=True)
    size = sum(file.stat().st_size for file in data.glob("clicks.db*"))
    with Linnet(data) as linnet:
        linnet.finish_starting()
        tag_some_links(linnet)
        overview = linnet.api("GET", "/api/v1/stats")
        assert overview["clicks"] + overview["bot_clicks"] == clicks
        top = linnet.api("GET", "/api/v1/stats/top?limit=100")["items"]
        busiest, middling = (f"/api/v1/urls/{link['short_code']}" for link in (top[0], top[-1]))
        calls = {
            "The busiest link": f"{busiest}/stats",
            "The busiest link at +05:45": f"{busiest}/stats?tz=Asia/Kathmandu&interval=hour",
            "The last of the top 100": f"{middling}/stats",
            "A page of raw clicks": f"{busiest}/clicks",
            "A page of the workspace's raw clicks": "/api/v1/clicks",
            "The workspace": "/api/v1/stats",
            "The workspace at +05:45": "/api/v1/stats?tz=Asia/Kathmandu&interval=hour",
            "Top links at +05:45": "/api/v1/stats/top?tz=Asia/Kathmandu",
        }
        times = {name: milliseconds(linnet, path) for name, path in calls.items()}
        filtered = {name: milliseconds(linnet, path) for name, path in filtered_calls(overview).items()}
    for name, value in (times | filtered).items():
        print(f"  {name:<48}{value:6.1f} ms")
    print(f"  {'A click on disk':<48}{size / clicks:6.1f} bytes", flush=True)
    return max(times.values()), max(filtered.values()), size / clicks


def measure_stats(scratch, options):
    results = []
    for links in (options.links, 1):
        print(f"Stats, with {options.clicks:,} clicks on {links:,} of the links", flush=True)
        data = shutil.copytree(
            scratch / "data", scratch / "history", ignore=shutil.ignore_patterns("clicks.db*", "outbox.db*")
        )
        results.append(measure_history(data, options.clicks, links))
        shutil.rmtree(data)
    slowest, slowest_filtered, largest = map(max, zip(*results))
    return [
        ("The slowest stats call, ms", slowest, "<", 100),
        ("The slowest with two filters, ms", slowest_filtered, "<", 300),
        ("A click on disk, bytes", largest, "<", 40),
    ]


def measure_delay(data, code):
    """From a redirect until its click is in the stats, while a hundred others come each second."""
    delays = []
    with Linnet(data) as linnet:
        for number in range(20):
            linnet.call("GET", f"/{code}?utm_source={number}")
            started = time.perf_counter()
            while (
                f'"value":"{number}"'.encode()
                not in linnet.call("GET", f"/api/v1/urls/{code}/stats", key=linnet.key)[1]
            ):
                linnet.call("GET", "/" + code)
                time.sleep(0.01)
            delays.append(time.perf_counter() - started)
    return [("The longest wait for a click to show, s", max(delays), "<", 2)]
