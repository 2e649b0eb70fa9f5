"""What a workspace's lists must show, worked out the plain way."""

import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

PAST, FUTURE = "2020-01-01T00:00:00Z", "2100-01-01T00:00:00Z"
# Letters that Unicode does not split into a plain one and an accent.
UNSPLIT = str.maketrans({"đ": "d", "ø": "o", "ł": "l"})


@lru_cache(maxsize=None)
def folded(text):
    letters = unicodedata.normalize("NFD", text.casefold().translate(UNSPLIT))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@dataclass(eq=False)
class Link:
    code: str
    domain: str
    # Of two links, the one with the greater is newer.
    age: tuple
    # Those that the API was given, by its names.
    fields: dict = field(default_factory=dict)
    clicks: int = 0
    is_deleted: bool = False
    is_used_up: bool = False

    @property
    def path(self):
        return "urls/" + self.code

    @property
    def query(self):
        return "?domain=" + self.domain

    @property
    def tags(self):
        return self.fields.get("tags", [])

    @property
    def status(self):
        for status, holds in [
            ("deleted", self.is_deleted),
            ("disabled", self.fields.get("status") == "disabled"),
            ("expired", self.fields.get("expires_at") == PAST),
            ("exhausted", self.is_used_up),
            ("scheduled", self.fields.get("starts_at") == FUTURE),
        ]:
            if holds:
                return status
        return "active"

    def texts(self):
        choices = self.fields.get("rules", []) + self.fields.get("split", [])
        destinations = [one["long_url"] for one in [self.fields, *choices]]
        destinations.append(self.fields.get("expired_url") or "")
        written = [self.fields.get(name) or "" for name in ["title", "notes", "external_id"]]
        names = [self.code, *self.fields.get("aliases", [])]
        return [*names, *written, *self.tags, *destinations, *map(unquote, destinations)]

    def has_word(self, word):
        return word == self.domain or any(folded(word) in folded(text) for text in self.texts())

    def matches(self, q="", tag=None, status=None, domain=None, external_id=None):
        return (
            (self.status == status if status else not self.is_deleted)
            and (tag is None or tag.casefold() in map(str.casefold, self.tags))
            and domain in (None, self.domain)
            and external_id in (None, self.fields.get("external_id"))
            and all(map(self.has_word, q.split()))
        )

    @property
    def short_url(self):
        return f"https://{self.domain}/{self.code}"


def in_order(links, order):
    oldest = sorted(links, key=lambda link: link.age)
    newest = oldest[::-1]
    return {
        "oldest": oldest,
        "newest": newest,
        "code": sorted(oldest, key=lambda link: link.code.lower()),
        "clicks": sorted(newest, key=lambda link: -link.clicks),
    }[order]
