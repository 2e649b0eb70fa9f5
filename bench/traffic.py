"""The links that are made, and the visitors who ask for them."""

import math
import random

AGENTS = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/{}.0.0.0 Safari/537.36",
    "Mozilla/5.0 (Linux; Android 14; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/{}.0.0.0 Mobile Safari/537.36",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "CriOS/{}.0.0.0 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:109.0) Gecko/20100101 Firefox/{}.0",
]


def write_parts(path, parts):
    """As load.lua and steady_load read them."""
    path.write_text("".join(part + "\0" for part in parts), newline="")
    return path


def visitors():
    """Everything after the path, for each of 50,000 visitors."""
    chance = random.Random(1)
    for number in range(50_000):
        address = f"{chance.randint(11, 99)}.{chance.randint(0, 255)}.{number // 250}.{number % 250 + 1}"
        yield "\r\n".join(
            [
                " HTTP/1.1",
                "Host: 127.0.0.1:8080",
                "Connection: keep-alive",
                "Upgrade-Insecure-Requests: 1",
                "User-Agent: " + AGENTS[number % 4].format(90 + number % 200 // 4),
                "Accept: text/html,application/xhtml+xml,application/xml;q=0.9,"
                "image/avif,image/webp,image/apng,*/*;q=0.8",
                "Sec-Fetch-Site: cross-site",
                "Sec-Fetch-Mode: navigate",
                "Sec-Fetch-Dest: document",
                f"Referer: https://site{number % 47}.example.org/",
                "Accept-Encoding: gzip, deflate, br, zstd",
                "Accept-Language: en-US,en;q=0.9",
                "X-Forwarded-For: " + address,
                "\r\n",
            ]
        )


def zipf(codes, count):
    """Draws with exponent 1, as load.lua does. The first code is the most popular."""
    chance, span = random.Random(1), math.log(len(codes) + 1)
    return [codes[int(math.exp(chance.random() * span)) - 1] for _ in range(count)]


def write_codes(path, codes):
    path.write_text("".join(code + "\n" for code in codes))
    return path


def create_links(linnet, count):
    """Returns (code, target) pairs in order of popularity, which is not the order that they were made in."""
    chance, links = random.Random(1), {}
    while len(links) < count:
        targets = [
            f"https://www.example.com/articles/{chance.randbytes(chance.randint(10, 30)).hex()}"
            "?utm_source=newsletter&utm_medium=mail"
            for _ in range(min(1000, count - len(links)))
        ]
        made = linnet.api("POST", "/api/v1/urls/bulk", {"items": [{"long_url": url} for url in targets]})
        # nginx's map ignores letter case, so a code that differs from another only in that goes unused.
        links.update(
            (link["short_code"].lower(), (link["short_code"], link["long_url"])) for link in made["items"]
        )
    return chance.sample(list(links.values()), count)
