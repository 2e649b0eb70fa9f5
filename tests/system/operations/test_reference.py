"""The reference documents say what the server does."""

import re
import time
import tomllib
import urllib.parse

import jsonschema

import pytest

from full_node import serve_with_everything
from harness import ROOT, TARGET
from passkey import Passkey
from people import ADA, CONFIRMED, PASSWORD, invite, join
from spec import OPERATIONS, example_of, json_body_of, resolved
from totp import code_at

# These need mail, a provider or a second factor, or a user who is in some other state.
NEEDS_PREPARATION = re.compile(
    "/me/(email-proofs|invitations/|passkeys|recovery-codes|totp)|/password-resets/confirm|/membership"
    "|/passkey-options|/second-factor"
)


def check_reply(operation, reply):
    content = resolved(operation["responses"][str(reply.status)]).get("content", {})
    if "application/json" in content:
        jsonschema.validate(reply.json, content["application/json"]["schema"])


def test_every_operation_answers_its_example_as_documented(linnet):
    server = linnet.serve("--set", "webhooks.allow_private=true")
    server.visit("missing")
    server.visit(server.create()["short_code"] + "?qr")
    server.await_clicks(1)
    account = {"email": "ada@example.com", "password": "a long passphrase"}
    server.made("users", **account, is_admin=True)
    receiver = server.url + "/api/nothing"

    def new_invitation(number):
        return server.made("invitations", email=f"{number}@example.com")

    def report(_):
        server.api("POST", "reports", {"short_url": server.create()["short_url"], "reason": "Spam"})
        return server.api("GET", "reports").json["items"][0]["id"]

    def new_tag(number):
        return server.create(tags=[f"tag-{number}"])["tags"][0]

    makers = {
        "urls": lambda number: server.create(f"{TARGET}/{number}", title="t", tags=["t"], metadata={})[
            "short_code"
        ],
        "keys": lambda number: server.made("keys", name="k")["id"],
        "users": lambda number: server.made("users", email=f"{number}@example.com")["id"],
        "invitations": lambda number: new_invitation(number)["id"],
        "webhooks": lambda number: server.made("webhooks", url=receiver, events=["link.erased"])["id"],
        "domains": lambda number: server.made("domains", host=f"{number}.example")["host"],
        "rules": lambda number: server.made("rules", pattern=f"{number}.example")["id"],
        "reports": report,
        "aliases": lambda _: "free",
        "passkeys": lambda _: 1,
        "sessions": lambda _: server.sign_in(**account).every_item("me/sessions")[0]["id"],
        "imports": lambda _: server.start_import(TARGET)["id"],
        "tags": new_tag,
        "shares": lambda _: server.made("shares")["id"],
        "shared": lambda _: server.made("shares")["token"],
        "edits": lambda _: server.start_edit(filter={}, action="delete", dry_run=True)["id"],
        "workspaces": lambda number: server.made("workspaces", name=str(number))["name"],
    }
    for number, (method, path, operation) in enumerate(OPERATIONS):
        kind = re.search(r"(\w*)/\{", path)
        path = re.sub(r"\{\w+\}", lambda _: str(makers[kind[1] or "urls"](number)), path)
        body = example_of(operation)
        if isinstance(body, dict):
            jsonschema.validate(body, json_body_of(operation)["schema"])
        if path in ["/api/v1/join", "/api/v1/join/preview"]:
            body["token"] = new_invitation(number)["token"]
        if path == "/.well-known/linnet/domain":
            path += "?domain=127.0.0.1"
        if path == "/app/join":
            path += "?token=" + new_invitation(number)["token"]
        if path.endswith(("/report", "/reports")) and method == "POST":
            fields = {"short_url": server.create()["short_url"], "reason": "Spam"}
            body = fields if body else urllib.parse.urlencode(fields).encode()
        if (method, path) == ("DELETE", "/api/v1/bans"):
            path += "?short_url=" + server.create()["short_url"]
        if path == "/api/v1/webhooks" and body:
            body["url"] = receiver

        user = server.sign_in(**account)
        if operation.get("x-needs", "none") != "none":
            for header in ["", "Bearer wrong", "Basic " + server.key]:
                refused = server.api(method, path, body, {"Authorization": header})
                assert refused.error == (401, "UNAUTHORIZED"), (method, path)
                check_reply(operation, refused)
        reply = user.api("HEAD" if path.endswith("/live") else method, path, body)
        # These need a server in another state, and have tests of their own.
        is_excused = re.search("/oidc/|/setup", path) or NEEDS_PREPARATION.search(path)
        assert reply.status < 400 or is_excused, (method, path, reply.body)
        check_reply(operation, reply)


