"""Tokens from a real issuer, npm's oauth2-mock-server."""

import base64
import hashlib
import hmac
import json
import subprocess
import time

import pytest

from harness import npm_package

# Each line that it reads asks for a new key of an algorithm, or for a token with some claims.
ISSUER = """
const { OAuth2Server } = require("oauth2-mock-server");
const server = new OAuth2Server();
server.start(0, "127.0.0.1").then(async () => {
  console.log(JSON.stringify(server.issuer.url = `http://127.0.0.1:${server.address().port}`));
  for await (const line of require("readline").createInterface({ input: process.stdin })) {
    const { algorithm, kid, claims } = JSON.parse(line);
    const scopesOrTransform = (_, body) => Object.assign(body, { aud: "linnet", sub: "ada" }, claims);
    console.log(JSON.stringify(algorithm ? await server.issuer.keys.generate(algorithm, { kid })
                                         : await server.issuer.buildToken({ kid, scopesOrTransform })));
  }
  process.exit();
});
"""


class Issuer:
    def __init__(self):
        modules = npm_package("oauth2-mock-server").parent
        self.process = subprocess.Popen(
            ["node", "-e", ISSUER],
            cwd=modules.parent,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = json.loads(self.process.stdout.readline())

    def ask(self, **request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def stop(self):
        if self.process.returncode is None:
            self.process.communicate()


@pytest.fixture
def issuer():
    started = Issuer()
    yield started
    started.stop()


@pytest.fixture
def server(linnet, issuer):
    return linnet.serve(
        LINNET_AUTH_JWKS_URL=issuer.url + "/jwks",
        LINNET_AUTH_ISSUER=issuer.url,
        LINNET_AUTH_AUDIENCE="linnet",
    )


def encode(value):
    return (
        base64.urlsafe_b64encode(value if isinstance(value, bytes) else json.dumps(value).encode())
        .decode()
        .rstrip("=")
    )


def test_tokens_are_taken_also_after_the_keys_rotate_and_while_the_issuer_is_down(server, issuer):
    codes = []
    for kid, algorithm in [("first", "RS256"), ("second", "ES256"), ("first", "RS256")]:
        issuer.ask(algorithm=algorithm, kid=kid)
        ada = server.using(issuer.ask(kid=kid, claims={"aud": ["other", "linnet"]}))
        codes.insert(0, ada.create()["short_code"])
    bob = server.using(issuer.ask(kid="second", claims={"sub": "bob"}))
    issuer.stop()
    assert (ada.codes(), bob.codes(), server.codes()) == (codes, [], [])
    assert ada.api("GET", "/metrics").status == 403


def test_a_subject_can_be_given_a_role_beforehand(server, issuer):
    issuer.ask(algorithm="ES256", kid="key")
    server.made("users", subject="ada", role="viewer")
    me = server.using(issuer.ask(kid="key")).api("GET", "me").json
    assert (me["workspace"], me["role"]) == ("default", "viewer")


def test_wrong_and_forged_tokens_are_refused(server, issuer):
    public = issuer.ask(algorithm="RS256", kid="rsa")
    issuer.ask(algorithm="ES256", kid="ec")
    header, claims, signature = issuer.ask(kid="rsa").split(".")
    with_secret = f"{encode({'alg': 'HS256', 'kid': 'rsa'})}.{claims}"
    mac = hmac.digest(public["n"].encode(), with_secret.encode(), hashlib.sha256)
    others = issuer.ask(kid="rsa", claims={"sub": "bob"}).split(".")[1]
    for token, cause in [
        (issuer.ask(kid="rsa", claims={"iss": "https://elsewhere.example"}), "issuer"),
        (issuer.ask(kid="rsa", claims={"aud": "other"}), "audience"),
        (issuer.ask(kid="rsa", claims={"exp": int(time.time()) - 1}), "expired"),
        (issuer.ask(kid="rsa", claims={"exp": None}), "no expiry"),
        (issuer.ask(kid="rsa", claims={"nbf": int(time.time()) + 600}), "not valid yet"),
        (issuer.ask(kid="rsa", claims={"sub": ""}), "subject"),
        (f"{encode({'alg': 'none'})}.{claims}.", "RS256 or ES256"),
        (
            f"{with_secret}.{encode(mac)}",
            "RS256 or ES256",
        ),
        (f"{encode({'alg': 'ES256', 'kid': 'rsa'})}.{claims}.{signature}", "not signed by"),
        (f"{encode({'alg': 'ES256', 'kid': 'ec'})}.{claims}.{encode(bytes(64))}", "not signed by"),
        (f"{header}.{others}.{signature}", "not signed by"),
        ("..", "RS256 or ES256"),
    ]:
        reply = server.using(token).api("GET", "urls")
        assert reply.status == 401 and cause in reply.json["message"], (cause, reply.body)
    assert server.every_item("users") == []


def test_an_issuer_that_was_never_reached_is_an_outage(linnet, server, issuer):
    issuer.ask(algorithm="ES256", kid="key")
    token = issuer.ask(kid="key")
    issuer.stop()
    assert server.using(token).api("GET", "urls").error == (503, "UNAVAILABLE")
    assert "auth.audience" in linnet.run("config", LINNET_AUTH_JWKS_URL=issuer.url).stderr
