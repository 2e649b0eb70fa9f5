import pytest

from harness import TARGET
from installation import HOST
from people import me


def choose(owner, host, caller=None):
    return (caller or owner).api("PATCH", "workspaces/" + owner.workspace, {"default_domain": host})


def default_of(owner):
    return owner.api("GET", "workspaces/" + owner.workspace).json["default_domain"]


@pytest.fixture
def host(shared, team):
    """The team's default domain."""
    host = shared.new_domain(team)
    assert choose(team, host).json["default_domain"] == host
    return host


def test_callers_are_told_it_and_a_keys_own_domain_comes_first(shared, team, host):
    other_host = shared.new_domain(team)
    assert me(team)["default_domain"] == host
    assert me(team.new_key("editor", team.workspace, domain=other_host))["default_domain"] == other_host
    assert me(shared.new_team())["default_domain"] is None


@pytest.mark.embedded
@pytest.mark.parametrize("value", [None, HOST])
def test_null_or_the_servers_own_host_clears_it(team, host, value):
    assert choose(team, value).status == 200
    assert default_of(team) is None


@pytest.mark.embedded
def test_it_must_be_a_verified_domain_of_the_workspace(shared, team, host):
    unproven = team.made("domains", host="unproven.example")["host"]
    for wrong in [unproven, shared.new_domain(shared.new_team()), "absent.example", 7]:
        assert choose(team, wrong).status in (400, 404), wrong
    assert choose(team, None, team.new_key("editor", team.workspace)).status == 403
    assert default_of(team) == host


def test_it_ends_with_its_domain(team, host):
    assert team.api("DELETE", "domains/" + host).status == 204
    assert default_of(team) is None
    assert me(team)["default_domain"] is None


@pytest.mark.embedded
def test_a_programs_create_without_a_domain_stays_on_the_servers(team, host):
    assert team.create()["domain"] == HOST


@pytest.mark.embedded
def test_an_import_uses_it_for_rows_with_no_domain_of_ours(team, host):
    rows = f"short_url,url\nold.example/foreign,{TARGET}\n{HOST}/ours,{TARGET}\n"
    team.import_file(rows)
    team.import_file(f"code,url\nbare,{TARGET}\n")
    team.import_file(f"code,url\nasked,{TARGET}\n", "domain=" + HOST)
    domains = {link["short_code"]: link["domain"] for link in team.every_item("urls")}
    assert domains == {"foreign": host, "ours": HOST, "bare": host, "asked": HOST}


@pytest.mark.embedded
def test_the_commands_use_it_and_then_the_servers(shared, team, host):
    assert shared.run(team, "shorten", TARGET, "--alias", "on-both").stdout == f"https://{host}/on-both\n"
    assert shared.run(team, "shorten", TARGET, "--domain", HOST).stdout.startswith(f"https://{HOST}/")
    for alias in ["on-both", "on-one"]:
        team.create(custom_alias=alias)
    assert f"https://{host}/on-both" in shared.run(team, "links", "show", "on-both").stdout
    assert f"https://{HOST}/on-one" in shared.run(team, "links", "show", "on-one").stdout


@pytest.mark.embedded
def test_a_command_sets_and_clears_it(shared, team):
    host = shared.new_domain(team)
    shared.run(team, "workspace", "edit", team.workspace, "--default-domain", host)
    assert default_of(team) == host
    shared.run(team, "workspace", "edit", team.workspace, "--default-domain", "")
    assert default_of(team) is None
