import pytest

from harness import NO_ARCHIVING, TARGET, eventually


@pytest.mark.embedded
def test_an_installation_moves_whole(linnet, shared_postgres, database):
    url = shared_postgres.url(database)
    server = linnet.serve("--base-url", "https://sho.rt", *NO_ARCHIVING)
    team = server.new_team("team")
    team.create(custom_alias="café", title="Ünïcode", tags=["a", "b"], metadata={"n": 1})
    server.api("POST", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{n}"} for n in range(1000)]})
    clicked, deleted, archived, limited = (
        server.create(max_clicks=most)["short_code"] for most in (None, None, 9, 9)
    )
    keyed = server.api("POST", "urls", {"long_url": TARGET}, {"Idempotency-Key": "once"}).json
    server.visit_many(
        [(code, "Referer: https://news.example/\r\n") for code in [clicked] * 50 + [archived, limited]]
    )
    server.visit("missed")
    server.api("DELETE", "urls/" + deleted)
    server.api("PATCH", "urls/" + archived, {"expires_at": "2020-01-01T00:00:00Z"})
    server.await_clicks(52)
    assert "in use" in linnet.run("move", "--to", url).stderr
    server.stop()
    server = linnet.serve("--base-url", "https://sho.rt")
    eventually(lambda: server.metric("linnet_links_archived_total"))

    def everything(one):
        period = "?from=2020-01-01&to=2100-01-01&interval=month"
        lists = [
            "urls",
            "urls?status=deleted",
            "urls?workspace=team&q=%C3%BCn",
            "audit",
            f"urls/{clicked}/clicks",
        ]
        others = ["keys?workspace=team", "workspaces", "stats" + period]
        return [one.every_item(path) for path in lists] + [one.api("GET", path).json for path in others]

    before = everything(server)
    server.stop()
    assert "linnet move" in linnet.run("serve", "--listen", "127.0.0.1:0", LINNET_STORE_URL=url).stderr
    moved = linnet.run("move", "--to", url)
    assert moved.returncode == 0 and "Verifying links: 1006 of 1006" in moved.stderr
    assert "moved to PostgreSQL" in linnet.run("serve", "--listen", "127.0.0.1:0").stderr
    again = linnet.run("move", "--to", url)
    assert again.returncode == 1 and "already" in again.stderr

    # Nothing is needed of the old directory, not even for the admin key.
    server = linnet.serve("--base-url", "https://sho.rt", "--data", linnet.home / "new", LINNET_STORE_URL=url)
    assert everything(server) == before and before[-1]["clicks"] == 52
    assert server.using(team.key).codes() == ["café"] and server.visit(deleted).status == 410
    assert server.api("POST", "urls", {"long_url": TARGET}, {"Idempotency-Key": "once"}).json == keyed
    assert server.create()["short_code"] not in {link["short_code"] for link in before[0]}
    assert server.visit(clicked).status == 302
    eventually(lambda: server.clicks(clicked) == 51)


@pytest.mark.embedded
def test_a_move_that_fails_moves_nothing(linnet, server, shared_postgres, database):
    code = server.create()["short_code"]
    server.stop()
    shared_postgres.sql("CREATE TABLE audit (ours text)", database)
    failed = linnet.run("move", "--to", shared_postgres.url(database))
    assert failed.returncode == 1 and "database of its own" in failed.stderr
    assert shared_postgres.sql("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'", database) == "1"
    assert linnet.serve().visit(code).status == 302


def test_click_history_moves_to_clickhouse(linnet, server, clickhouse_url):
    code = server.create()["short_code"]
    server.visit_many(
        [(code, f"Referer: https://r{n % 7}.example/\r\nX-Forwarded-For: 18.9.0.{n}\r\n") for n in range(200)]
    )
    server.await_clicks(200)

    def figures(one):
        return one.api("GET", "stats?from=2020-01-01&to=2100-01-01&interval=month").json, one.every_item(
            f"urls/{code}/clicks"
        )

    before = figures(server)
    server.stop()
    moved = linnet.run("move", "--to", clickhouse_url)
    assert moved.returncode == 0 and "verifying clicks" in moved.stderr
    server = linnet.serve(LINNET_CLICKHOUSE_URL=clickhouse_url)
    assert figures(server) == before and server.clicks(code) == 200
    server.visit(code)
    eventually(lambda: server.clicks(code) == 201)


@pytest.mark.embedded
def test_a_move_leaves_statistics_for_the_planner(linnet, server, shared_postgres, database):
    server.create()
    server.stop()
    assert linnet.run("move", "--to", shared_postgres.url(database)).returncode == 0
    analysed = shared_postgres.sql("SELECT DISTINCT tablename FROM pg_stats", database).split()
    assert {"links", "audit"} <= set(analysed)


@pytest.mark.embedded
@pytest.mark.parametrize("order", ["newest", "oldest"])
def test_a_page_by_age_reads_few_rows_without_statistics(linnet, shared_postgres, database, order):
    def of_index(column):
        query = f"SELECT {column} FROM pg_stat_user_indexes WHERE indexrelname = 'links_by_age'"
        return int(shared_postgres.sql(query, database))

    server = linnet.serve(LINNET_STORE_URL=shared_postgres.url(database))
    shared_postgres.sql("ALTER TABLE links SET (autovacuum_enabled = off)", database)
    for _ in range(5):
        server.api("POST", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{n}"} for n in range(1000)]})
    assert len(server.api("GET", f"urls?limit=10&sort={order}").json["items"]) == 10
    # PostgreSQL publishes a session's counts when it ends.
    server.stop()
    eventually(lambda: of_index("idx_scan"))
    assert of_index("idx_tup_read") < 100
