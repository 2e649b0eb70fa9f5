"""Fills the first workspace with many links, and another with ten."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

from tenant_store import ask
from traffic import AGENTS, zipf

from .made_up_links import SECOND_DOMAIN, plain_link, thousand_links, varied_link

SAMPLE_SIZE = 5000
VISITS = 30_000
LINKS_OF_EACH_STATUS = 100


def add_links(site, make_link, count):
    """Gives the codes of an even sample of those on the default domain, oldest first."""

    def add_thousand(first):
        items = thousand_links(make_link, first, count)
        answer = site.node.call("POST", "/api/v1/urls/bulk", {"items": items}, site.node.key)[1].decode()
        codes = re.findall(r'"short_code":"([^"]+)"', answer)
        assert len(codes) == len(items), answer[:1000]
        return [code for code, item in zip(codes, items) if "domain" not in item][:: count // SAMPLE_SIZE + 1]

    with ThreadPoolExecutor(3) as callers:
        return [code for codes in callers.map(add_thousand, range(0, count, 1000)) for code in codes]


def visit(site, codes):
    for code in zipf(codes, VISITS):
        response, _ = site.node.call(
            "GET", "/" + code, key=None, headers={"User-Agent": AGENTS[0].format(120)}
        )
        assert response.status == 302
    site.node.settle()


def fill_large(site, count):
    """Gives the codes of some active links."""
    ask(site.node, "POST", "/domains", {"host": SECOND_DOMAIN})
    codes = add_links(site, varied_link, count)
    random.Random(1).shuffle(codes)
    for _ in range(LINKS_OF_EACH_STATUS):
        ask(site.node, "PATCH", "/urls/" + codes.pop(), {"status": "disabled"})
        ask(site.node, "PATCH", "/urls/" + codes.pop(), {"expires_at": "2020-01-01T00:00:00Z"})
        assert site.node.call("DELETE", "/api/v1/urls/" + codes.pop(), key=site.node.key)[0].status == 204
    visit(site, codes)
    site.settle()
    return codes


def fill_small(site):
    """Gives an editor's key of that workspace."""
    ask(site.node, "POST", "/workspaces", {"name": "small"})
    key = ask(site.node, "POST", "/keys?workspace=small", {"name": "Another tenant"})["key"]
    ask(site.node, "POST", "/urls/bulk", {"items": thousand_links(plain_link, 0, 10)}, key)
    site.settle()
    return key
