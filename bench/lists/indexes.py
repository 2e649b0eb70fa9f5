"""What a workspace's index costs to build, and what a link takes on disk without it and with it."""

from .made_up_links import plain_link
from .workspace import add_links


def show_first_call(site, name, query, count):
    """Its CPU includes the work that goes on after the answer."""
    call = site.spend(lambda: site.get("/api/v1/urls?" + query))
    cpu = call.cpu + site.wait_until_quiet().cpu
    print(
        f"  {name:<34}{call.seconds:7.2f} s,{cpu:7.2f} s of CPU,{cpu * 1e6 / count:6.1f} µs a link",
        flush=True,
    )


def measure_indexes(site, count, empty_bytes):
    """Gives a link's bytes in the store alone, and with the index of text. No list may have come before."""
    assert site.index_bytes() == 0
    stored = (site.store_bytes() - empty_bytes) / count
    show_first_call(site, "Building the index without text", "sort=code", count)
    without_text = site.index_bytes() / count
    show_first_call(site, "The first page by clicks", "sort=clicks", count)
    show_first_call(site, "Building the index with text", "q=elephant", count)
    with_text = site.index_bytes() / count
    print(
        f"  A link takes {stored:.0f} bytes in the store. "
        f"The index adds {without_text:.0f} without text, or {with_text:.0f} with it"
    )
    return stored, stored + with_text


def measure_plain_links(site, count):
    print(f"Creating {count:,} links with only a target, in an empty store", flush=True)
    empty = site.store_bytes()
    cpu = site.spend(lambda: add_links(site, plain_link, count)).cpu + site.wait_until_quiet().cpu
    print(f"  A create in bulk takes {cpu * 1e6 / count:.1f} µs of CPU")
    site.settle()
    return measure_indexes(site, count, empty)
