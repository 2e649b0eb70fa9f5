"""The CPU for a small workspace's lists beside a large one, and in a store that has nothing else."""

from statistics import mean, median

from .made_up_links import CAMPAIGNS
from .questions import ORDERS, list_path

PATHS = [*(list_path(sort=order) for order in ORDERS), list_path(q=CAMPAIGNS[0])]
CALLS = 200


def measure_small_workspace(alone, beside, rounds):
    """Takes a site and a key for each, and gives the ratio of their medians."""
    costs = {alone: [], beside: []}
    for _ in range(rounds):
        for (site, key), its_costs in costs.items():
            its_costs.append(mean(site.mean_milliseconds(path, CALLS, key) for path in PATHS))
    by_itself, shared = median(costs[alone]), median(costs[beside])
    print(f"  Ten links: {by_itself:.2f} ms of CPU alone, and {shared:.2f} beside the large one", flush=True)
    return shared / by_itself