@pytest.mark.embedded
def test_the_operations_that_need_preparation_answer_as_documented(linnet, smtp, provider, tmp_path):
    server = provider.serve(linnet, **smtp.settings())
    left = {(method, path): one for method, path, one in OPERATIONS if NEEDS_PREPARATION.search(path)}

    def call(caller, method, path, body=None, **names):
        reply = caller.api(method, path.format(**names), body)
        assert reply.status < 400, (method, path, reply.body)
        check_reply(left.pop((method, "/api/v1/" + path)), reply)
        return reply.json if reply.body else None

    nobody, token = server.using(""), invite(server)
    smtp.next_to(ADA)
    join(nobody, token, password=PASSWORD)
    ada = server.sign_in(ADA, PASSWORD)
    call(ada, "POST", "me/email-proofs")
    call(ada, "POST", "me/email-proofs/confirm", {"token": smtp.next_to(ADA).token})
    nobody.api("POST", "password-resets", {"email": ADA})
    call(nobody, "POST", "password-resets/confirm", {"token": smtp.next_to(ADA).token, "password": PASSWORD})

    ada = server.sign_in(ADA, PASSWORD)
    wanted, unwanted = (server.new_team(name).made("invitations", email=ADA) for name in ["one", "two"])
    call(ada, "POST", "me/invitations/{id}/accept", id=wanted["id"])
    call(ada, "DELETE", "me/invitations/{id}", id=unwanted["id"])
    call(ada, "DELETE", "workspaces/{name}/membership", name="one")

    secret = call(ada, "POST", "me/totp", CONFIRMED)["secret"]
    call(ada, "POST", "me/totp/confirm", {"code": code_at(secret, time.time())})
    call(ada, "GET", "me/totp")
    code = call(ada, "POST", "me/recovery-codes", CONFIRMED)["recovery_codes"][0]
    waiting = provider.sign_in(server, "ada", email=ADA, email_verified=True)
    call(waiting, "POST", "sessions/current/second-factor", {"code": code})
    call(ada, "DELETE", "me/totp", CONFIRMED)

    call(ada, "POST", "me/passkeys/options", CONFIRMED)
    made = call(
        ada, "POST", "me/passkeys", {"name": "Key", "credential": Passkey(tmp_path).registration(ada)}
    )
    call(ada, "GET", "me/passkeys")
    call(nobody, "POST", "sessions/passkey-options")
    call(ada, "DELETE", "me/passkeys/{id}", CONFIRMED, id=made["id"])
    assert list(left) == []


@pytest.mark.embedded
def test_every_setting_and_metric_is_documented(linnet, shared_postgres, database):
    servers = serve_with_everything(linnet, shared_postgres, database)
    settings = {
        f"{section}.{key}"
        for section, keys in tomllib.loads(linnet.run("config").stdout).items()
        for key in keys
    }
    assert (
        set(re.findall(r"^\| `(\w+\.\w+)` ", (ROOT / "docs/reference/settings.md").read_text(), re.M))
        == settings
    )
    series = "".join(server.api("GET", "/metrics").body.decode() for server in servers)
    metrics = set(re.findall(r"^# TYPE (\w+)", series, re.M))
    assert (
        set(re.findall(r"^\| `(linnet_\w+)", (ROOT / "docs/reference/metrics.md").read_text(), re.M))
        == metrics
    )
