import http.client
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, suppress

import pytest

from harness import PATIENCE, TARGET, eventually, get
from https import OverTls

pytestmark = pytest.mark.embedded


def connect(server, authority, host="localhost", session=None, context=None):
    context = context or ssl.create_default_context(cafile=authority.root)
    plain = socket.create_connection(("127.0.0.1", server.secure_port), PATIENCE)
    return context.wrap_socket(plain, server_hostname=host, session=session, suppress_ragged_eofs=False)


def certificate_for(server, authority, host):
    context = ssl.create_default_context(cafile=authority.root)
    context.check_hostname = False
    with connect(server, authority, host, context=context) as wire:
        return wire.getpeercert()


def names_for(server, authority, host):
    return [name for _, name in certificate_for(server, authority, host)["subjectAltName"]]


def read_to_end(wire):
    """Fails unless the server says that it is the end."""
    return b"".join(iter(lambda: wire.recv(65536), b""))


@pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
def test_links_are_made_and_followed_over_https(serve_tls, authority, version):
    server = serve_tls()
    context = ssl.create_default_context(cafile=authority.root)
    context.maximum_version = version
    with closing(http.client.HTTPSConnection("localhost", server.secure_port, context=context)) as client:
        client.sock = connect(server, authority, context=context)
        body = f'{{"long_url": "{TARGET}", "custom_alias": "safe"{" " * 500_000}}}'
        client.request("POST", "/api/v1/urls", body, {"Authorization": "Bearer " + server.key})
        assert f'"https://localhost:{server.secure_port}/safe"' in client.getresponse().read().decode()
        session = client.sock.session
    with connect(server, authority, session=session, context=context) as wire:
        assert wire.session_reused
        wire.sendall((get("/safe") * 3000 + get("/safe", "Connection: close\r\n")).encode())
        assert read_to_end(wire).count(b"Location: " + TARGET.encode()) == 3001


def test_a_client_that_has_said_all_gets_its_answer_and_the_end(serve_tls, authority):
    with connect(serve_tls(), authority) as wire:
        wire.sendall(get("/healthz").encode())
        socket.socket.shutdown(wire, socket.SHUT_WR)
        assert read_to_end(wire).startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize("count", [1, 3000])
def test_requests_in_the_packet_that_ends_the_handshake_are_answered(serve_tls, authority, count):
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    context = ssl.create_default_context(cafile=authority.root)
    client = context.wrap_bio(incoming, outgoing, server_hostname="localhost")
    with socket.create_connection(("127.0.0.1", serve_tls().secure_port), PATIENCE) as wire:
        while client.version() is None:
            try:
                client.do_handshake()
            except ssl.SSLWantReadError:
                wire.sendall(outgoing.read())
                incoming.write(wire.recv(65536))
        client.write((get("/healthz") * (count - 1) + get("/healthz", "Connection: close\r\n")).encode())
        wire.sendall(outgoing.read())
        incoming.write(read_to_end(wire))
    assert b"".join(iter(lambda: client.read(65536), b"")).count(b"HTTP/1.1 200") == count
    assert client.session.has_ticket


def test_each_domain_gets_its_own_certificate(serve_tls, authority, tmp_path):
    folder = tmp_path / "live"
    authority.issue(folder / "one", "one.example", "WWW.one.example")
    authority.issue(folder, "*.two.example", files=["two.crt", "two.key"], kind="rsa")
    authority.issue(folder / "old", "one.example", days=2)
    server = serve_tls(LINNET_TLS_DIR=str(folder))
    for host in ["one.example", "ONE.example", "www.one.example"]:
        assert names_for(server, authority, host) == ["one.example", "WWW.one.example"]
    assert names_for(server, authority, "go.two.example") == ["*.two.example"]
    for host in ["two.example", "a.b.two.example", "other.example", None]:
        assert names_for(server, authority, host) == ["localhost"]


