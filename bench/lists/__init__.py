"""Lists and searches of one large workspace, on each store: their CPU, their index, and their fairness."""

from .flood import measure_flood
from .indexes import measure_indexes, measure_plain_links
from .questions import measure_questions
from .sites import STORES, running_site
from .small import measure_small_workspace
from .workspace import fill_large, fill_small

MILLION = 1_000_000


def measure_store(scratch, store, options):
    name = STORES[store]
    with running_site(scratch, store) as site:
        small_key = fill_small(site)
        print(f"Creating {options.links:,} varied links", flush=True)
        empty = site.store_bytes()
        sample = fill_large(site, options.links)
        measure_indexes(site, options.links, empty)
        with running_site(scratch, store) as other:
            small = measure_small_workspace((other, fill_small(other)), (site, small_key), options.rounds)
        dearest = measure_questions(site, sample, options)
        return [
            (f"{name}: the dearest page, ms of CPU", dearest, "<", 50 if options.links <= MILLION else 150),
            (f"{name}: a small list, of its CPU alone", small, "<=", 1.25),
            *measure_flood(site, name, small_key, options),
        ]


def measure_lists(scratch, options):
    figures = []
    for store in options.stores:
        print(f"Lists on {STORES[store]}", flush=True)
        figures += measure_store(scratch, store, options)
        with running_site(scratch, store) as site:
            unsearched, searched = measure_plain_links(site, min(options.links, MILLION))
        if store == "sqlite":
            figures.append(("SQLite: bytes for a plain link", unsearched, "<", 400))
            figures.append(("SQLite: the same with the index of text", searched, "<", 750))
    return figures
