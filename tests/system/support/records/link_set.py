"""Links in every stored form: live, archived, deleted, erased, and in idempotency answers.

`filler.py` gives each option a link of its own. Here one link in each form has all of them at once, and there
are as many other links as a test asks for.
"""

import json

from harness import TARGET, eventually

from .filler import BASE_URL, FUTURE, PASSWORD, PAST, call, visitor
from .snapshot import follow, losses
from .stores import Stores

SETTINGS = {"LINNET_HTTP_BASE_URL": BASE_URL, "LINNET_LIMITS_ENABLED": "false"}
SPLIT_TARGETS = [TARGET + "/a", TARGET + "/b"]
MAX_CLICKS = 3
EVERY_OPTION = {
    "long_url": TARGET + "/every?option=%C3%BC#top",
    "title": "Ünïcode ✓",
    "tags": ["a", "ü b"],
    "metadata": {"n": [1, 2.5, None, "é"]},
    "redirect_type": 307,
    "starts_at": PAST,
    "expires_at": FUTURE,
    "max_clicks": MAX_CLICKS,
    "password": PASSWORD,
    "forward_query": True,
    "forward_path": True,
    "rules": [
        {"if": {"languages": ["es"], "from": PAST, "until": FUTURE}, "long_url": TARGET + "/es"},
        {"if": {"countries": ["NZ"], "devices": ["mobile"], "systems": ["iOS"]}, "long_url": TARGET + "/nz"},
    ],
    "split": [{"long_url": url, "weight": weight} for weight, url in enumerate(SPLIT_TARGETS, 1)],
}
# The other links take these in turn.
VARIANTS = [
    {},
    {"title": "Titled", "tags": ["many"]},
    {"metadata": {"n": 1}, "redirect_type": 301},
    {"expires_at": FUTURE, "forward_query": True},
    {"rules": EVERY_OPTION["rules"]},
]
# An archive holds 128 links, so these take three.
EXPIRED_LINKS = 300
LINKS_IN_A_BULK_CREATE = 1000
# Every link is listed, and one in so many is also looked up by its code.
VISIT_STRIDE = 23


class LinkSet:
    def __init__(self, linnet):
        self.linnet, self.stores = linnet, Stores(linnet)
        # Each is a path, a body and an idempotency key.
        self.repeatable = []
        self.before = None

    def fill(self, thousands=1):
        """Notes what users see of the links, and leaves no server running."""
        server = self.linnet.serve(**SETTINGS)
        self.key = server.key
        self.add_links_with_every_option(server)
        self.add_many_links(server, thousands)
        self.import_expired_links(server, "expired")
        assert server.stop() == 0, server.log()

        # Links are archived a second after a start. These, and the one named "archived", are due.
        server = self.linnet.serve(**SETTINGS)
        eventually(lambda: len(self.stores.values("archived_links", "link_id")) == EXPIRED_LINKS + 1)
        self.before = self.snapshot(server)
        assert server.stop() == 0, server.log()

    def create_repeatably(self, server, path, body):
        self.repeatable.append((path, body, f"key-{len(self.repeatable)}"))
        return call(server, "POST", path, body, {"Idempotency-Key": self.repeatable[-1][2]})

    def add_links_with_every_option(self, server):
        server.new_team("gone").made("urls", custom_alias="erased", **EVERY_OPTION)
        for alias in ["live", "archived", "deleted"]:
            self.create_repeatably(server, "urls", EVERY_OPTION | {"custom_alias": alias})
            assert server.submit(alias, visitor(1), password=PASSWORD).status == 303
            eventually(lambda: server.clicks(alias) == 1)
        call(server, "PATCH", "urls/archived", {"expires_at": "2021-01-01T00:00:00Z"})
        call(server, "DELETE", "urls/deleted")
        call(server, "DELETE", "workspaces/gone")

    def add_many_links(self, server, thousands):
        for batch in range(thousands):
            items = [
                {"long_url": f"{TARGET}/{batch}/{n}"} | VARIANTS[n % len(VARIANTS)]
                for n in range(LINKS_IN_A_BULK_CREATE)
            ]
            made = self.create_repeatably(server, "urls/bulk", {"items": items})["items"]
            assert all("short_code" in link for link in made), made

    def import_expired_links(self, server, prefix):
        """Only an import takes an expiry that is past, or gives a link clicks from elsewhere."""
        rows = "".join(
            f"{prefix}-{n},{TARGET}/{prefix}/{n},Title {n},old,{PAST},{n}\n" for n in range(EXPIRED_LINKS)
        )
        report = call(server, "POST", "import", f"code,url,title,tags,expires_at,clicks\n{rows}".encode())
        assert report["created"] == EXPIRED_LINKS, report

    def snapshot(self, server):
        """Each answer, by its question."""
        # Versions differ in whether a search finds archived links.
        search = "urls?q=n%C3%AFcode&status=active"
        lists = ["urls", "urls?status=deleted", "urls?status=expired", "urls?tag=a", search]
        seen = {path: server.every_item(path) for path in lists}
        seen["most clicked"] = server.codes("sort=clicks&limit=100")
        seen["tags"] = call(server, "GET", "tags")
        export = server.api("GET", "export?format=jsonl")
        seen["export"] = [json.loads(line) for line in export.body.splitlines()]
        codes = [link["short_code"] for link in seen["urls"][::VISIT_STRIDE]]
        for code in ["live", "archived", "deleted", "erased", *codes]:
            seen["HEAD /" + code] = follow(server, code, {})
        for path, body, key in self.repeatable:
            seen[key + " again"] = call(server, "POST", path, body, {"Idempotency-Key": key})
        return seen

    def check_is_whole(self, server):
        """It spends clicks and makes edits, so it can be called only once."""
        lost = list(losses(self.before, self.snapshot(server)))
        assert not lost, "\n".join([f"{len(lost)} losses, which begin:", *lost[:20]])

        call(server, "PATCH", "urls/archived", {"expires_at": FUTURE})
        call(server, "POST", "urls/deleted/restore")
        for alias in ["live", "archived", "deleted"]:
            check_every_option_works(server, alias)
        call(server, "PATCH", "urls/expired-7", {"expires_at": FUTURE})
        assert server.visit("expired-7").headers["Location"] == TARGET + "/expired/7"
        assert server.link("expired-8")["long_url"] == TARGET + "/expired/8"
        assert server.api("POST", "urls", {"long_url": TARGET, "custom_alias": "erased"}).status == 409


def check_every_option_works(server, alias):
    """For a link that has spent one of its three clicks."""
    assert server.visit(alias, visitor(2)).status == 200
    assert server.submit(alias, visitor(2), password="wrong").status != 303

    spanish = server.submit(alias + "/more?a=1", visitor(2) | {"Accept-Language": "es"}, password=PASSWORD)
    assert spanish.headers["Location"] == TARGET + "/es/more?a=1"
    assert server.submit(alias, visitor(3), password=PASSWORD).headers["Location"] in SPLIT_TARGETS
    assert server.submit(alias, visitor(4), password=PASSWORD).status == 403
