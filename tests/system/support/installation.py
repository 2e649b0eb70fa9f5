"""A running installation that many tests share.

Each test has workspaces and domains of its own. The default domain is common to all, so the tests of one file
must not choose the same alias there. A ban makes its target's host suspect for all, so a link that is to be
banned needs a host of its own.
"""

import itertools
from functools import cached_property

from city_database import city_database
from harness import TARGET

HOST = "sho.rt"
SETTINGS = {
    "LINNET_AUTH_ANONYMOUS": "true",
    "LINNET_HTTP_BASE_URL": "https://" + HOST,
    "LINNET_LIMITS_ENABLED": "false",
    "LINNET_WEBHOOKS_ALLOW_PRIVATE": "true",
}
# A workspace of up to so many links is read whole for each question, and has no index.
MOST_UNINDEXED = 2000


class Installation:
    def __init__(self, linnet):
        self.linnet, self.numbers = linnet, itertools.count()
        cities = linnet.home / "cities.mmdb"
        cities.write_bytes(city_database())
        linnet.environment |= SETTINGS | {"LINNET_CLICKS_CITY_DATABASE": str(cities)}
        self.admin = linnet.node()

    @cached_property
    def second_node(self):
        """Only for PostgreSQL."""
        return self.linnet.node()

    def new_team(self):
        """As its owner, whose `workspace` is its name."""
        name = f"team-{next(self.numbers)}"
        owner = self.admin.new_team(name)
        owner.workspace = name
        return owner

    def new_domain(self, team):
        host = f"go.brand-{next(self.numbers)}.example"
        return self.admin.made("domains?workspace=" + team.workspace, host=host)["host"]

    def run(self, caller, *arguments):
        return self.linnet.run(*arguments, LINNET_SERVER=caller.url, LINNET_API_KEY=caller.key)


def create_many(caller, count, **fields):
    """Gives their codes, oldest first."""
    codes = []
    for first in range(0, count, 1000):
        items = [{"long_url": f"{TARGET}/{n}"} | fields for n in range(first, min(count, first + 1000))]
        codes += [
            link["short_code"] for link in caller.api("POST", "urls/bulk", {"items": items}).json["items"]
        ]
    return codes


def outgrow_reading_whole(caller):
    """Adds so many links that the workspace needs an index."""
    return create_many(caller, MOST_UNINDEXED + 100, long_url="https://filler.example/")
