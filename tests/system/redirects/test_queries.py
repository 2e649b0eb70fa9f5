"""What becomes of the query that a visitor brings."""

import html
import re

import pytest

from harness import TARGET, eventually

pytestmark = pytest.mark.embedded
UTM_KEYS = ["utm_source", "utm_medium", "utm_campaign", "utm_term", "utm_content"]


def test_a_query_that_starts_with_an_ampersand_is_forwarded_and_counted(team):
    team.create(custom_alias="menu", forward_query=True)
    assert team.visit("menu&utm_source=x&a=1").headers["Location"] == TARGET + "?utm_source=x&a=1"
    eventually(lambda: team.clicks("menu") == 1)
    assert team.api("GET", "urls/menu/stats").json["sources"] == [{"value": "x", "clicks": 1}]
    assert team.visit("menu&a=1?b=2").status == 302
    assert team.visit("absent&utm_source=x").status == 404


def test_a_code_that_has_an_ampersand_comes_first(shared, team):
    shared.admin.import_file(f"code,url\nrock,{TARGET}\nrock&roll=1,{TARGET}/whole\n")
    assert team.visit("rock&roll=1").headers["Location"] == TARGET + "/whole"


def test_an_ampersand_in_a_forwarded_path_stays_in_it(team):
    code = team.create(forward_path=True)["short_code"]
    assert team.visit(code + "/a&b=c").headers["Location"] == TARGET + "/a&b=c"


@pytest.mark.parametrize("key", UTM_KEYS)
def test_a_visitors_utm_key_replaces_the_targets(team, key):
    code = team.create(f"{TARGET}?{key}=own&a=1#top", forward_query=True)["short_code"]
    assert team.visit(f"{code}?{key}=theirs").headers["Location"] == f"{TARGET}?a=1&{key}=theirs#top"
    assert team.visit(code).headers["Location"] == f"{TARGET}?{key}=own&a=1#top"


@pytest.mark.parametrize("key", ["id", "utm_id", "my_utm_source"])
def test_any_other_key_is_kept_twice_with_the_targets_first(team, key):
    code = team.create(f"{TARGET}?{key}=own", forward_query=True)["short_code"]
    assert team.visit(f"{code}?{key}=theirs").headers["Location"] == f"{TARGET}?{key}=own&{key}=theirs"


def test_a_link_that_forwards_no_query_keeps_its_utm_keys(team):
    code = team.create(TARGET + "?utm_source=own")["short_code"]
    assert team.visit(code + "?utm_source=theirs").headers["Location"] == TARGET + "?utm_source=own"


def test_the_previews_continue_keeps_the_query(team):
    code = team.create(forward_query=True)["short_code"]
    page = team.visit(code + '+?a=1&b="><i>').body.decode()
    assert "<i>" not in page
    onward = html.unescape(re.search(r'href="([^"]*)"[^>]*>Continue', page)[1])
    assert onward in [f'/{code}?a=1&b="><i>', f"/{code}?a=1&b=%22%3E%3Ci%3E"]
