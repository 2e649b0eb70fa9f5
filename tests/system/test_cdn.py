import pytest
from services.daemon import Daemon, free_port

from harness import ROOT, eventually
from vendors import KEY, Vendors


class Varnish(Daemon):
    def __init__(self, folder, port, backend):
        super().__init__(folder, port)
        rules = self.folder / "linnet.vcl"
        rules.write_text((ROOT / "deploy/varnish.vcl").read_text().replace("8080", str(backend)))
        flags = [
            "-F",
            "-j",
            "none",
            "-T",
            "none",
            "-s",
            "malloc,16m",
            "-n",
            self.folder / "work",
            "-f",
            rules,
        ]
        self.launch("/usr/sbin/varnishd", *flags, "-a", f"127.0.0.1:{port}")

    def stop(self):
        """A kill would leave its child behind."""
        self.process.terminate()
        self.process.wait()


def test_varnish_serves_a_cached_redirect_until_the_link_is_deleted(linnet, services):
    port = free_port()
    server = linnet.serve(LINNET_CDN_KIND="http", LINNET_CDN_URLS=f"http://127.0.0.1:{port}")
    services.start(Varnish, port, server.address[1])
    front = server.using("")
    front.address = ("127.0.0.1", port)
    code, other = (server.create(redirect_type=301)["short_code"] for _ in range(2))
    paths = [code, code + "?utm_source=x", other]
    assert {front.visit(path).status for path in paths * 5} == {301}
    assert server.metric('linnet_visits_total{outcome="redirected"}') == 3

    assert server.api("DELETE", "urls/" + code).status == 204
    eventually(lambda: [front.visit(path).status for path in paths] == [410, 410, 301])
    assert server.metric('linnet_visits_total{outcome="redirected"}') == 3


@pytest.mark.embedded
@pytest.mark.parametrize("kind, header", [("cloudflare", "Cache-Tag"), ("fastly", "Surrogate-Key")])
def test_a_purge_is_retried_through_errors_and_a_crash(linnet, services, kind, header):
    vendor = services.start(Vendors)
    linnet.environment |= {
        "LINNET_CDN_KIND": kind,
        "LINNET_CDN_IDS": "abc",
        "LINNET_CDN_TOKEN": KEY,
        "LINNET_CDN_URLS": vendor.url,
    }
    server = linnet.serve()
    codes = [server.create(redirect_type=308)["short_code"] for _ in range(5)]
    tags = [server.visit(code).headers[header] for code in codes]
    assert header not in server.visit(server.create()["short_code"]).headers

    vendor.fault = (429, {"success": False})
    for code, change in zip(
        codes, [{"long_url": "https://example.org/"}, {"status": "disabled"}, {"status": "banned"}]
    ):
        assert server.api("PATCH", "urls/" + code, change).status == 200
    server.api("DELETE", "urls/" + codes[3])
    for count, fault in enumerate([(500, b""), "silence", None], 1):
        eventually(lambda: len(vendor.requests) >= count)
        vendor.fault = fault
    assert server.metric('linnet_breaker_open{service="cdn"}') == 1 and KEY not in server.log()
    server.stop(9)
    linnet.serve()
    eventually(lambda: set(vendor.purged) == set(tags[:4]))
