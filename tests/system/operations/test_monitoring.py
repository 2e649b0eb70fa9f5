import json
import os
import re
import subprocess
import urllib.parse
import urllib.request

import pytest
import yaml
from services.daemon import Daemon
from services.postgres import Postgres

from faults import Proxy
from full_node import serve_with_everything
from harness import ROOT, TARGET, eventually, get

pytestmark = pytest.mark.embedded
RULES = ROOT / "deploy/prometheus/rules.yml"


class Prometheus(Daemon):
    def __init__(self, folder, targets):
        super().__init__(folder)
        settings = yaml.safe_load((RULES.parent / "prometheus.yml").read_text())
        settings |= {
            "global": {"scrape_interval": "500ms", "evaluation_interval": "1s"},
            "rule_files": [str(RULES)],
        }
        settings["scrape_configs"][0]["static_configs"] = [{"targets": targets}]
        (self.folder / "prometheus.yml").write_text(yaml.safe_dump(settings))
        flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        self.launch("prometheus", *flags, f"--web.listen-address=127.0.0.1:{self.port}")
        eventually(lambda: "ready to receive" in self.log())

    def query(self, text):
        url = f"http://127.0.0.1:{self.port}/api/v1/query?" + urllib.parse.urlencode({"query": text})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as reply:
            return json.load(reply)["data"]["result"]


def rules():
    return [rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]]


def test_prometheus_scrapes_every_series_that_is_asked_for(linnet, services, shared_postgres, database):
    server, embedded = serve_with_everything(linnet, shared_postgres, database)
    targets = [re.search(r"Metrics are at http://(.*)/metrics", one.log())[1] for one in [server, embedded]]
    prometheus = services.start(Prometheus, targets)
    server.visit(server.create(custom_alias="día")["short_code"].replace("í", "%C3%AD"))
    eventually(lambda: prometheus.query('linnet_top_link_clicks{code="día"} == 1'))
    eventually(lambda: len(prometheus.query("up == 1")) == len(targets))
    for one in [server, embedded]:
        subprocess.run(["promtool", "check", "metrics"], input=one.api("GET", "/metrics").body, check=True)

    dashboard = json.loads((ROOT / "deploy/grafana/dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", [])]
    queries = [query.replace("$__rate_interval", "1m").replace("$node", ".*") for query in queries]
    for query in queries:
        eventually(lambda: prometheus.query(query))
    for query in queries + [rule["expr"] for rule in rules()]:
        for selector in re.findall(r"(?<![:\w])linnet_\w+(?:\{.*?\})?", query):
            assert prometheus.query(selector), selector


@pytest.mark.heavy
def test_every_alert_has_a_test_that_passes_and_an_entry_in_the_runbook():
    tests = RULES.with_name("rules_test.yml")
    subprocess.run(["promtool", "test", "rules", tests], check=True)
    alerts = {rule["alert"] for rule in rules() if "alert" in rule}
    assert {test["name"] for test in yaml.safe_load(tests.read_text())["tests"]} == alerts
    assert set(re.findall(r"`(Linnet\w+)`", (ROOT / "docs/guides/runbook.md").read_text())) == alerts


def test_requests_are_counted_by_service(linnet):
    server = linnet.serve("--set", "auth.anonymous=true")
    code = server.create()["short_code"]
    server.using("").create()
    server.api("POST", "urls", {"long_url": "nonsense"})
    server.request("GET", f"/rest/v3/short-urls/shorten?apiKey={server.key}&longUrl={TARGET}")
    server.visit_many([(code, "")] * 3)
    server.visit("unknown")
    server.api("GET", f"urls/{code}/stats")
    server.api("GET", "urls")
    for service, count, refused in [("create", 4, 1), ("redirect", 4, 1), ("analytics", 1, 0), ("api", 1, 0)]:
        assert server.metric(f'linnet_request_duration_seconds_count{{service="{service}"}}') == count
        assert server.metric(f'linnet_requests_refused_total{{service="{service}"}}') == refused
    assert server.metric('linnet_links_by_creator_total{creator="known"}') == 2
    assert server.metric('linnet_links_by_creator_total{creator="anonymous"}') == 1
    assert server.metric("linnet_first_resolve_seconds_count") == 1
    assert server.import_file(TARGET + "/imported").json["created"] == 1
    assert server.metric('linnet_links_by_creator_total{creator="known"}') == 2


