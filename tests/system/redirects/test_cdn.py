import time

import pytest
from services.daemon import free_port

from harness import TARGET, eventually
from sample_proxies import Varnish
from vendors import KEY, MOST_TAGS, TOKENS_PER_MINUTE, ZONES, PlainCache, Vendors

TAG_FIELDS = {"cloudflare": "Cache-Tag", "fastly": "Surrogate-Key", "http": "Surrogate-Key"}
IN_NO_ZONE = "go.elsewhere.example"


@pytest.mark.heavy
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


class Cdn:
    """A server, and the vendor that it sends purges to."""

    def __init__(self, server, vendor, kind):
        self.server, self.vendor, self.tag_field = server, vendor, TAG_FIELDS[kind]

    def add_domains(self, *hosts):
        for host in hosts:
            self.server.made("domains", host=host)

    def change_a_link(self, host=None, **change):
        """Makes one that may be cached, changes it, and gives its tag."""
        code = self.server.create(redirect_type=301, domain=host)["short_code"]
        tag = self.server.visit(code, {"Host": host} if host else {}).headers[self.tag_field]
        path = f"urls/{code}?domain={host}" if host else f"urls/{code}"
        assert self.server.api("PATCH", path, change or {"long_url": TARGET + "/edited"}).status == 200
        return tag

    def await_purge(self, tag, *caches):
        eventually(lambda: all(tag in self.vendor.purged(cache) for cache in caches))

    def zones_told_of(self, *tags):
        """For each tag. Zones take changes in order, so a last change that goes to all ends the wait."""
        self.add_domains(IN_NO_ZONE)
        self.await_purge(self.change_a_link(IN_NO_ZONE), *ZONES)
        return [{zone for zone in ZONES if tag in self.vendor.purged(zone)} for tag in tags]


@pytest.fixture
def vendor(services):
    return services.start(Vendors)


@pytest.fixture
def behind(linnet, services, vendor):
    """Starts a server behind caches of some kind. Its base URL is in the first zone."""

    def start(kind, caches):
        settings = {"KIND": kind, "IDS": ",".join(caches), "TOKEN": KEY, "URLS": vendor.url}
        if kind == "http":
            urls = [services.start(PlainCache, vendor, name).url for name in caches]
            settings = {"KIND": kind, "URLS": ",".join(urls)}
        linnet.environment |= {"LINNET_CDN_" + name: value for name, value in settings.items()}
        linnet.environment["LINNET_HTTP_BASE_URL"] = "http://s.brand0.example"
        return Cdn(linnet.serve(), vendor, kind)

    return start


@pytest.fixture
def cloudflare(behind):
    return behind("cloudflare", ZONES)


@pytest.mark.embedded
@pytest.mark.parametrize("kind", ["cloudflare", "fastly"])
def test_a_purge_is_retried_through_errors_and_a_crash(linnet, behind, vendor, kind):
    server, header = behind(kind, ["zone0"]).server, TAG_FIELDS[kind]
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
        eventually(lambda: sum("/purge" in path for path in vendor.requests) >= count)
        vendor.fault = fault
    assert server.metric('linnet_breaker_open{service="cdn"}') == 1 and KEY not in server.log()
    server.stop(9)
    linnet.serve()
    eventually(lambda: set(vendor.purged("zone0")) == set(tags[:4]))


@pytest.mark.embedded
def test_a_link_goes_only_to_the_zones_that_cover_its_host(cloudflare):
    hosts = ["go.brand3.example", "brand4.example", "notbrand5.example"]
    cloudflare.add_domains(*hosts)
    cloudflare.vendor.tokens = 1000
    below_a_zone, a_zone_itself, only_alike = cloudflare.zones_told_of(*map(cloudflare.change_a_link, hosts))
    assert below_a_zone == {"zone3"}
    assert a_zone_itself == {"zone4"}
    assert only_alike == set(ZONES)


@pytest.mark.embedded
def test_the_default_domains_links_also_go_to_zones_that_cover_no_custom_domain(cloudflare):
    cloudflare.add_domains("go.brand0.example", *(f"go.brand{number}.example" for number in range(1, 10)))
    assert cloudflare.zones_told_of(cloudflare.change_a_link()) == [{"zone0", "zone10", "zone11"}]


