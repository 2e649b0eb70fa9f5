import socket
import struct
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from services.dnsmasq import Dnsmasq

from harness import PATIENCE, TARGET, eventually
from records.stores import Stores
from vendors import KEY, Vendors

HOST = "go.acme.example"
ON_HOST = {"Host": HOST}
ON_WWW = {"Host": "www." + HOST}
DESTINATIONS = ["root_url", "not_found_url", "expired_url"]


def add_acme(server):
    owner = server.new_team("acme")
    server.made("domains?workspace=acme", host=HOST)
    return owner


@pytest.fixture
def acme(server):
    return add_acme(server)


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
            "private, no-store",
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


def add_expired_link(owner):
    owner.create(custom_alias="over", domain=HOST)
    owner.api("PATCH", "urls/over?domain=" + HOST, {"expires_at": "2001-01-01T00:00:00Z"})


@pytest.mark.embedded
def test_www_before_a_custom_domain_serves_that_domain(server, acme):
    for alias in ["sale", "ours-alone"]:
        server.create(TARGET + "/default", custom_alias=alias)
    acme.create(custom_alias="sale", domain=HOST)
    for host in [ON_WWW["Host"], "WWW.Go.acme.example.:8443"]:
        assert server.visit("sale", {"Host": host}).headers["Location"] == TARGET
    for path in ["ours-alone", "api/v1/site"]:
        assert server.visit(path, ON_WWW).status == 404, path
    server.await_clicks(2)
    assert acme.clicks("sale?domain=" + HOST) == 2
    assert acme.clicks("sale?domain=" + ON_WWW["Host"]) == 2

    add_expired_link(acme)
    acme.api("PATCH", "domains/" + HOST, {name: "https://acme.example/" + name for name in DESTINATIONS})
    for path, name in zip(["", "absent", "over"], DESTINATIONS):
        assert server.visit(path, ON_WWW).headers["Location"] == "https://acme.example/" + name


@pytest.mark.embedded
def test_a_www_host_that_is_served_by_itself_keeps_its_own_links(server, acme):
    acme.create(custom_alias="sale", domain=HOST)
    other = server.new_team("other")
    other.made("domains", host=ON_WWW["Host"])
    assert server.visit("sale", ON_WWW).status == 302, "a claim that is not proven changes nothing"
    server.made("domains?workspace=other", host=ON_WWW["Host"])
    assert server.visit("sale", ON_WWW).status == 404
    other.create(TARGET + "/www", custom_alias="sale", domain=ON_WWW["Host"])
    assert server.visit("sale", ON_WWW).headers["Location"] == TARGET + "/www"
    assert server.visit("sale", ON_HOST).headers["Location"] == TARGET


@pytest.mark.embedded
def test_a_www_host_that_is_the_base_urls_stays_the_default_domain(linnet):
    server = linnet.serve("--base-url", "https://www." + HOST)
    add_acme(server).create(custom_alias="sale", domain=HOST)
    link = server.create(TARGET + "/default", custom_alias="sale")
    assert server.visit("sale", ON_WWW).headers["Location"] == TARGET + "/default"
    assert server.api("POST", "bans", {"short_url": link["short_url"]}, ON_WWW).status == 200
    assert server.visit("sale", ON_WWW).status == 403
    assert server.visit("sale", ON_HOST).status == 302


@pytest.mark.embedded
def test_a_www_host_is_ours_for_loops_and_for_certificates(server, acme):
    on_www = f"https://www.{HOST}/"
    assert acme.api("POST", "urls", {"long_url": on_www + "sale"}).status == 400
    for fields in [{"root_url": on_www}, {"not_found_url": on_www + "{path}"}]:
        assert acme.api("PATCH", "domains/" + HOST, fields).error == (400, "INVALID_URL"), fields
    for host, status in {"www." + HOST: 200, "www.www." + HOST: 404, "www.other.example": 404}.items():
        assert server.visit(".well-known/linnet/domain?domain=" + host).status == status, host


def check_refuses_destination(owner, url, status, error):
    for name in DESTINATIONS:
        reply = owner.api("PATCH", "domains/" + HOST, {name: url})
        assert (reply.status, reply.json.get("error")) == (status, error), name
    for name in ["baseUrlRedirect", "regular404Redirect", "invalidShortUrlRedirect"]:
        body = {"domain": HOST, name: url}
        reply = owner.using("").api("PATCH", "/rest/v3/domains/redirects", body, {"X-Api-Key": owner.key})
        assert reply.json.get("type") == "https://shlink.io/api/error/invalid-data", name
    stored = owner.api("GET", "domains/" + HOST).json
    assert [stored[name] for name in DESTINATIONS] == [None] * 3


@pytest.mark.embedded
def test_a_domain_cannot_be_pointed_at_a_blocked_host(server, acme):
    server.api("POST", "bans", {"host": "bad.example"})
    check_refuses_destination(acme, "https://www.bad.example/{path}", 403, "URL_BLOCKED")
    by_admin = server.api("PATCH", "domains/127.0.0.1", {"not_found_url": "https://bad.example/"})
    assert by_admin.error == (403, "URL_BLOCKED")


@pytest.mark.embedded
@pytest.mark.heavy
def test_a_domain_cannot_be_pointed_at_a_host_with_a_private_address(linnet, services):
    resolver = services.start(Dnsmasq, "--host-record=private.example,10.1.2.3")
    acme = add_acme(linnet.serve(LINNET_SAFETY_DNS_CHECK="true", LINNET_SAFETY_DNS_SERVERS=resolver.address))
    # A look-up that takes over a second lets its host through, and an answer is kept.
    eventually(lambda: acme.api("POST", "urls", {"long_url": "https://private.example/"}).status == 400)
    check_refuses_destination(acme, "https://private.example/", 400, "INVALID_URL")