def test_only_ten_links_are_named(server):
    codes = [server.create()["short_code"] for _ in range(12)]
    server.visit_many([(code, "") for clicks, code in enumerate(codes, 1) for _ in range(clicks)])

    def top():
        text = server.api("GET", "/metrics").body.decode()
        return dict(re.findall(r'linnet_top_link_clicks\{domain="127.0.0.1",code="(\w+)"\} (\d+)', text))

    eventually(lambda: top() == {code: str(clicks) for clicks, code in enumerate(codes, 1) if clicks > 2})


@pytest.mark.heavy
def test_each_lag_grows_while_its_source_is_away(linnet, services):
    primary = services.start(Postgres, fsync="off")
    replica, line = services.start(Postgres, primary), services.start(Proxy, primary)
    server = linnet.node(
        LINNET_STORE_URL=primary.url().replace(str(primary.port), str(line.port)),
        LINNET_STORE_REPLICA_URLS=replica.url(),
    )
    replica_lag = 'linnet_replica_lag_seconds{replica="1"}'
    replica.sql("SELECT pg_wal_replay_pause()")
    eventually(lambda: replica.sql("SELECT pg_get_wal_replay_pause_state()") == "paused")
    code = server.create()["short_code"]
    assert server.visit(code).status == 302
    eventually(lambda: server.metric(replica_lag) > 1.5)
    line.cut()
    assert server.visit(code).status == 302
    lags = ["linnet_feed_lag_seconds", "linnet_click_lag_seconds", replica_lag]
    eventually(lambda: all(server.metric(lag) > 1.5 for lag in lags))

    failed = server.visit("unknown")
    eventually(lambda: failed.headers["X-Request-Id"] in server.log())
    assert server.metric('linnet_requests_failed_total{service="redirect"}') == 1
    line.mend()
    replica.sql("SELECT pg_wal_replay_resume()")
    eventually(lambda: all(server.metric(lag) < 1 for lag in lags))


def test_the_access_log_has_each_responses_id_and_nothing_private(linnet):
    server = linnet.serve("--set", "log.access_percent=100")
    made = server.api("POST", "urls", {"long_url": TARGET + "?private", "custom_alias": "private-code"})
    visitor = {"X-Forwarded-For": "203.0.113.9", "Referer": "https://private.example/"}
    replies = [made, *(server.visit("private-code?private", visitor) for _ in range(2))]
    replies += [
        server.request("GET", "/yourls-api.php?signature=" + server.key),
        server.request("private", "/"),
    ]
    replies += [server.visit("healthz", {"X-Request-Id": given}) for given in ["from-the-proxy", 'private"']]
    with server.connect() as wire:
        wire.send(get("/private", "broken\r\n"))
        replies.append(wire.reply())
    assert server.stop() == 0

    lines = {line["request_id"]: line for line in server.log_lines() if "status" in line}
    assert [lines[reply.headers["X-Request-Id"]]["status"] for reply in replies] == [
        r.status for r in replies
    ]
    assert len(lines) == len(replies) and lines["from-the-proxy"]["method"] == "GET"
    line = lines[made.headers["X-Request-Id"]]
    assert (line["route"], line["service"], line["level"]) == ("/api/v1/urls", "create", "info")
    requests = json.dumps(lines)
    assert not any(text in requests for text in ["private", "203.0.113.9", "127.0.0.1", server.key])


def test_the_access_log_is_sampled_and_can_be_text(linnet):
    server = linnet.serve("--set", "log.format=text", "--set", "log.slow_ms=60000")
    server.visit_many([(server.create()["short_code"], "")] * 20_000)
    assert server.stop() == 0
    assert 100 < len(re.findall(r"Z info: A request was answered\. request_id=\w{16} ", server.log())) < 300


def test_a_log_that_nobody_reads_stops_nothing(linnet, tmp_path):
    os.mkfifo(pipe := tmp_path / "log")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as unread:
        wrapper = ["sh", "-c", f'exec "$@" 2>{pipe}', "sh"]
        server = linnet.serve("--set", "log.access_percent=100", wrapper=wrapper)
        server.visit_many([(server.create()["short_code"], "")] * 2000)
        server.await_clicks(2000)
        assert server.stop() == 0
        assert 100 < len([json.loads(line) for line in unread.read().splitlines()]) < 2000
