"""`linnet stats` with filters, and `linnet share`."""

import csv
import json

import pytest

from clicking import answer

pytestmark = pytest.mark.embedded


@pytest.fixture
def output(shared, campaign):
    def run(*arguments):
        done = shared.run(campaign, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def rows_in(text):
    return list(csv.reader(text.removeprefix("\ufeff").splitlines()))


def test_stats_takes_every_filter(output):
    flags = {
        "country": "DE",
        "region": "Berlin, DE",
        "city": "Berlin",
        "device": "mobile",
        "browser": "Mobile Safari",
        "system": "iOS",
        "referrer": "search.example",
        "utm-source": "google",
        "utm-medium": "cpc",
        "utm-campaign": "spring",
        "utm-term": "shoes",
    }
    words = [word for name, value in flags.items() for word in ("--" + name, value)]
    assert json.loads(output("stats", "--json", *words))["clicks"] == 1
    for flag in ["--source", "--variant", "--utm-content"]:
        assert json.loads(output("stats", "--json", flag, "a&b"))["clicks"] == 0, flag


def test_a_filter_can_be_repeated_before_the_code(output):
    assert (
        json.loads(output("stats", "--json", "--country", "US", "--country", "JP", "advert"))["clicks"] == 2
    )


def test_stats_prints_the_new_breakdowns(output):
    text = output("stats")
    for value in ["Munich, Bavaria, DE", "newsletter", "owned", "crawler"]:
        assert value in text


def test_a_filter_narrows_the_top_links_too(output):
    text = output("stats", "--country", "FR")
    assert "sho.rt/letter" in text
    assert "sho.rt/advert" not in text


def test_stats_compares(output):
    assert json.loads(output("stats", "--compare", "--json"))["previous"]["clicks"] == 0
    assert output("stats", "--compare") != output("stats")


def test_stats_prints_a_csv(output):
    def rows(name):
        return rows_in(output("stats", "--country", "FR", "--csv", name))

    assert rows("utm_sources") == [["utm_source", "clicks"], ["newsletter", "1"]]
    assert rows("series")[0] == ["start", "clicks"]
    assert rows("links")[1:] == [["https://sho.rt/letter", "Newsletter", "1"]]
    assert [row[-1] for row in rows("clicks")] == ["short_url", "https://sho.rt/letter"]


def test_a_refused_filter_is_explained(shared, campaign):
    done = shared.run(campaign, "stats", "--device", "fridge")
    assert done.returncode == 1
    assert "fridge" in done.stderr


@pytest.mark.parametrize(
    "arguments, words",
    [
        (["stats", "--tag", "", "--csv", "clicks"], "empty"),
        (["share", "create", "--tag", ""], "empty"),
        (["stats", "--country", "uk"], "GB"),
        (["stats", "--referrer", "https://t.co/"], "not a host"),
        (["stats", "--csv", "city"], "links, clicks"),
        (["stats", "--csv", "links", "--compare"], "compared"),
        (["stats", "--from", "2027-01-04", "--to", "2026-12-29"], "2026-12-29"),
    ],
)
def test_a_slip_is_refused_with_its_cause(shared, campaign, arguments, words):
    done = shared.run(campaign, *arguments)
    assert done.stdout == ""
    assert words in done.stderr


def test_a_misspelt_tag_is_not_passed_off_as_a_quiet_week(output):
    assert "Nothing matched" in output("stats", "--tag", "sprng")


def test_a_report_is_made_listed_and_revoked(output, campaign):
    url = output("share", "create", "--tag", "spring", "--name", "Spring sale", "--expires", "7d").strip()
    path = f"shared/{url.removeprefix('https://sho.rt/app/shared/')}/stats"
    assert answer(campaign.using(""), path)["clicks"] == 9
    assert "Spring sale" in output("share", "list")
    output("share", "revoke", str(campaign.every_item("shares")[0]["id"]))
    assert campaign.using("").api("GET", path).status == 404


def test_a_reports_password_is_read_from_standard_input(shared, team):
    arguments = ["share", "create", "--code", team.create()["short_code"], "--password", "-"]
    done = shared.linnet.run(
        *arguments, stdin="open sesame\n", LINNET_SERVER=team.url, LINNET_API_KEY=team.key
    )
    path = f"shared/{done.stdout.strip().rpartition('/')[2]}/stats"
    reply = team.using("").api("GET", path, headers={"X-Share-Password": "open sesame"})
    assert reply.json["report"]["kind"] == "link"
