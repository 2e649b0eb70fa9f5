import pytest

pytestmark = pytest.mark.embedded
BOT = {"User-Agent": "Twitterbot/1.0"}


def test_only_a_one_time_link_says_that_it_works_once(team):
    once, thrice = (team.visit(team.create(max_clicks=most)["short_code"], BOT).body for most in (1, 3))
    assert b" once" in once
    assert b"a few times" not in once
    assert b" once" not in thrice


def test_a_wrong_password_is_shown_as_an_error(team):
    code = team.create(password="sesame")["short_code"]
    assert b'role="alert"' not in team.visit(code).body.partition(b"<body")[2]
    assert b'role="alert"' in team.submit(code, password="wrong").body.partition(b"<body")[2]
