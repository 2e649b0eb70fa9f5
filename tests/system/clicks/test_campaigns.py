"""Clicks by the UTM values that the destination was sent, and by tag."""

from functools import cache

import pytest

from clicking import answer, click, counts, visitor
from harness import TARGET, eventually

NAMES = ["source", "medium", "campaign", "term", "content"]
SPANISH = {"Accept-Language": "es"}
RULES = [{"if": {"languages": ["es"]}, "long_url": TARGET + "?utm_source=rule"}]

# Each is the end of the link's target, its other fields, the short URL's query, and what is counted.
CASES = {
    "the target's own": ("?" + "&".join(f"utm_{n}={n}" for n in NAMES), {}, "", {n: n for n in NAMES}),
    "none": ("?a=1", {}, "", {}),
    "a query that is not forwarded": ("?utm_source=own", {}, "?utm_source=x&utm_term=y", {"source": "own"}),
    "a forwarded query": (
        "?utm_source=own&utm_medium=kept",
        {"forward_query": True},
        "?utm_source=sent&utm_term=added",
        {"source": "sent", "medium": "kept", "term": "added"},
    ),
    "a rule's target": ("?utm_medium=unused", {"rules": RULES}, "", {"source": "rule"}),
    "after a long query": (f"?pad={'x' * 8000}&utm_source=late", {}, "", {"source": "late"}),
    "before a fragment": ("?utm_source=a#top&utm_medium=b", {}, "", {"source": "a"}),
    "inside a fragment": ("#/page?utm_source=a", {}, "", {}),
    "inside another name or value": ("?x_utm_source=a&next=/b?utm_medium=c", {}, "", {}),
    "encoded": ("?utm_campaign=caf%C3%A9+%26%20co", {}, "", {"campaign": "café & co"}),
    "not UTF-8": ("?utm_campaign=caf%E9", {}, "", {"campaign": "caf\ufffd"}),
    "empty": ("?utm_source=&utm_medium=a", {}, "", {"medium": "a"}),
    "repeated": ("?utm_source=first&utm_source=second", {}, "", {"source": "first"}),
    "too long": ("?utm_content=" + "é" * 150, {}, "", {"content": "é" * 100}),
}


@cache
def codes_in(installation):
    """Of a link for each case, which was clicked once."""
    admin = installation.admin
    codes = {
        name: admin.create(TARGET + end, **fields)["short_code"] for name, (end, fields, *_) in CASES.items()
    }
    click(admin, [(codes[name] + query, SPANISH) for name, (_, _, query, _) in CASES.items()])
    return codes


@pytest.mark.embedded
@pytest.mark.parametrize("case", CASES)
def test_a_click_has_the_values_that_its_destination_was_sent(shared, case):
    code, sent = codes_in(shared)[case], CASES[case][-1]
    [raw] = answer(shared.admin, f"urls/{code}/clicks")["items"]
    stats = answer(shared.admin, f"urls/{code}/stats")
    for name in NAMES:
        assert raw[f"utm_{name}"] == sent.get(name)
        assert counts(stats[f"utm_{name}s"]) == ({sent[name]: 1} if name in sent else {})


@pytest.mark.embedded
def test_sources_still_count_the_short_urls_own(shared):
    code = codes_in(shared)["a query that is not forwarded"]
    assert counts(answer(shared.admin, f"urls/{code}/stats")["sources"]) == {"x": 1}


@pytest.mark.embedded
def test_each_variant_of_a_split_counts_its_own_values(shared, team):
    split = [{"long_url": f"{TARGET}?utm_content={name}", "weight": 1} for name in "ab"]
    code = team.create(TARGET + "?utm_content=unused", split=split)["short_code"]
    click(shared.admin, [(code, visitor(number=n)) for n in range(20)])
    stats = answer(team)
    assert counts(stats["utm_contents"]) == {url[-1]: n for url, n in counts(stats["variants"]).items()}


@pytest.mark.embedded
def test_a_visit_through_the_password_form_has_its_values(team):
    code = team.create(TARGET + "?utm_source=locked", password="a password")["short_code"]
    assert team.submit(code, password="a password").status == 303
    eventually(lambda: team.clicks(code) == 1)
    assert counts(answer(team)["utm_sources"]) == {"locked": 1}


@pytest.mark.clickhouse
def test_an_edit_changes_the_tags_of_earlier_clicks_but_not_their_campaign(shared, team):
    code = team.create(TARGET + "?utm_campaign=spring", tags=["old"])["short_code"]
    click(shared.admin, [(code, {})])
    team.edit(code, long_url=TARGET + "?utm_campaign=summer", tags=["new"])
    click(shared.admin, [(code, {})])
    stats = answer(team)
    assert counts(stats["utm_campaigns"]) == {"spring": 1, "summer": 1}
    assert counts(stats["tags"]) == {"new": 2}


@pytest.mark.clickhouse
def test_a_persons_click_counts_for_each_tag_of_its_link(campaign):
    assert answer(campaign)["tags"] == [{"value": "spring", "clicks": 9}, {"value": "owned", "clicks": 5}]
    assert counts(answer(campaign, "urls/advert/stats")["tags"]) == {"spring": 4}


@pytest.mark.embedded
def test_two_spellings_of_a_tag_are_one_row(shared, team):
    click(shared.admin, [(team.create(tags=[tag])["short_code"], {}) for tag in ["Sale", "sale"]])
    assert [row["clicks"] for row in answer(team)["tags"]] == [2]


@pytest.mark.embedded
def test_a_webhooks_clicks_have_the_campaign_and_the_city(shared, team, receiver):
    team.made("webhooks", url=receiver.url, events=["clicks"])
    code = team.create(TARGET + "?utm_campaign=spring")["short_code"]

    def is_delivered():
        team.visit(code, visitor())
        return receiver.events()

    eventually(is_delivered)
    sent = receiver.events()[0]["data"]["items"][0]
    assert sent["utm_campaign"] == "spring"
    assert sent["city"] == "Berlin, Berlin, DE"
