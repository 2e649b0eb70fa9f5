import base64
import json
import subprocess
import time

import pytest
from services.redis import Redis

from faults import Proxy
from harness import ROOT, TARGET, eventually, npm_package
from vendors import Vendors

pytestmark = pytest.mark.embedded
TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"


def attributes_of(item):
    return {one["key"]: next(iter(one["value"].values())) for one in item.get("attributes", [])}


def hex_of(text):
    return base64.b64decode(text).hex()


class Collector(Vendors):
    def __init__(self, folder):
        super().__init__(folder)
        self.folder, self.files, self.headers = folder, [], {}

    def route(self, path, _query, headers, body):
        assert (path, headers["Content-Type"]) == ("/v1/traces", "application/x-protobuf")
        file = self.folder / str(len(self.files))
        file.write_bytes(body)
        self.files.append(file)
        self.headers = headers
        return 200, b""

    def traces(self):
        """By request id: the request's span, with its "steps"."""
        schema = npm_package("@opentelemetry/otlp-transformer")
        command = [
            "node",
            ROOT / "tests/system/operations/decode_traces.cjs",
            schema / "build/src/generated/root.js",
        ]
        spans = []
        for line in subprocess.check_output([*command, *self.files], text=True).splitlines():
            [resource] = json.loads(line)["resourceSpans"]
            assert attributes_of(resource["resource"])["service.name"] == "linnet"
            spans += [span | attributes_of(span) for span in resource["scopeSpans"][0]["spans"]]
        requests = [span for span in spans if span["kind"] == "SPAN_KIND_SERVER"]
        for request in requests:
            request["steps"] = [span for span in spans if span.get("parentSpanId") == request["spanId"]]
            assert {step["traceId"] for step in request["steps"]} <= {request["traceId"]}
        return {request["linnet.request_id"]: request for request in requests}

    def trace_of(self, reply):
        eventually(lambda: reply.headers["X-Request-Id"] in self.traces())
        return self.traces()[reply.headers["X-Request-Id"]]


def steps_of(trace):
    return {(step["name"], step.get("linnet.outcome")) for step in trace["steps"]}


@pytest.fixture
def collector(linnet, services):
    started = services.start(Collector)
    linnet.environment |= {"LINNET_TRACES_URL": started.url, "LINNET_LOG_SLOW_MS": "60000"}
    return started


def test_creates_and_a_hundredth_of_redirects_are_traced(linnet, collector):
    server = linnet.serve(LINNET_TRACES_HEADERS="Authorization=Basic a2V5==")
    creates = [server.api("POST", "urls", {"long_url": f"{TARGET}?secret"}) for _ in range(20)]
    code = creates[0].json["short_code"]
    server.visit_many([(code, "")] * 20_000)
    server.api("GET", "urls")
    assert server.stop() == 0

    traces = collector.traces()
    assert collector.headers["Authorization"] == "Basic a2V5=="
    for reply in creates:
        trace = traces.pop(reply.headers["X-Request-Id"])
        assert (trace["name"], trace["http.response.status_code"]) == ("POST /api/v1/urls", "201")
        assert ("store.link.write", None) in steps_of(trace)
        start, end = int(trace["startTimeUnixNano"]), int(trace["endTimeUnixNano"])
        assert time.time() - 600 < start / 1e9 < end / 1e9 < time.time()
    # Seven standard deviations either way.
    assert 100 < len(traces) < 300 and {trace["name"] for trace in traces.values()} == {"GET /{code}"}
    sent = b"".join(file.read_bytes() for file in collector.files)
    assert not any(text.encode() in sent for text in ["secret", code, server.key, "127.0.0.1"])


def test_a_callers_trace_goes_through_every_layer(linnet, collector, services, shared_postgres, database):
    linnet.use_postgres(shared_postgres, database)
    code = linnet.node().create()["short_code"]
    primary = services.start(Proxy, shared_postgres)
    server = linnet.node(
        LINNET_STORE_URL=shared_postgres.url(database).replace(str(shared_postgres.port), str(primary.port)),
        LINNET_STORE_REPLICA_URLS=shared_postgres.url(database),
        LINNET_REDIS_URL=f"redis://127.0.0.1:{services.start(Redis).port}",
    )
    eventually(lambda: server.metric("linnet_filter_ready"))
    sampled = {"traceparent": f"00-{TRACE}-{PARENT}-01"}

    cold = collector.trace_of(server.visit(code, sampled))
    assert (hex_of(cold["traceId"]), hex_of(cold["parentSpanId"])) == (TRACE, PARENT)
    assert {("cache.memory", "miss"), ("cache.filter", "maybe")} <= steps_of(cold)
    assert {"cache.redis", "cache.replica"} <= {name for name, _ in steps_of(cold)}
    assert steps_of(collector.trace_of(server.visit(code, sampled))) == {("cache.memory", "hit")}
    unknown = collector.trace_of(server.visit("unknown", sampled))
    assert {("cache.filter", "absent"), ("feed.catch_up", None)} <= steps_of(unknown)
    assert "status" not in unknown

    primary.cut()
    failed = collector.trace_of(server.visit("unknown", {"traceparent": "nonsense"}))
    assert (failed["http.response.status_code"], failed["status"]) == ("503", {"code": "STATUS_CODE_ERROR"})
    assert "parentSpanId" not in failed
    primary.mend()


def test_a_slow_request_is_traced(linnet, collector):
    server = linnet.serve(LINNET_LOG_SLOW_MS="50")
    with server.connect() as wire:
        wire.send(f"POST /api/v1/lookup HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {server.key}\r\n")
        wire.send("Expect: 100-continue\r\nContent-Length: 12\r\n\r\n")
        assert wire.reply().status == 100
        time.sleep(0.06)
        wire.send('{"codes":[]}')
        assert collector.trace_of(wire.reply())["http.route"] == "/api/v1/lookup"


def test_traces_wait_for_a_busy_collector_and_not_for_one_that_refuses_them(linnet, collector):
    server = linnet.serve()
    collector.fault = 503, b""
    kept = server.api("POST", "urls", {"long_url": TARGET})
    eventually(lambda: server.metric('linnet_breaker_open{service="traces"}') == 1)
    collector.fault = None
    assert collector.trace_of(kept)["linnet.service"] == "create"
    collector.fault = 401, b""
    server.create()
    eventually(lambda: server.metric('linnet_telemetry_dropped_total{kind="trace"}') == 1)
    eventually(lambda: "refused traces with status 401" in server.log())
