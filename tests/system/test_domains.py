import socket
import struct
import threading

import pytest

from harness import TARGET, eventually

HOST = "go.acme.example"
ON_HOST = {"Host": HOST}


@pytest.fixture
def acme(server):
    owner = server.new_team("acme")
    server.made("domains?workspace=acme", host=HOST)
    return owner


def test_the_same_code_on_two_domains_is_two_links_with_separate_clicks(server, acme):
    server.create(TARGET + "/default", custom_alias="sale")
    assert acme.create(custom_alias="sale", domain=HOST)["short_url"] == f"http://{HOST}/sale"
    for host in [HOST, "GO.Acme.example.:8443"]:
        assert server.visit("sale", {"Host": host}).headers["Location"] == TARGET
    assert server.visit("sale", {"Host": "unregistered.example"}).headers["Location"] == TARGET + "/default"
    server.await_clicks(3)
    assert (acme.clicks("sale?domain=" + HOST), server.clicks("sale")) == (2, 1)
    generated = acme.create(domain=HOST)["short_code"]
    assert (server.visit(generated, ON_HOST).status, server.visit(generated).status) == (302, 404)
    assert server.api("POST", "urls", {"long_url": TARGET, "domain": HOST}).status == 400


def test_a_custom_domain_has_no_api_and_no_reserved_words(server, acme):
    for alias in ["app", "api/v1/urls", "healthz", "tesla"]:
        acme.create(custom_alias=alias, domain=HOST)
        assert server.visit(alias, ON_HOST).status == 302
    assert [server.visit(path, ON_HOST).status for path in ["metrics", "robots.txt", ""]] == [404, 200, 200]
    assert "loop" in server.api("POST", "urls", {"long_url": f"https://{HOST}./app"}).json["message"]
    for host in [HOST, "127.0.0.1", "https://a.example", "a.example:80", "a..example", ""]:
        assert server.api("POST", "domains", {"host": host}).status == (409 if host == HOST else 400), host


def test_a_domain_sends_its_root_its_misses_and_its_expired_links_elsewhere(server, acme):
    def edit(**fields):
        return acme.api("PATCH", "domains/" + HOST, fields)

    acme.create(custom_alias="over", domain=HOST)
    acme.api("PATCH", "urls/over?domain=" + HOST, {"expires_at": "2001-01-01T00:00:00Z"})
    edit(
        root_url="https://acme.example/",
        not_found_url="https://old.example/{path}",
        expired_url="https://acme.example/?was={path}",
    )
    for path, target in {
        "": "https://acme.example/",
        "a/B%20c?x=1": "https://old.example/a/B%20c?x=1",
        "over).": "https://acme.example/?was=over%29.",
    }.items():
        reply = server.visit(path, ON_HOST)
        assert (reply.status, reply.headers["Location"], reply.headers["Cache-Control"]) == (
            302,
            target,
            "no-store",
        )
    assert server.visit("absent").status == 404
    for fields in [
        {"not_found_url": "https://old.example{path}"},
        {"not_found_url": f"https://{HOST}/{{path}}"},
        {"root_url": f"https://{HOST}"},
    ]:
        assert edit(**fields).error == (400, "INVALID_URL"), fields
    assert edit(not_found_url=None).status == 200 and server.visit("absent", ON_HOST).status == 404
    assert acme.api("PATCH", "domains/127.0.0.1", {"root_url": TARGET}).status == 403


def test_an_alias_policy_says_who_may_choose(acme):
    editor = acme.new_key("editor", "acme", domain=HOST)
    for policy, statuses in {"open": [201, 201], "owners": [201, 403], "none": [403, 403]}.items():
        acme.api("PATCH", "domains/" + HOST, {"alias_policy": policy})
        bodies = [{"long_url": TARGET, "domain": HOST, "custom_alias": policy + n} for n in "12"]
        assert [
            caller.api("POST", "urls", body).status for caller, body in zip([acme, editor], bodies)
        ] == statuses
    assert editor.create()["domain"] == HOST
    assert editor.api("POST", "urls", {"long_url": TARGET, "domain": "127.0.0.1"}).status == 400


def test_a_domains_codes_stay_taken_when_it_changes_hands(server, acme):
    acme.create(custom_alias="printed", domain=HOST)
    server.visit("misprinted", ON_HOST)
    eventually(lambda: acme.api("GET", "stats/missed?domain=" + HOST).json["visits"])
    assert acme.api("DELETE", "domains/" + HOST).error == (409, "CONFLICT")
    acme.api("DELETE", "urls/printed?domain=" + HOST)
    assert acme.api("DELETE", "domains/" + HOST).status == 204
    server.made("domains", host=HOST)
    assert server.api("GET", "stats/missed?domain=" + HOST).json["items"] == []
    assert (
        server.api("POST", "urls", {"long_url": TARGET, "domain": HOST, "custom_alias": "printed"}).status
        == 409
    )
    assert acme.api("POST", "urls/printed/restore?domain=" + HOST).status == 404


@pytest.fixture
def dns():
    """A name server with the TXT records that are put in its dictionary, each in two pieces."""
    records = {}

    def serve(server):
        while (packet := server.recvfrom(512))[0]:
            query, peer = packet
            question = query[12:][: query.index(0, 12) - 7]
            texts = [text.encode() for name, text in records.items() if wire(name) == question[:-5]]
            answers = [b"\x05" + text[:5] + bytes([len(text) - 5]) + text[5:] for text in texts]
            head = query[:2] + struct.pack(">5H", 0x8180 if texts else 0x8183, 1, len(texts), 0, 0)
            body = b"".join(struct.pack(">3HIH", 0xC00C, 16, 1, 0, len(data)) + data for data in answers)
            server.sendto(head + question + body, peer)

    def wire(name):
        return b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))

    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        thread = threading.Thread(target=serve, args=[server])
        thread.start()
        yield "%s:%d" % server.getsockname(), records
        server.sendto(b"", server.getsockname())
        thread.join()


def test_an_owner_proves_a_domain_with_a_txt_record(linnet, dns):
    address, records = dns
    server = linnet.serve("--set", "safety.dns_servers=" + address)
    acme, squatter = server.new_team("acme"), server.new_team("squatter")
    early, claim = squatter.made("domains", host=HOST), acme.made("domains", host=HOST.upper())
    assert (
        not early["verified"]
        and squatter.api("POST", "urls", {"long_url": TARGET, "domain": HOST}).status == 400
    )
    assert acme.api("POST", f"domains/{HOST}/verify").status == 403

    records[claim["verification"]["name"]] = claim["verification"]["value"]
    assert squatter.api("POST", f"domains/{HOST}/verify").status == 403
    assert acme.api("POST", f"domains/{HOST}/verify").json["verified"]
    assert server.visit(acme.create(domain=HOST)["short_code"], ON_HOST).status == 302
    assert squatter.api("GET", "domains/" + HOST).status == 404