@pytest.mark.embedded
def test_only_a_trusted_workspace_may_point_a_domain_at_a_doubtful_host(linnet, services):
    google = services.start(Vendors)
    google.threats = {"evil.example/": b""}
    server = linnet.serve(
        LINNET_SCAN_SERVICE="safe_browsing", LINNET_SCAN_API_KEY=KEY, LINNET_SCAN_URL=google.url
    )
    acme = add_acme(server)
    for url in ["https://evil.example/", "https://bit.ly/{path}", "https://аррӏе.com/"]:
        check_refuses_destination(acme, url, 403, "URL_BLOCKED")
    assert acme.api("PATCH", "domains/" + HOST, {"root_url": TARGET}).status == 200
    server.api("PATCH", "workspaces/acme", {"is_trusted": True})
    assert acme.api("PATCH", "domains/" + HOST, {"not_found_url": "https://bit.ly/{path}"}).status == 200


@pytest.mark.embedded
def test_a_destination_is_not_followed_while_its_host_is_blocked(linnet):
    def statuses():
        return [server.visit(path, ON_HOST).status for path in ["", "absent", "over"]]

    file = linnet.home / "blocked"
    file.write_text("")
    server = linnet.serve(LINNET_SAFETY_BLOCK_FILES=file)
    acme = add_acme(server)
    add_expired_link(acme)
    acme.api("PATCH", "domains/" + HOST, dict.fromkeys(DESTINATIONS, "https://old.example/{path}"))
    followed, plain_pages = [302] * 3, [200, 404, 403]
    assert statuses() == followed

    for path, body in {"rules": {"pattern": "old.example"}, "bans": {"host": "old.example"}}.items():
        server.api("POST", path, body)
        assert statuses() == plain_pages, path
        (rule,) = server.every_item("rules")
        server.api("DELETE", f"rules/{rule['id']}")
        assert statuses() == followed, path
    file.write_text("old.example")
    eventually(lambda: statuses() == plain_pages)


@pytest.mark.embedded
def test_a_destination_is_held_against_the_rules_with_its_path_filled_in(server, acme):
    for owner, host in [(acme, HOST), (server, "127.0.0.1")]:
        owner.api("PATCH", "domains/" + host, {"not_found_url": "https://forms.example/d/{path}"})
    server.made("rules", pattern="forms.example/d/evil")
    for headers in [ON_HOST, {}]:
        assert [server.visit(path, headers).status for path in ["fine", "evil", "%65vil"]] == [302, 404, 404]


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


def create_on_host(owner, alias):
    return owner.api("POST", "urls", {"long_url": TARGET, "domain": HOST, "custom_alias": alias})


@pytest.mark.shards
def test_a_create_that_outlasts_its_domain_leaves_no_link(linnet):
    with socket.socket(type=socket.SOCK_DGRAM) as silent_resolver, ThreadPoolExecutor(1) as pool:
        silent_resolver.bind(("127.0.0.1", 0))
        silent_resolver.settimeout(PATIENCE)
        address = "%s:%d" % silent_resolver.getsockname()
        server = linnet.serve(LINNET_SAFETY_DNS_CHECK="true", LINNET_SAFETY_DNS_SERVERS=address)
        acme = add_acme(server)
        creating = pool.submit(create_on_host, acme, "stray")
        silent_resolver.recv(512)
        removal, create = acme.api("DELETE", "domains/" + HOST), creating.result()
    if removal.status == 409:
        pytest.skip("the create stopped waiting for DNS before the removal came")
    assert removal.status == 204
    assert 400 <= create.status < 500
    server.made("domains", host=HOST)
    assert server.visit("stray", ON_HOST).status in (404, 410)
    assert acme.codes() == []


def test_a_create_and_its_domains_removal_never_both_succeed(server, acme):
    with ThreadPoolExecutor(1) as pool:
        for alias in [f"race-{number}" for number in range(20)]:
            creating = pool.submit(create_on_host, acme, alias)
            removal, create = acme.api("DELETE", "domains/" + HOST), creating.result()
            if create.status == 201:
                assert removal.status == 409
                assert server.visit(alias, ON_HOST).status == 302
                assert acme.api("DELETE", f"urls/{alias}?domain={HOST}").status == 204
            elif removal.status == 204:
                server.made("domains?workspace=acme", host=HOST)
            assert acme.codes() == []


def test_a_link_that_outlived_its_domain_is_not_served_for_the_next_owner(linnet, server, acme):
    acme.create(custom_alias="stray", domain=HOST, forward_path=True)
    acme.api("DELETE", "urls/stray?domain=" + HOST)
    acme.api("DELETE", "domains/" + HOST)
    server.made("domains", host=HOST)
    server.stop()
    Stores(linnet).change("UPDATE links SET is_deleted = 0")

    server = linnet.serve()
    # The second is answered from the cache.
    for path in ["stray", "stray", "stray/more", "stray+"]:
        assert server.visit(path, ON_HOST).status == 410, path
    assert server.api("DELETE", "domains/" + HOST).status == 204
    server.made("domains?workspace=acme", host=HOST)
    assert server.visit("stray", ON_HOST).status == 302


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
