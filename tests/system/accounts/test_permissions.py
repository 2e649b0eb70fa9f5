"""Every route of the API's description, as every kind of caller."""

import re

import pytest

from harness import TARGET, eventually
from people import new_user
from spec import OPERATIONS, example_of

PRIVATE = "only-for-acme"
# The contract's roles, written out here and not taken from the server.
RIGHTS = {
    "nobody": {"none"},
    "creator": {"none", "known", "create"},
    "viewer": {"none", "known", "read"},
    "editor": {"none", "known", "read", "create", "edit"},
    "owner": {"none", "known", "read", "create", "edit", "manage"},
}
# Besides creating, what a key that is limited to one domain may do in its workspace.
FOR_A_DOMAINS_KEY = {
    ("POST", "/api/v1/import"),
    ("POST", "/api/v1/shares"),
    ("GET", "/api/v1/workspaces/{name}"),
}


def furnish(admin, owner, number):
    """One of each thing that a path can name, but for a bulk edit, which no call uses up."""
    host = f"{PRIVATE}-{number}.example"
    admin.made("domains?workspace=acme", host=host)
    job = owner.start_import(f"{TARGET}/{PRIVATE}", "dry_run=true")["id"]
    # Only a few may run at once.
    eventually(lambda: owner.api("GET", f"imports/{job}").json["state"] != "running")
    return {
        "urls": owner.create(f"{TARGET}/{PRIVATE}", title=PRIVATE, tags=[PRIVATE])["short_code"],
        "tags": PRIVATE,
        "keys": owner.made("keys", name=PRIVATE)["id"],
        "users": admin.made("users?workspace=acme", email=f"{PRIVATE}-{number}@example.com", role="viewer")[
            "id"
        ],
        "invitations": owner.made("invitations", email=f"{PRIVATE}@example.com")["id"],
        "webhooks": owner.made(
            "webhooks", url=f"http://127.0.0.1:{admin.address[1]}/api/{PRIVATE}", events=["link.erased"]
        )["id"],
        "shares": owner.made("shares", name=PRIVATE)["id"],
        # A report's token is all that its reader needs, so outsiders are given none that works.
        "shared": "unknown",
        "domains": host,
        "workspaces": "acme",
        "aliases": "free",
        "imports": job,
        "rules": 1,
        "reports": 1,
        "passkeys": 1,
        "sessions": 1,
    }


def call(caller, things, method, path, operation, query=""):
    filled = re.sub(r"/(\w+)/\{\w+\}", lambda part: f"/{part[1]}/{things[part[1]]}", path)
    body = example_of(operation)
    if path == "/api/v1/lookup":
        body = {"codes": [things["urls"]]}
    if path.endswith("/move"):
        # A key manages no workspace but its own.
        body = {"workspace": things["workspaces"]}
    if isinstance(body, dict) and "events" in body:
        body["url"] = caller.url + "/api/nothing"
    return caller.api("HEAD" if path.endswith("/live") else method, filled + query, body)


def test_the_description_has_every_route_that_the_server_has(server):
    described = {f"{method} {path}" for method, path, operation in OPERATIONS if "x-needs" in operation}
    assert described == set(server.api("GET", "server").json["calls"])
    assert {path for _, path, operation in OPERATIONS if "x-needs" not in operation} == {
        "/{code}",
        "/.well-known/linnet/domain",
        "/healthz",
        "/readyz",
    }


def test_no_caller_reads_or_writes_what_it_should_not(linnet):
    admin = linnet.serve("--set", "webhooks.allow_private=true")
    owner, stranger = admin.new_team("acme"), admin.new_team("other")
    admin.made("domains?workspace=acme", host="narrow.example")
    admin.made("users?workspace=other", email="member@example.com", password="long enough", role="owner")
    admin.made("users", email="homeless@example.com", password="long enough")
    callers = {role: owner.new_key(role, "acme") for role in RIGHTS if role != "nobody"} | {
        "nobody": admin.using("")
    }
    outsiders = [stranger, owner.new_key("owner", "acme", domain="narrow.example")]
    things = furnish(admin, owner, 0)
    edit = owner.start_edit(filter={}, changes={"title": "New"}, dry_run=True)["id"]
    things["edits"] = edit
    admin.visit(things["urls"] + "?utm_source=" + PRIVATE)
    admin.await_clicks(1)

    def state():
        log = admin.api("GET", "audit?workspace=acme&limit=1").json["items"]
        return log, owner.clicks(things["urls"])

    walked = [entry for entry in OPERATIONS if "x-needs" in entry[2]]
    for method, path, operation in walked:
        before, needed = state(), operation["x-needs"]
        for role, caller in callers.items():
            if needed not in RIGHTS[role]:
                reply = call(caller, things, method, path, operation)
                assert reply.status == (401 if role == "nobody" else 403), (role, method, path)
        users = [admin.sign_in(f"{name}@example.com", "long enough") for name in ["member", "homeless"]]
        for outsider in outsiders + users:
            if outsider is outsiders[1] and (needed == "create" or (method, path) in FOR_A_DOMAINS_KEY):
                continue
            for query in ["?workspace=acme", ""]:
                reply = call(outsider, things, method, path, operation, query)
                assert PRIVATE.encode() not in reply.body or reply.status == 404, (method, path, reply.body)
                if ("{" in path and "{alias}" not in path) or (query and outsider is not outsiders[1]):
                    assert reply.status in (403, 404), (method, path, query)
        assert state() == before, (method, path)

    for number, (method, path, operation) in enumerate(walked, 1):
        for role in [role for role in RIGHTS if operation["x-needs"] in RIGHTS[role] - {"none", "known"}]:
            things = furnish(admin, owner, f"{number}-{role}") | {"edits": edit}
            query = "?domain=" + things["domains"] if path.endswith("/missed") else ""
            reply = call(callers[role], things, method, path, operation, query)
            assert reply.status not in (401, 403, 404), (role, path)
            owner.api("DELETE", f"webhooks/{things['webhooks']}")


@pytest.mark.embedded
def test_no_key_acts_as_the_user_who_made_it(server):
    ada = new_user(server, role="owner", is_admin=True)
    things = dict.fromkeys(["invitations", "passkeys"], 1) | {"workspaces": "default"}
    things["sessions"] = ada.every_item("me/sessions")[0]["id"]
    own = [entry for entry in OPERATIONS if re.search("^/api/v1/me/|/membership$", entry[1])]
    for key in [server, ada.new_key("admin"), ada.new_key("owner")]:
        for method, path, operation in own:
            assert call(key, things, method, path, operation).status == 403, (method, path)


@pytest.mark.embedded
def test_only_an_owner_of_the_whole_workspace_changes_it(server):
    """The route needs only a known caller, since the workspace is in its path."""

    def change(caller):
        return caller.api("PATCH", "workspaces/acme", {"requires_second_factor": True}).status

    owner = server.new_team("acme")
    server.made("domains?workspace=acme", host="narrow.example")
    for role in ["creator", "viewer", "editor"]:
        assert change(owner.new_key(role, "acme")) == 403, role
    assert change(owner.new_key("owner", "acme", domain="narrow.example")) == 403
    assert change(server.new_team("other")) == 404
    assert change(owner) == 200
