"""Makes random changes to the links of two workspaces through the API, and the same changes to a model."""

import itertools
import json
import random
from datetime import datetime, timedelta

from harness import eventually
from installation import HOST
from link_model import FUTURE, PAST, Link

OWN_HOST = "go.acme.example"
WORKSPACES = ["default", "other"]
WORDS = ["Café", "cafeteria", "Straße", "Łódź", "Đà", "søndag", "SPRING", "offspring", "東京タワー", "50%_off"]
TAGS = ["sale", "SALE", "Sale 2030", "été", "ÉTÉ", "print"]
PATHS = ["", "docs/guide.pdf", "caf%C3%A9", "shop?item=42&utm_source=flyer", "a_b", "axb"]
SITES = ["example.com", "shop.example.org", "news.example"]


class RandomChanges:
    def __init__(self, admin, seed):
        self.admin, self.chance, self.numbers = admin, random.Random(seed), itertools.count()
        self.links = {name: [] for name in WORKSPACES}
        # The links that had a visit since this was last cleared.
        self.visited = set()
        admin.made("workspaces", name="other")
        admin.made("domains", host=OWN_HOST)

    def call(self, method, link, action="", body=None, workspace="default"):
        reply = self.admin.api(method, f"{link.path}{action}{link.query}&workspace={workspace}", body)
        assert reply.status < 300, (method, link, body, reply.body)
        return reply

    def some(self, items, most):
        return self.chance.sample(items, self.chance.randint(0, most))

    def new_name(self):
        return f"{self.chance.choice(['a', 'A', 'b_', 'Z', 'flyer-', 'v1.x'])}{next(self.numbers)}"

    def new_url(self):
        return f"https://{self.chance.choice(SITES)}/{self.chance.choice(PATHS)}"

    def new_tags(self):
        return list({tag.casefold(): tag for tag in self.some(TAGS, 2)}.values())

    def new_fields(self, most):
        """Empty values clear a field."""
        makers = {
            "long_url": self.new_url,
            "title": lambda: " ".join(self.some(WORDS, 3)) or None,
            "notes": lambda: "\n".join(self.some(WORDS, 2)) or None,
            "tags": self.new_tags,
            "external_id": lambda: f"order-{next(self.numbers)}",
            "expired_url": lambda: self.chance.choice([None, self.new_url()]),
            "aliases": lambda: [self.new_name() for _ in range(self.chance.randrange(3))],
            "rules": lambda: [{"if": {"countries": ["NZ"]}, "long_url": self.new_url()}],
            "split": lambda: [{"long_url": self.new_url()} for _ in range(2)],
        }
        return {name: makers[name]() for name in self.some(list(makers), most)}

    def import_old_links(self, count, are_plain=False):
        """Their dates are in no order, and many share a date or a number of clicks.

        Few filters match plain ones, so those make a workspace large at little cost.
        """
        rows = []
        for _ in range(count):
            created = datetime(2024, 1, 1) + timedelta(seconds=self.chance.randrange(count))
            fields = {"long_url": self.new_url(), "title": self.chance.choice(WORDS), "tags": self.new_tags()}
            fields |= self.chance.choice([{}] * 8 + [{"status": "disabled"}, {"expires_at": PAST}])
            domain = self.chance.choice([HOST] * 4 + [OWN_HOST])
            if are_plain:
                fields, domain = {"long_url": "https://plain.example/"}, HOST
            link = Link(self.new_name(), domain, (), fields)
            link.age = (created, next(self.numbers))
            link.clicks = self.chance.choice([0, 0, 1, 2, self.chance.randrange(500)])
            self.links["default"].append(link)
            more = {
                "short_url": link.short_url,
                "clicks": link.clicks,
                "created_at": created.isoformat() + "Z",
            }
            rows.append(json.dumps(fields | more))
        report = self.admin.import_file("\n".join(rows)).json
        assert report["created"] == count, report

    def create(self, _=None):
        workspace = self.chance.choice(["default"] * 3 + ["other"])
        domain = self.chance.choice([HOST, HOST, OWN_HOST]) if workspace == "default" else HOST
        fields = {"long_url": self.new_url()} | self.new_fields(5)
        fields |= self.chance.choice([{}, {}, {}, {"max_clicks": 1}, {"starts_at": FUTURE}])
        alias = self.chance.choice([None, self.new_name()])
        made = self.admin.made("urls?workspace=" + workspace, domain=domain, custom_alias=alias, **fields)
        link = Link(made["short_code"], domain, (datetime.max, next(self.numbers)), fields)
        self.links[workspace].append(link)
        if "max_clicks" in fields and workspace == "default" and self.chance.random() < 0.7:
            self.visit(link)

    def edit(self, link):
        fields = self.new_fields(3)
        fields |= self.chance.choice([{}, {}, {"status": "disabled"}, {"status": "active"}])
        if "starts_at" not in link.fields:
            fields |= self.chance.choice([{}, {}, {}, {"expires_at": PAST}, {"expires_at": None}])
        self.call("PATCH", link, body=fields | {"forward_query": True})
        link.fields |= fields

    def delete(self, link):
        self.call("DELETE", link)
        link.is_deleted = True

    def restore(self, _):
        if deleted := [link for link in self.links["default"] if link.is_deleted]:
            link = self.chance.choice(deleted)
            self.call("POST", link, "/restore")
            link.is_deleted = False

    def move(self, link):
        source, sink = self.chance.sample(WORKSPACES, 2)
        if source == "other" and self.links["other"]:
            link = self.chance.choice(self.links["other"])
        if link.domain == HOST and link in self.links[source]:
            self.call("POST", link, "/move", {"workspace": sink}, source)
            self.links[source].remove(link)
            self.links[sink].append(link)
            # Its totals may follow it a moment later.
            self.visited.add(link)

    def visit(self, link):
        if link.status != "active":
            return
        name = self.chance.choice([link.code, *link.fields.get("aliases", [])])
        assert self.admin.visit(name, {"Host": link.domain}).status == 302, link
        link.clicks += 1
        link.is_used_up = "max_clicks" in link.fields
        self.visited.add(link)

    def make(self, count):
        kinds = [self.create] * 4 + [self.edit] * 4 + [self.visit] * 3 + [self.delete, self.move] * 2
        for _ in range(count):
            live = [link for link in self.links["default"] if not link.is_deleted]
            # Half of the changes go to the few newest links, so that one link has many.
            link = self.chance.choice(self.chance.choice([live, live[-10:]]))
            self.chance.choice([*kinds, self.restore])(link)

    def await_clicks(self):
        for workspace, links in self.links.items():
            for link in self.visited.intersection(links):
                if not link.is_deleted:
                    eventually(
                        lambda: self.call("GET", link, workspace=workspace).json["clicks"] == link.clicks
                    )
