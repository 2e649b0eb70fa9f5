"""A visitor sends a limited link's form twice, as a double tap does, and sees only the second answer."""

from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest

from fake_clock import Clock
from harness import TARGET, eventually

PASSWORD = "open sesame"
PHONE = {
    "User-Agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Mobile/15E148 Safari/604.1",
    "X-Forwarded-For": "18.9.0.1",
}
# What is not a person's visit gets the button.
PREFETCH = {"Sec-Purpose": "prefetch"}
REDIRECTED, USED_UP = (303, TARGET), (403, "used up")


class Form(HTMLParser):
    """The form of the link `once`, as the phone got it and filled it in."""

    def __init__(self, server, **typed):
        super().__init__()
        self.server, self.fields = server, typed
        self.feed(server.visit("once", PHONE | PREFETCH).body.decode())

    def handle_starttag(self, tag, attributes):
        field = dict(attributes)
        if tag == "input" and field.get("type") == "hidden":
            self.fields[field["name"]] = field.get("value", "")

    def send(self, server=None, headers=None, **changed):
        """Gives the status, and the target or else whether the link is used up."""
        fields = {name: value for name, value in (self.fields | changed).items() if value is not None}
        reply = (server or self.server).submit("once", PHONE | (headers or {}), **fields)
        return reply.status, "used up" if b"used up" in reply.body else reply.headers["Location"]


def new_form(server, password=None, max_clicks=1):
    server.create(custom_alias="once", max_clicks=max_clicks, password=password)
    return Form(server, password=password)


either_form = pytest.mark.parametrize("password", [None, PASSWORD], ids=["button", "password"])


@pytest.mark.embedded
@either_form
def test_each_form_has_a_nonce_of_its_own(server, password):
    assert new_form(server, password).fields["nonce"] != Form(server).fields["nonce"]


@pytest.mark.embedded
@either_form
def test_a_repeat_gets_the_same_redirect(server, password):
    form = new_form(server, password)
    assert form.send() == REDIRECTED
    assert b"used up" in server.visit("once").body
    assert form.send() == REDIRECTED


@pytest.mark.shards
def test_repeats_at_one_moment_spend_one_click_and_count_one(linnet, server):
    form = new_form(server, max_clicks=3)
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: form.send(), range(8))) == {REDIRECTED}
    assert server.link("once")["clicks_left"] == 2
    # A stop counts every click that is on its way.
    assert server.stop() == 0
    assert linnet.serve().clicks("once") == 1


@pytest.mark.shards
def test_each_of_a_links_visitors_may_repeat(server):
    forms = [new_form(server, max_clicks=2), Form(server), Form(server)]
    assert [form.send() for form in forms] == [REDIRECTED, REDIRECTED, USED_UP]
    assert [form.send() for form in forms] == [REDIRECTED, REDIRECTED, USED_UP]


@pytest.mark.embedded
@pytest.mark.parametrize("shards", [0, 3], ids=["whole", "sharded"])
def test_a_repeat_may_reach_another_node_or_region(linnet, shared_postgres, new_database, shards):
    linnet.use_postgres(shared_postgres, new_database(), [new_database() for _ in range(shards)])
    home, beside = linnet.node(), linnet.node()
    away = linnet.node(LINNET_REGION_HOME_URL=home.url)
    form = new_form(home)
    assert form.send(away) == REDIRECTED
    eventually(lambda: home.link("once")["status"] == "exhausted")
    assert [form.send(node) for node in (home, beside, away)] == [REDIRECTED] * 3
    assert form.send(away, nonce="another") == USED_UP
    assert [node.stop() for node in (away, beside, home)] == [0] * 3
    assert linnet.node().clicks("once") == 1


def test_another_form_or_another_visitor_is_no_repeat(server):
    form, other = new_form(server), Form(server)
    assert form.send() == REDIRECTED
    assert other.send() == USED_UP
    assert form.send(nonce=None) == USED_UP
    assert form.send(headers={"X-Forwarded-For": "18.9.0.2"}) == USED_UP
    assert form.send(headers={"User-Agent": "Mozilla/5.0 Firefox/130.0"}) == USED_UP
    assert form.send() == REDIRECTED


@pytest.mark.embedded
@pytest.mark.parametrize("nonce", [None, ""], ids=["absent", "empty"])
def test_a_post_without_a_nonce_cannot_be_repeated(server, nonce):
    form = new_form(server)
    assert [form.send(nonce=nonce) for _ in range(2)] == [REDIRECTED, USED_UP]


@pytest.mark.embedded
def test_a_nonce_that_opened_one_link_opens_no_other(server):
    form = new_form(server)
    server.create(custom_alias="other", max_clicks=1)
    assert server.submit("other").status == 303
    assert form.send() == REDIRECTED
    assert server.submit("other", PHONE, nonce=form.fields["nonce"]).status == 403


@pytest.mark.embedded
def test_a_repeat_needs_the_password_too(server):
    form = new_form(server, PASSWORD)
    assert form.send() == REDIRECTED
    assert form.send(password="a guess")[0] == 403
    assert form.send() == REDIRECTED


@pytest.mark.embedded
def test_the_form_that_follows_a_wrong_password_has_a_nonce_too(server):
    form = new_form(server, PASSWORD)
    again = server.submit("once", PHONE, **form.fields | {"password": "a guess"})
    form.fields = {"password": PASSWORD}
    form.feed(again.body.decode())
    assert [form.send() for _ in range(2)] == [REDIRECTED] * 2


STOPS = {
    "disabled": ("PATCH", "urls/once", {"status": "disabled"}),
    "banned": ("PATCH", "urls/once", {"status": "banned"}),
    "quarantined": ("PATCH", "urls/once", {"status": "quarantined"}),
    "expired": ("PATCH", "urls/once", {"expires_at": "2001-01-01T00:00:00Z"}),
    "deleted": ("DELETE", "urls/once"),
    "blocked": ("POST", "rules", {"pattern": "example.com"}),
}


@pytest.mark.embedded
@pytest.mark.parametrize("how", STOPS)
def test_a_link_that_was_stopped_meanwhile_is_not_repeated(server, how):
    form = new_form(server)
    assert [form.send() for _ in range(2)] == [REDIRECTED] * 2
    assert server.api(*STOPS[how]).status in (200, 201, 204)
    assert form.send()[1] != TARGET


def test_repeats_end_thirty_seconds_after_the_first_tap(linnet):
    clock = Clock(linnet)
    form = new_form(linnet.serve())
    clock.set(0)
    assert form.send() == REDIRECTED
    clock.set(15)
    assert form.send() == REDIRECTED
    clock.set(40)
    assert form.send() == USED_UP
