"""Links that look like a large team's. A link's number and a seed decide all of it."""

import base64
import random

from scale import TARGET_BYTES
from traffic import zipf

SECOND_DOMAIN = "go.example.org"
COMMON_TAG, RARE_TAG, OLD_TAG = "sale", "press-kit", "legacy"
RARE_TAG_LINKS = 20
# A target has one of each list, so two words of one list are common and never meet.
SOURCES = ["newsletter", "social", "partner", "print"]
CAMPAIGNS = ["summer", "winter"]
SECTIONS = ["articles", "products", "events", "docs", "videos", "jobs"]
ACCENTED_WORDS = ["Café", "Zürich", "Straße", "Łódź", "São Paulo", "crème brûlée", "Đà Nẵng", "Tromsø"]


def make_vocabulary():
    """Words, hosts and tags to draw from, in which each is repeated by its Zipf popularity."""
    chance = random.Random(1)
    syllables = [
        start + vowel + end
        for start in "b c d f g h j k l m n p r s t v w z br ch st tr pl".split()
        for vowel in "aeiou"
        for end in ("", "", "n", "l", "s")
    ]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 3))) for _ in range(20_000)]
    hosts = [f"{chance.choice(['www', 'shop', 'blog'])}.{word}.example" for word in words[-1000:]]
    return zipf(words, 200_000), zipf(hosts, 20_000), zipf(words[5000:5500], 20_000)


WORDS, HOSTS, TAGS = make_vocabulary()


def external_id(number):
    return f"order-{number}"


def make_target(chance):
    """Eight words, 16 random characters, three UTM parameters, and random hex digits for the rest."""
    slug = "-".join(chance.choices(WORDS, k=8))[:64]
    page_id = base64.urlsafe_b64encode(chance.randbytes(12)).decode()
    return (
        f"https://{chance.choice(HOSTS)}/{chance.choice(SECTIONS)}/{slug}/{page_id}"
        f"?utm_source={chance.choice(SOURCES)}&utm_medium=link&utm_campaign={chance.choice(CAMPAIGNS)}"
        f"&ref={chance.randbytes(40).hex()}"
    )[:TARGET_BYTES]


def plain_link(chance, *_):
    return {"long_url": make_target(chance)}


def varied_link(chance, number, count):
    link = {"long_url": make_target(chance), "tags": chance.choices(TAGS, k=number % 3)}
    if chance.random() < 0.5:
        link["tags"].append(COMMON_TAG)
    if number < count // 10:
        link["tags"].append(OLD_TAG)
    if number % (count // RARE_TAG_LINKS) == 1:
        link["tags"].append(RARE_TAG)
    if chance.random() < 0.5:
        link["title"] = " ".join(chance.choices(WORDS, k=4)).capitalize()
        if chance.random() < 0.2:
            link["title"] += " " + chance.choice(ACCENTED_WORDS)
    if chance.random() < 0.1:
        link["notes"] = " ".join(chance.choices(WORDS, k=12))
    if chance.random() < 0.05:
        link["domain"] = SECOND_DOMAIN
    if chance.random() < 0.05:
        link["custom_alias"] = f"{chance.choice(WORDS)}-{number}"
    if number % 10 == 0:
        link["external_id"] = external_id(number)
    return link


def thousand_links(make_link, first, count):
    """Those from the number `first` on, of `count` in all."""
    chance = random.Random(first)
    return [make_link(chance, number, count) for number in range(first, min(first + 1000, count))]
