"""Which account a sign-in at the provider leads to."""

import pytest

from browser import Browser
from fake_clock import HOUR
from oidc_provider import verified
from passkey import Passkey
from people import (
    ADA,
    BOB,
    CONFIRMED,
    EVE,
    OTHER_PASSWORD,
    PASSWORD,
    edit_user,
    find_user,
    invite,
    is_known,
    join,
    me,
    new_unproven_user,
    new_user,
    roles_of,
    try_sign_in,
    user_of,
)
from totp import Totp

embedded = pytest.mark.embedded
REQUIRED = (401, "SECOND_FACTOR_REQUIRED")


@pytest.fixture
def server(linnet, provider):
    return provider.serve(linnet)


@embedded
def test_a_stranger_is_refused_and_leaves_no_account(server, provider):
    assert provider.status_of_sign_in(server, "ada", **verified(ADA)) == 403
    assert server.every_item("users") == []


@embedded
def test_a_refused_stranger_can_choose_another_account(server, provider):
    assert b"other_account=true" in provider.visit(Browser(server), "ada", **verified(ADA)).body
    assert "prompt=login&" in server.request("GET", "/app/oidc/start?other_account=true").headers["Location"]


def test_a_proven_account_is_linked_and_keeps_its_password(server, provider):
    by_password = new_user(server)
    ada = provider.sign_in(server, "ada", **verified(ADA.upper()))
    assert user_of(ada)["id"] == user_of(by_password)["id"]
    assert user_of(ada)["subject"] == "ada"
    assert ada.every_item("me/sessions")[0]["method"] == "provider"
    assert try_sign_in(server).status == 201


@embedded
def test_the_first_admin_is_never_taken_over(server, provider):
    token = server.process.stdout.readline().strip().partition("#")[2]
    first = {"token": token, "email": ADA, "password": PASSWORD}
    assert server.using("").api("POST", "setup", first, {"X-Requested-With": "linnet"}).status == 201
    key = server.sign_in(ADA, PASSWORD).new_key("admin")
    assert edit_user(server, ADA, email_verified=False).status == 200
    assert me(provider.sign_in(server, "ada", **verified(ADA)))["is_admin"]
    assert try_sign_in(server).status == 201
    assert is_known(key)


@embedded
def test_a_known_subject_needs_no_address_and_takes_nobody_elses(server, provider):
    ada, bob = server.made("users", email=ADA, subject="ada"), server.made("users", email=BOB)
    assert user_of(provider.sign_in(server, "ada"))["id"] == ada["id"]
    assert user_of(provider.sign_in(server, "ada", **verified(BOB)))["id"] == ada["id"]
    assert find_user(server, bob["id"])["email"] == BOB


@embedded
def test_a_second_subject_does_not_get_a_linked_account(server, provider):
    server.made("users", email=ADA, subject="ada")
    assert provider.status_of_sign_in(server, "somebody-else", **verified(ADA)) == 403


@embedded
def test_a_browser_that_is_signed_in_to_an_unproven_account_proves_it_and_keeps_everything(server, provider):
    key = new_unproven_user(server.new_team("home"), role="owner").new_key("editor", "home")
    browser = Browser(server).sign_in(ADA, PASSWORD)
    assert provider.visit(browser, "ada", **verified(ADA)).status == 303
    assert user_of(browser)["email_verified"]
    assert roles_of(browser) == {"home": "owner"}
    assert is_known(key)
    assert try_sign_in(server).status == 201


@embedded
def test_a_browser_that_is_signed_in_under_another_address_links_nothing(server, provider):
    bob, ada = user_of(new_user(server, BOB)), server.made("users", email=ADA)
    browser = Browser(server).sign_in(BOB, PASSWORD)
    assert provider.visit(browser, "ada", **verified(ADA)).status == 303
    assert user_of(browser)["id"] == ada["id"]
    assert find_user(server, bob["id"])["subject"] is None


