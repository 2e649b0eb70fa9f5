"""Bots by kind, and mail scanners that send a browser's user agent.

The user agents are model-written, after the forms that these programs send.
"""

from functools import cache

import pytest

from clicking import FIREFOX, GOOGLEBOT, answer, click, counts
from harness import eventually

KINDS = {
    GOOGLEBOT: "crawler",
    "NobodyHasHeardOfThisBot/0.1": "crawler",
    "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)": "preview",
    "WhatsApp/2.25.10.72 i": "preview",
    "Mozilla/5.0+(compatible; UptimeRobot/2.0; http://www.uptimerobot.com/)": "monitor",
    "Pingdom.com_bot_version_1.4_(http://www.pingdom.com/)": "monitor",
    "kube-probe/1.33": "monitor",
    "Barracuda Sentinel (EE)": "scanner",
    "rspamd-3.11.1": "scanner",
    FIREFOX: None,
}
# These only go into X-Forwarded-For: nothing is sent to them.
MICROSOFT, PROOFPOINT, A_UNIVERSITY = "40.94.30", "148.163.130", "133.11.0"
ENGLISH = {"Accept-Language": "en"}
A_REFERRER = {"Referer": "https://mail.example/"}
PERSON, SCANNER = None, "scanner"

# Each is a network, more headers, the links that one visitor opens at once, and what each click counts as.
VISITS = {
    "no language": (MICROSOFT, {}, "a", [SCANNER]),
    "no language, at another company": (PROOFPOINT, {}, "a", [SCANNER]),
    "no language, elsewhere": (A_UNIVERSITY, {}, "a", [PERSON]),
    "a language": (MICROSOFT, ENGLISH, "a", [PERSON]),
    "a referrer": (MICROSOFT, A_REFERRER, "a", [PERSON]),
    "not a browser": (MICROSOFT, {"User-Agent": "curl/8.14.1"}, "a", [PERSON]),
    "many links": (MICROSOFT, ENGLISH, "abcd", [PERSON, PERSON, SCANNER, SCANNER]),
    "many links, with a referrer": (MICROSOFT, ENGLISH | A_REFERRER, "abcd", [PERSON] * 4),
    "many links, elsewhere": (A_UNIVERSITY, ENGLISH, "abcd", [PERSON] * 4),
    "two links again and again": (MICROSOFT, ENGLISH, "abab", [PERSON] * 4),
}


@cache
def clicks_by_source(installation):
    """Makes all of VISITS. A click's source is its case's number and its own."""
    team = installation.new_team()
    codes = {name: team.create()["short_code"] for name in "abcd"}
    visits = []
    for case, (network, more, links, _) in enumerate(VISITS.values()):
        headers = {"User-Agent": FIREFOX, "X-Forwarded-For": f"{network}.{case + 1}"} | more
        fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        visits += [(f"{codes[name]}?utm_source={case}-{n}", fields) for n, name in enumerate(links)]
    # On one connection, since visits that several threads take at the same moment have no order.
    team.visit_many(visits)
    eventually(lambda: len(team.every_item("clicks")) == len(visits))
    return {one["source"]: one for one in team.every_item("clicks")}


@pytest.mark.clickhouse
def test_bots_are_counted_by_kind(shared, team):
    code, agents = team.create()["short_code"], list(KINDS)
    click(shared.admin, [(f"{code}?utm_source={n}", {"User-Agent": agent}) for n, agent in enumerate(agents)])
    assert {agents[int(one["source"])]: one["bot_kind"] for one in team.every_item("clicks")} == KINDS
    assert counts(answer(team)["bots"]) == {"monitor": 3, "crawler": 2, "preview": 2, "scanner": 2}


@pytest.mark.embedded
@pytest.mark.parametrize("name", VISITS)
def test_a_browser_is_a_scanner_only_by_its_network_and_other_signs_together(shared, name):
    case, kinds = list(VISITS).index(name), VISITS[name][-1]
    assert [clicks_by_source(shared)[f"{case}-{n}"]["bot_kind"] for n in range(len(kinds))] == kinds


@pytest.mark.embedded
def test_a_scanner_counts_as_a_bot_everywhere(shared, team):
    code = team.create()["short_code"]
    click(shared.admin, [(code, {"User-Agent": FIREFOX, "X-Forwarded-For": MICROSOFT + ".200"})])
    assert team.link(code)["clicks"] == 0
    assert team.link(code)["bot_clicks"] == 1
    assert answer(team)["unique_visitors"] == 0
    assert team.every_item("clicks")[0]["device"] == "bot"
