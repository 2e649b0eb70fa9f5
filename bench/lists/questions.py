"""The CPU for a page of each filter and search, in each order."""

import json
from urllib.parse import urlencode

from .made_up_links import CAMPAIGNS, COMMON_TAG, OLD_TAG, RARE_TAG, SECOND_DOMAIN, SOURCES, external_id

ORDERS = ["newest", "oldest", "code", "clicks"]
PAGE_SIZE = 50
LATER_PAGE = 20


def make_filters(site, codes, count):
    code = next(code for code in codes if code.isalnum())
    return {
        "No filter": {},
        "A rare tag": {"tag": RARE_TAG},
        "A common tag": {"tag": COMMON_TAG},
        "A tag of the oldest tenth": {"tag": OLD_TAG},
        **{f"Status {status}": {"status": status} for status in ("active", "disabled", "expired", "deleted")},
        "A status that none has": {"status": "banned"},
        "The second domain": {"domain": SECOND_DOMAIN},
        "An external id": {"external_id": external_id(count // 20 * 10)},
        "Three characters, rare": {"q": "zq7"},
        "Three characters, absent": {"q": "z!7"},
        "An absent word": {"q": "elephant"},
        "A common word": {"q": SOURCES[0]},
        "A word without its accent": {"q": "zurich"},
        "Two common words": {"q": f"{CAMPAIGNS[0]} {SOURCES[0]}"},
        "Two that never meet": {"q": " ".join(CAMPAIGNS)},
        "Absent, of common pieces": {"q": f"utm_source={CAMPAIGNS[0]}"},
        "A common word, mistyped": {"q": "campl"},
        "Absent, like the others": {"q": "rulpal"},
        "Seven hex digits": {"q": "6e0ad19"},
        "Part of a code": {"q": code[1:6]},
        "A pasted short URL": {"q": f"http://127.0.0.1:{site.node.port}/{code}"},
        "A domain as a word": {"q": SECOND_DOMAIN},
        "Word, tag, status, domain": {
            "q": SOURCES[0],
            "tag": OLD_TAG,
            "status": "active",
            "domain": SECOND_DOMAIN,
        },
    }


def list_path(**query):
    return "/api/v1/urls?" + urlencode({"limit": PAGE_SIZE} | query)


def find_pages(site, query):
    """The paths of the first page and, if there are more, of page LATER_PAGE or the last."""
    paths = [list_path(**query)]
    while len(paths) < LATER_PAGE and (cursor := json.loads(site.get(paths[-1]))["next_cursor"]):
        paths.append(list_path(**query, cursor=cursor))
    return {"first": paths[0]} | ({"later": paths[-1]} if len(paths) > 1 else {})


def measure_filter(site, name, query, calls):
    """Prints its row of the table, and gives each page's milliseconds."""
    pages, cells = {}, []
    for order in ORDERS:
        paths = find_pages(site, query | {"sort": order})
        costs = {page: site.mean_milliseconds(path, calls) for page, path in paths.items()}
        pages |= {f"{name}, by {order}, {page} page": cost for page, cost in costs.items()}
        cells.append("".join(f"{cost:6.1f}" for cost in costs.values()).ljust(14))
    counting = list_path(**query, count="true")
    with_total = site.mean_milliseconds(counting, calls)
    matches = json.loads(site.get(counting))["total"]
    print(f"  {name:<27}{matches:11,}  {''.join(cells)}{with_total:10.1f}", flush=True)
    return pages


def measure_others(site, options):
    """Calls that the goal for a page does not cover."""
    deep = f"/rest/v3/short-urls?itemsPerPage={PAGE_SIZE}&page={options.links * 9 // 10 // PAGE_SIZE}"
    paths = {
        "Two characters, absent": list_path(q="z!"),
        "The tags": "/api/v1/tags",
        "Shlink's page nine tenths down": deep,
        "The same, by title": deep + "&orderBy=title-ASC",
    }
    for name, path in paths.items():
        print(f"  {name:<34}{site.mean_milliseconds(path, options.rounds):7.1f} ms of CPU", flush=True)


def measure_questions(site, codes, options):
    """Gives the dearest page's milliseconds, with no total."""
    print(f"Milliseconds of CPU for a page of {PAGE_SIZE}: the first, and page {LATER_PAGE} or the last")
    print(f"  {'':<27}{'Matches':>11}  {''.join(f'{order:>12}  ' for order in ORDERS)}With total")
    pages = {}
    for name, query in make_filters(site, codes, options.links).items():
        pages |= measure_filter(site, name, query, options.rounds)
    for name in sorted(pages, key=pages.get, reverse=True)[:3]:
        print(f"  Among the dearest: {pages[name]:.1f} ms for: {name}")
    measure_others(site, options)
    return max(pages.values())