def test_an_unproven_account_is_taken_over_without_anything_that_its_maker_set_up(server, provider, tmp_path):
    oldest = new_unproven_user(server.new_team("rival"), role="owner")
    oldest_id, key = user_of(oldest)["id"], oldest.new_key("editor", "rival")
    passkey = Passkey(tmp_path).add_to(oldest)
    Totp(oldest)
    way_back = invite(oldest, EVE, "owner")
    later = new_unproven_user(server.new_team("home"), role="viewer", password=OTHER_PASSWORD)

    ada = provider.sign_in(server, "ada", **verified(ADA))
    assert user_of(ada)["id"] == oldest_id
    assert not user_of(ada)["has_password"]
    assert not user_of(ada)["has_second_factor"]
    assert [is_known(caller) for caller in [oldest, key, later]] == [False] * 3
    assert passkey.try_sign_in(server).status == 401
    assert join(server.using(""), way_back, password=PASSWORD).status == 404
    assert roles_of(ada) == {}
    assert {entry["actor"]["kind"] for entry in server.every_item("audit?workspace=rival")[:4]} == {
        "provider"
    }
    invitations = ada.every_item("me/invitations")
    assert [one["is_former_membership"] for one in invitations] == [True, True]
    assert {one["workspace"]: one["role"] for one in invitations} == {"rival": "owner", "home": "viewer"}
    assert ada.api("POST", f"me/invitations/{invitations[0]['id']}/accept").status == 200


@pytest.mark.parametrize("steps", [["vouch", "rejoin"], ["rejoin", "vouch"]], ids="-".join)
def test_a_takeover_suspends_keys_until_an_admin_vouches_and_the_user_is_a_member(
    linnet, server, provider, steps
):
    def vouch():
        assert linnet.run("user", "edit", ADA, "--verified", "--server", server.url).returncode == 0

    def rejoin():
        (invitation,) = ada.every_item("me/invitations")
        assert ada.api("POST", f"me/invitations/{invitation['id']}/accept").status == 200

    def listed_status():
        return next(one["status"] for one in owner.every_item("keys") if one["maker"] == ADA)

    owner = server.new_team("home")
    key = new_unproven_user(owner, role="owner").new_key("editor", "home")
    ada = provider.sign_in(server, "ada", **verified(ADA))
    for step in steps:
        assert not is_known(key), f"before the step {step}"
        assert listed_status() == "suspended"
        {"vouch": vouch, "rejoin": rejoin}[step]()
    assert is_known(key)
    assert listed_status() == "active"


@embedded
def test_a_user_cannot_vouch_for_their_own_takeover(server, provider):
    key = new_unproven_user(server.new_team("home"), role="owner").new_key("editor", "home")
    ada = provider.sign_in(server, "ada", **verified(ADA))
    ada.api("POST", f"me/invitations/{ada.every_item('me/invitations')[0]['id']}/accept")
    assert edit_user(ada, user_of(ada)["id"], "home", email_verified=True).status == 403
    provider.sign_in(server, "ada", **verified(ADA))
    assert not is_known(key)


@embedded
def test_a_waiting_promotion_goes_to_whoever_the_provider_says_has_the_address(server, provider):
    new_unproven_user(server.new_team("rival"))
    edit_user(server, ADA, is_admin=True)
    assert me(provider.sign_in(server, "ada", **verified(ADA)))["is_admin"]
    assert try_sign_in(server).status == 401


@embedded
def test_a_sign_in_accepts_an_admins_invitation_and_only_offers_an_owners(server, provider):
    server.made("workspaces", name="staff")
    server.made("invitations?workspace=staff", email=ADA, role="viewer")
    invite(server.new_team("rival"))
    ada = provider.sign_in(server, "ada", **verified(ADA), name="Ada")
    assert user_of(ada)["name"] == "Ada"
    assert roles_of(ada) == {"staff": "viewer"}
    assert [one["workspace"] for one in ada.every_item("me/invitations")] == ["rival"]


@embedded
def test_an_invitations_link_admits_somebody_whose_address_is_not_verified(server, provider):
    token = invite(server.new_team("home"))
    claims = {"email": ADA, "email_verified": False}
    assert provider.status_of_sign_in(server, "ada", **claims) == 403
    assert provider.status_of_sign_in(server, "ada", start={"invitation": "lni_wrong"}, **claims) == 403
    ada = provider.sign_in(server, "ada", start={"invitation": token}, **claims)
    assert not user_of(ada)["email_verified"]
    assert roles_of(ada) == {}
    assert join(ada, token).status == 200
    assert roles_of(ada) == {"home": "editor"}


