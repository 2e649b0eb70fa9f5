import base64
import hashlib
import hmac
import json
import signal

import pytest

from harness import eventually

ALLOW = ["--set", "webhooks.allow_private=true"]


@pytest.mark.shards
def test_changes_and_clicks_arrive_signed_and_only_the_workspaces_own(linnet, receiver):
    server = linnet.serve(*ALLOW)
    other = server.new_team("other")
    server.create(custom_alias="earlier")
    secret = server.made("webhooks", url=receiver.url)["secret"]
    server.visit(other.create()["short_code"])
    server.create(custom_alias="link")
    server.api("PATCH", "urls/link", {"title": "New"})
    server.visit_many([("link", "")] * 30)
    server.api("DELETE", "urls/link")

    def clicks():
        return [
            click
            for event in receiver.events()
            if event["type"] == "clicks"
            for click in event["data"]["items"]
        ]

    def changes():
        return [event for event in receiver.events() if event["type"] != "clicks"]

    eventually(lambda: len(clicks()) >= 30 and len(changes()) >= 3)
    assert [click["short_code"] for click in clicks()] == ["link"] * 30 and len(receiver.posts) < 20
    assert [event["data"] for event in changes()] == server.every_item("urls/link/history")[::-1]
    key = base64.b64decode(secret.removeprefix("whsec_"))
    for _, headers, body, _ in receiver.posts:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        assert (
            headers["webhook-signature"]
            == "v1," + base64.b64encode(hmac.digest(key, signed, hashlib.sha256)).decode()
        )
    assert secret.encode() not in server.api("GET", "webhooks").body + server.api("GET", "audit").body


def test_a_failed_delivery_is_retried_in_order_after_a_crash_and_follows_no_redirect(linnet, receiver):
    server = linnet.serve(*ALLOW)
    path = f"webhooks/{server.made('webhooks', url=receiver.url, events=['link.created'])['id']}"
    receiver.status = 307
    server.create(custom_alias="first")
    eventually(lambda: server.api("GET", path).json["failed_attempts"] > 0)
    assert "307" in server.api("GET", path).json["last_error"]
    server.create(custom_alias="second")
    server.stop(signal.SIGKILL)

    receiver.status = 200
    server = linnet.serve(*ALLOW)
    eventually(lambda: len(receiver.events()) == 2 and server.api("GET", path).json["waiting"] == 0)
    assert [event["data"]["link"]["short_code"] for event in receiver.events()] == ["first", "second"]
    assert {post[0] for post in receiver.posts} == {"/hook"} and len(
        {post[1]["webhook-id"] for post in receiver.posts}
    ) == 2


def test_a_waiting_delivery_loses_what_is_erased(linnet, receiver):
    server = linnet.serve(*ALLOW)
    path = f"webhooks/{server.made('webhooks', url=receiver.url)['id']}"
    user = server.made("users", email="private@example.com", password="long enough", role="editor")
    receiver.status = 500
    server.sign_in("private@example.com", "long enough").create("https://private.example/", title="private")
    eventually(lambda: server.api("GET", path).json["failed_attempts"] > 0)
    server.api("DELETE", f"users/{user['id']}")
    receiver.status = 200
    eventually(lambda: len(receiver.events()) == 2)
    assert "private" not in json.dumps(receiver.events())


def test_a_stop_queues_the_last_clicks(linnet, receiver):
    server = linnet.serve(*ALLOW)
    server.made("webhooks", url=receiver.url, events=["clicks"])
    server.visit(server.create()["short_code"])
    assert server.stop() == 0
    linnet.serve(*ALLOW)
    eventually(receiver.events)


def test_a_private_address_is_refused_when_it_is_given_and_when_it_is_dialled(linnet, receiver):
    server = linnet.serve(*ALLOW)
    path = f"webhooks/{server.made('webhooks', url=receiver.url)['id']}"
    assert server.stop() == 0
    server = linnet.serve()
    for url in [
        receiver.url,
        receiver.url.replace("localhost", "0x7f.1"),
        receiver.url.replace("http", "ftp"),
    ]:
        assert server.api("POST", "webhooks", {"url": url}).error == (400, "INVALID_URL")
    server.create()
    eventually(lambda: server.api("GET", path).json["last_error"])
    assert "private address" in server.api("GET", path).json["last_error"] and receiver.posts == []