@pytest.mark.embedded
def test_a_zone_whose_name_cannot_be_had_gets_every_link(behind, vendor):
    vendor.unreadable = {"zone7"}
    cloudflare = behind("cloudflare", ZONES)
    cloudflare.add_domains("go.brand3.example")
    assert cloudflare.zones_told_of(cloudflare.change_a_link("go.brand3.example")) == [{"zone3", "zone7"}]


@pytest.mark.embedded
def test_three_edits_and_a_ban_fit_in_the_free_plans_bucket(cloudflare):
    host = "go.brand11.example"
    cloudflare.add_domains(host)
    for change in [{}, {}, {}, {"status": "banned"}]:
        cloudflare.await_purge(cloudflare.change_a_link(host, **change), "zone11")
    assert cloudflare.vendor.refusals() == []


@pytest.mark.embedded
def test_purges_go_on_from_the_zone_that_was_refused(cloudflare, vendor):
    vendor.tokens = TOKENS_PER_MINUTE
    cloudflare.add_domains(IN_NO_ZONE)
    tag = cloudflare.change_a_link(IN_NO_ZONE)

    def is_everywhere():
        if vendor.purges and vendor.purges[-1].status == 429 and vendor.tokens == 0:
            vendor.pass_a_minute()
        return all(map(vendor.purged, ZONES))

    eventually(is_everywhere)
    assert {zone: vendor.purged(zone) for zone in ZONES} == dict.fromkeys(ZONES, [tag])
    after_refusals = [then for first, then in zip(vendor.purges, vendor.purges[1:]) if first.status == 429]
    assert [one.cache for one in after_refusals] == [one.cache for one in vendor.refusals()]


@pytest.mark.embedded
def test_every_zone_rests_for_as_long_as_a_refusal_asks(cloudflare, vendor):
    vendor.tokens, vendor.retry_after = 0, 60
    cloudflare.add_domains(IN_NO_ZONE)
    cloudflare.change_a_link(IN_NO_ZONE)
    eventually(vendor.refusals)
    vendor.pass_a_minute()
    # Without Retry-After, the first rest is one second.
    time.sleep(1.7)
    assert [one.status for one in vendor.purges] == [429]


@pytest.mark.embedded
def test_changes_that_wait_share_requests(cloudflare, vendor):
    count, vendor.tokens = MOST_TAGS + 20, 0
    cloudflare.add_domains("go.brand11.example")
    for version in ("old", "new"):
        rows = "".join(f"link-{number},{TARGET}/{version}\n" for number in range(count))
        cloudflare.server.import_file("code,url\n" + rows, "domain=go.brand11.example&on_conflict=update")
    eventually(vendor.refusals)
    vendor.pass_a_minute()
    eventually(lambda: len(set(vendor.purged("zone11"))) == count)
    assert len(vendor.purged("zone11")) == count


@pytest.mark.embedded
@pytest.mark.parametrize("kind", ["fastly", "http"])
def test_a_dead_cache_holds_up_no_other_and_each_gets_a_change_once(linnet, behind, vendor, kind):
    vendor.down = {"zone1"}
    cdn = behind(kind, ["zone0", "zone1", "zone2"])
    first = cdn.change_a_link()
    cdn.await_purge(first, "zone0", "zone2")
    second = cdn.change_a_link()
    cdn.await_purge(second, "zone0", "zone2")
    assert cdn.server.stop() == 0

    vendor.down = set()
    linnet.serve()
    cdn.await_purge(second, "zone1")
    assert vendor.purged("zone0") == [first, second]
    assert sorted(vendor.purged("zone1")) == sorted([first, second])
    assert vendor.purged("zone2") == [first, second]


@pytest.mark.embedded
def test_a_plain_cache_forgets_a_custom_domains_link_under_www_too(behind, vendor):
    cdn = behind("http", ["varnish"])
    cdn.add_domains("go.acme.example")
    cdn.server.create(custom_alias="sale", domain="go.acme.example")
    cdn.server.api("DELETE", "urls/sale?domain=go.acme.example")
    cdn.await_purge(cdn.change_a_link(), "varnish")
    urls = {one.url for one in vendor.purges if one.url.endswith("/sale")}
    assert urls == {"go.acme.example/sale", "www.go.acme.example/sale"}
