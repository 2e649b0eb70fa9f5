import pytest

from harness import TARGET, eventually

COPIED = {
    "title": "Spring",
    "notes": "For print",
    "tags": ["a", "b"],
    "metadata": {"n": 1},
    "redirect_type": 307,
    "expires_at": "2100-01-01T00:00:00Z",
    "expired_url": TARGET + "/over",
    "max_clicks": 3,
    "forward_query": True,
    "rules": [{"if": {"countries": ["NZ"]}, "long_url": TARGET + "/nz"}],
}


@pytest.mark.shards
def test_a_copy_has_the_fields_but_not_the_names_or_the_clicks(team):
    team.create(
        custom_alias="original", aliases=["its-alias"], external_id="sku", password="sesame", **COPIED
    )
    team.submit("original", password="sesame")
    eventually(lambda: team.clicks("original") == 1)
    copy = team.made("urls/original/duplicate")
    assert copy.items() >= COPIED.items()
    assert copy.items() >= {"aliases": [], "external_id": None, "clicks": 0, "clicks_left": 3}.items()
    assert team.visit(copy["short_code"]).status == 200
    assert team.submit(copy["short_code"], password="sesame").headers["Location"] == TARGET
    assert team.codes() == [copy["short_code"], "original"]


@pytest.mark.embedded
def test_the_body_overrides_and_null_clears(team):
    code = team.create(password="sesame", **COPIED)["short_code"]
    copy = team.made(
        f"urls/{code}/duplicate", custom_alias="copied", title="Autumn", notes=None, password=None
    )
    wanted = {
        "short_code": "copied",
        "title": "Autumn",
        "notes": None,
        "has_password": False,
        "tags": ["a", "b"],
    }
    assert copy.items() >= wanted.items()
    assert team.api("POST", f"urls/{code}/duplicate", {"custom_alias": "copied"}).error == (
        409,
        "ALIAS_TAKEN",
    )


@pytest.mark.embedded
def test_a_copy_stays_on_its_domain_unless_another_is_given(shared, team):
    host = shared.new_domain(team)
    path = f"urls/{team.create(domain=host)['short_code']}/duplicate?domain={host}"
    assert team.made(path)["domain"] == host
    assert team.made(path, domain="sho.rt")["domain"] == "sho.rt"


@pytest.mark.embedded
def test_an_expiry_that_has_passed_is_not_copied(team):
    code = team.create()["short_code"]
    team.edit(code, expires_at="2020-01-01T00:00:00Z")
    assert team.made(f"urls/{code}/duplicate")["expires_at"] is None


@pytest.mark.shards
def test_a_repeat_under_an_idempotency_key_makes_no_second_copy(team):
    first, second = (team.create(password="sesame")["short_code"] for _ in range(2))
    key = {"Idempotency-Key": "k"}
    copy = team.api("POST", f"urls/{first}/duplicate", None, key).json
    assert team.api("POST", f"urls/{first}/duplicate", None, key).json == copy
    assert team.api("POST", f"urls/{second}/duplicate", None, key).error == (422, "IDEMPOTENCY_MISMATCH")
    assert len(team.codes()) == 3


@pytest.mark.embedded
@pytest.mark.parametrize("status", ["quarantined", "banned"])
def test_a_link_that_a_moderator_stopped_is_not_copied(shared, team, status):
    code = team.create(f"https://{status}.example/")["short_code"]
    shared.admin.edit(code, "workspace=" + team.workspace, status=status)
    assert team.api("POST", f"urls/{code}/duplicate").status == 403


@pytest.mark.embedded
def test_a_copy_has_the_safety_check_of_a_create(shared, team):
    doubtful = shared.admin.made("urls?workspace=" + team.workspace, long_url="https://bit.ly/x")
    assert doubtful["status"] == "active"
    assert team.made(f"urls/{doubtful['short_code']}/duplicate")["status"] == "quarantined"
    code = team.create("https://blocked.example/")["short_code"]
    shared.admin.made("rules", pattern="blocked.example")
    assert team.api("POST", f"urls/{code}/duplicate").status == 403


@pytest.mark.embedded
def test_a_deleted_link_is_not_copied(team):
    code = team.create()["short_code"]
    team.api("DELETE", "urls/" + code)
    assert team.api("POST", f"urls/{code}/duplicate").error == (410, "GONE")