@embedded
def test_an_invitations_link_and_an_unverified_address_enter_nobodys_account(server, provider):
    ada, token = user_of(new_user(server)), invite(server.new_team("rival"))
    eve = provider.sign_in(server, "eve", start={"invitation": token}, email=ADA, email_verified=False)
    assert user_of(eve)["id"] != ada["id"]
    assert user_of(provider.sign_in(server, "ada", **verified(ADA)))["id"] == ada["id"]


@embedded
def test_a_subject_under_an_unproven_address_does_not_block_its_owner(server, provider):
    token = invite(server.new_team("rival"))
    eve = provider.sign_in(server, "eve", start={"invitation": token}, email=ADA, email_verified=False)
    eves_id = user_of(eve)["id"]
    join(eve, token)
    invite(server)
    ada = provider.sign_in(server, "ada", **verified(ADA))
    assert user_of(ada)["id"] != eves_id
    assert roles_of(ada) == {"default": "editor"}


def give_second_factor(browser, **factor):
    return browser.api("POST", "sessions/current/second-factor", factor)


def test_a_sign_in_at_the_provider_waits_for_the_second_factor(server, provider):
    totp = Totp(new_user(server))
    ada = provider.sign_in(server, "ada", **verified(ADA))
    assert ada.api("GET", "me").error == REQUIRED
    assert ada.api("GET", "urls").error == REQUIRED
    assert ada.api("DELETE", "me/totp", CONFIRMED).error == REQUIRED
    assert not ada.api("GET", "site").json["signed_in"]
    assert ada.api("GET", "site").json["second_factor_due"]

    assert give_second_factor(ada, code=totp.wrong_code()).status == 401
    assert give_second_factor(Browser(server), code=totp.code()).status == 401
    assert give_second_factor(ada, code=totp.code()).status == 204
    assert ada.api("GET", "urls").status == 200


@embedded
def test_a_waiting_session_joins_nothing_and_can_be_ended(server, provider):
    by_password = new_user(server)
    Totp(by_password)
    waiting = provider.sign_in(server, "ada", **verified(ADA))
    assert join(waiting, invite(server.new_team("acme"))).status in (400, 401)
    assert "acme" not in roles_of(by_password)
    assert waiting.api("DELETE", "sessions/current").status == 204
    assert not waiting.api("GET", "site").json["second_factor_due"]


@embedded
def test_only_the_users_own_passkey_completes_a_waiting_session(server, provider, tmp_path):
    adas, bobs = (Passkey(tmp_path).add_to(new_user(server, email)) for email in [ADA, BOB])
    ada = provider.sign_in(server, "ada", **verified(ADA))
    assert give_second_factor(ada, passkey=bobs.assertion(server)).status == 401
    assert give_second_factor(ada, passkey=adas.assertion(server)).status == 204
    assert is_known(ada)


@embedded
def test_a_second_factor_at_the_provider_counts_here(server, provider):
    Totp(new_user(server))
    server.made("users", email=BOB, role="viewer")
    assert server.api("PATCH", "workspaces/default", {"requires_second_factor": True}).status == 200
    for subject, email in [("ada", ADA), ("bob", BOB)]:
        user = provider.sign_in(server, subject, amr=["pwd", "mfa"], **verified(email))
        assert user.api("GET", "urls").status == 200
    assert provider.sign_in(server, "bob").api("GET", "urls").error == (403, "SECOND_FACTOR_NOT_SET_UP")


@embedded
def test_a_user_who_has_only_the_provider_cannot_go_round_it_with_a_passkey(server, provider, tmp_path):
    server.made("users", email=ADA, subject="ada")
    passkey = Passkey(tmp_path).add_to(provider.sign_in(server, "ada"))
    assert passkey.try_sign_in(server).error == (403, "FORBIDDEN")


@embedded
def test_a_user_with_no_password_sets_up_a_factor_only_just_after_signing_in(clock, linnet, provider):
    clock.set_ahead(0)
    server = provider.serve(linnet)
    server.made("users", email=ADA, subject="ada")
    ada = provider.sign_in(server, "ada")
    assert ada.api("POST", "me/totp", {}).status == 200
    clock.set_ahead(HOUR // 4)
    assert ada.api("POST", "me/totp", {}).error == (403, "FORBIDDEN")