def test_certificates_are_reloaded_and_a_bad_one_changes_nothing(serve_tls, authority, tmp_path):
    folder = tmp_path / "live"
    server = serve_tls(LINNET_TLS_DIR=str(folder), LINNET_HTTP_HEAD_TIMEOUT_SECONDS="600")
    expiry = server.metric("linnet_tls_expiry_time_seconds")
    with connect(server, authority) as earlier:
        chain, key = authority.issue(folder / "new", "new.example", days=3)
        authority.issue(tmp_path / "default", "localhost", "renewed.example")
        eventually(lambda: names_for(server, authority, "new.example") == ["new.example"])
        eventually(lambda: names_for(server, authority, "localhost") == ["localhost", "renewed.example"])
        earlier.sendall(get("/healthz").encode())
        assert earlier.recv(65536).startswith(b"HTTP/1.1 200")
    assert server.metric("linnet_tls_expiry_time_seconds") < expiry - 26 * 86400

    shutil.copy(authority.issuer_key, key)
    eventually(lambda: server.metric("linnet_tls_unusable_certificates") == 1)
    assert "is not that of the first certificate" in server.log()
    assert names_for(server, authority, "new.example") == ["new.example"]
    shutil.rmtree(chain.parent)
    eventually(lambda: "localhost" in names_for(server, authority, "new.example"))


def test_unusable_files_stop_the_start_and_say_why(linnet, authority, tmp_path):
    chain, key = authority.issue(tmp_path, "localhost")
    locked, cut, empty = tmp_path / "locked.pem", tmp_path / "cut.pem", tmp_path / "empty"
    subprocess.run(
        ["openssl", "pkey", "-in", key, "-out", locked, "-aes128", "-passout", "pass:x"], check=True
    )
    cut.write_text(chain.read_text()[:-100])
    empty.mkdir()
    for settings, cause in [
        ({"cert": key, "key": chain}, "has no certificate in PEM form"),
        ({"cert": chain}, "has no private key"),
        ({"cert": chain, "key": locked}, "needs a passphrase"),
        ({"cert": chain, "key": authority.issuer_key}, "is not that of"),
        ({"cert": cut, "key": key}, "cut short"),
        ({"cert": chain, "key": tmp_path / "missing"}, "No such file"),
        ({"dir": empty}, "has no certificate that can be read"),
        ({}, "HTTPS needs certificates"),
        ({"cert": chain, "key": key, "listen": ""}, "say where to serve HTTPS"),
    ]:
        flags = [
            f"--set=tls.{name}={value}" for name, value in ({"listen": "127.0.0.1:0"} | settings).items()
        ]
        done = linnet.run("serve", "--listen", "127.0.0.1:0", *flags)
        assert done.returncode and cause in done.stderr, done.stderr


def test_plain_http_and_silence_on_the_secure_port_end_the_connection(serve_tls):
    server = serve_tls("--set", "http.head_timeout_seconds=1")
    for first_words in [get("/").encode(), b"", b"\x16\x03\x01\x02\x00"]:
        with socket.create_connection(("127.0.0.1", server.secure_port), PATIENCE) as wire:
            wire.sendall(first_words)
            # OpenSSL 3.5 gives up before it has read all of a request, and the unread rest causes a reset.
            with suppress(ConnectionResetError):
                assert not read_to_end(wire).startswith(b"HTTP/1.1 2")
    assert server.metric("linnet_tls_handshake_failures_total") == 1


def test_links_work_in_the_clear_but_the_app_moves_to_https(serve_tls, authority):
    server = serve_tls("--base-url", "https://sho.rt", "--set", "http.trusted_proxies=")
    assert server.visit(OverTls(server, "localhost", authority.root).create()["short_code"]).status == 302
    assert server.visit("app/links?q=a").headers["Location"] == "https://sho.rt/app/links?q=a"


def test_acme_challenges_are_served_from_the_webroot(linnet, tmp_path):
    folder = tmp_path / "root/.well-known/acme-challenge"
    folder.mkdir(parents=True)
    (folder / "to-K_en").write_text("proof")
    (folder.parent / "other").write_text("secret")
    server = linnet.serve("--set", f"tls.acme_webroot={tmp_path}/root")
    for host in ["sho.rt", "new.example"]:
        assert server.visit(".well-known/acme-challenge/to-K_en", {"Host": host}).body == b"proof"
    for name in ["", "none", "../other", "..%2Fother"]:
        assert server.visit(".well-known/acme-challenge/" + name).status == 404


def test_a_proxy_can_ask_whether_a_domain_is_ours(linnet):
    server = linnet.serve("--base-url", "https://sho.rt/s")
    server.made("domains", host="bücher.example")
    server.new_team("others").made("domains", host="unproven.example")
    asked = {"sho.rt": 200, "XN--bcher-kva.example.": 200, "unproven.example": 404, "%ff%00": 404, "": 404}
    for host, status in asked.items():
        assert server.visit(".well-known/linnet/domain?domain=" + host).status == status, host
    assert server.visit(".well-known/linnet/domain").status == 400
