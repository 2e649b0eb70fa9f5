"""Makes the records. Each step waits for the work that it starts, so that a snapshot has nothing in flux."""

import signal
from datetime import datetime, timedelta, timezone

from harness import TARGET, eventually
from mmdb import database_of
from passkey import Passkey
from totp import Totp
from vendors import KEY

from .features import features_of
from .stores import Stores

BASE_URL = "https://sho.rt"
HOST = "go.team.example"
PASSWORD = "a long pässphrase"
GUARDED, FORGETFUL, NOT_YET_MAILED = "guarded@example.com", "forgetful@example.com", "waiting@example.com"
YOURLS_TOKEN = "3f9a07c1be"
FUTURE, PAST = "2100-01-01T00:00:00Z", "2020-01-01T00:00:00Z"
PHONE = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Version/17.0 Mobile/15E148 Safari/604.1"
DESKTOP = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
BOT = "Googlebot/2.1"
# More than are counted exactly.
CROWD = 4200
# In days: one for each grain that clicks are kept at.
CLICK_AGES = [3, 60, 200, 500]
CLICKS_IN_OUTBOX = 7


def call(caller, method, path, body=None, headers=None):
    reply = caller.api(method, path, body, headers)
    assert reply.status < 300, (method, path, reply.status, reply.body)
    return reply.json if reply.body else None


def visitor(number, agent=DESKTOP):
    return {"X-Forwarded-For": f"198.18.{number // 256}.{number % 256}", "User-Agent": agent}


def lines(headers):
    return "".join(f"{name}: {value}\r\n" for name, value in headers.items())


class Records:
    """What was stored, and what its users were given to keep."""

    def __init__(self, linnet, google, receiver, smtp):
        self.linnet, self.google, self.receiver, self.smtp = linnet, google, receiver, smtp
        self.features, self.stores = features_of(linnet), Stores(linnet)
        self.now = datetime.now(timezone.utc)
        # Keys and sessions' tokens by name, and the same for those that no longer work.
        self.tokens, self.ended_tokens = {}, {}
        # Each is a token's name, a path, a body and an idempotency key.
        self.repeatable = []
        self.report_tokens = []

        countries = linnet.home / "countries.mmdb"
        countries.write_bytes(database_of({"country": {"iso_code": "NZ"}}))
        self.settings = {
            "LINNET_AUTH_ANONYMOUS": "true",
            "LINNET_CLICKS_COUNTRY_DATABASE": str(countries),
            "LINNET_HTTP_BASE_URL": BASE_URL,
            "LINNET_LIMITS_ENABLED": "false",
            "LINNET_RETENTION_MINUTE_DAYS": "90",
            "LINNET_WEBHOOKS_ALLOW_PRIVATE": "true",
        }
        if "mail" in self.features:
            self.settings = smtp.settings() | self.settings
        if "scans" in self.features:
            google.threats = {"unsafe.example/": b""}
            self.settings |= {
                "LINNET_SCAN_SERVICE": "safe_browsing",
                "LINNET_SCAN_API_KEY": KEY,
                "LINNET_SCAN_URL": google.url,
            }

    def day(self, age):
        return (self.now - timedelta(days=age)).date().isoformat()

    def fill(self):
        """Gives the server, which is still running."""
        server = self.linnet.serve(**self.settings)
        self.add_accounts(server)
        if "second factors" in self.features:
            self.add_second_factors(server)
        if "mail" in self.features:
            self.add_mailed_links(server)
        if "scans" in self.features:
            # Links from before the scanner's first step would wait for a rescan, in no known order.
            eventually(lambda: "scans" in self.stores.values("job_marks", "job"))
        self.add_domains(server)
        self.add_links(server)
        if "extra aliases" in self.features:
            self.add_names_and_moves(server)
        if "shared reports" in self.features:
            self.add_shared_reports(server)
        self.add_repeatable_calls(server)
        self.add_what_will_be_erased(server)
        self.add_clicks(server)
        self.erase(server)
        if "import" in self.features:
            self.add_imports(server)
        if "moderation" in self.features:
            self.add_moderation(server)
        if "scans" in self.features:
            self.add_scans(server)
        assert server.stop() == 0, server.log()

        # Links are archived at a start.
        server = self.linnet.serve(**self.settings)
        eventually(lambda: self.stores.values("archived_links", "link_id"))
        if "import" in self.features:
            grains = "SELECT DISTINCT grain FROM segments"
            eventually(lambda: len(self.stores.clicks.column(grains)) == len(CLICK_AGES))
        return server

    def add_accounts(self, server):
        self.tokens["admin"] = server.key
        if "first admin" in self.features:
            token = server.process.stdout.readline().strip().partition("#")[2]
            founder = {"token": token, "email": "founder@example.com", "password": PASSWORD}
            call(server.using(""), "POST", "setup", founder, {"X-Requested-With": "linnet"})
        for name in ["team", "busy"]:
            self.tokens[name] = server.new_team(name).key
        for role in ["creator", "viewer", "editor", "admin"]:
            self.tokens[role + " key"] = server.new_key(role, expires_at=FUTURE).key
        revoked = server.made("keys", name="revoked")
        call(server, "DELETE", f"keys/{revoked['id']}")
        self.ended_tokens["revoked"] = revoked["key"]
        if "yourls" in self.features:
            server.made("keys", name="blog", role="editor", yourls=True, token=YOURLS_TOKEN)

        server.made("users", email="ada@example.com", name="Adá", password=PASSWORD, role="owner")
        server.made("users", email="sso@example.com", subject="provider|7", role="viewer", is_admin=True)
        ada, signed_out = (server.sign_in("ada@example.com", PASSWORD) for _ in range(2))
        call(signed_out, "DELETE", "sessions/current")
        self.tokens |= {"ada": ada.key, "ada's key": ada.new_key("editor").key}
        self.ended_tokens["signed out"] = signed_out.key

        team = server.using(self.tokens["team"])
        call(ada, "POST", "join", {"token": team.made("invitations", email="ada@example.com")["token"]})
        self.invitation = team.made("invitations", email="cy@example.com", role="editor")["token"]

    def add_second_factors(self, server):
        server.made("users", email=GUARDED, password=PASSWORD, role="viewer")
        user, confirmation = server.sign_in(GUARDED, PASSWORD), {"current_password": PASSWORD}
        self.totp = Totp(user, confirmation=confirmation)
        self.passkey = Passkey(self.linnet.home, BASE_URL, confirmation).add_to(user)
        server.made("sessions", email=GUARDED, password=PASSWORD, code=self.totp.recovery_codes[0])
        self.tokens["guarded"] = user.key
        server.made("workspaces", name="strict")
        call(server, "PATCH", "workspaces/strict", {"requires_second_factor": True})

    def add_mailed_links(self, server):
        team, nobody = server.using(self.tokens["team"]), server.using("")
        squatted = team.made("invitations", email=FORGETFUL)["token"]
        self.smtp.next_to(FORGETFUL)
        call(nobody, "POST", "join", {"token": squatted, "password": "a squatter's password"})
        self.ended_tokens["shut out"] = server.sign_in(FORGETFUL, "a squatter's password").key
        server.made("users", email=FORGETFUL, password=PASSWORD)

        team.made("invitations", email="mailed@example.com")
        call(nobody, "POST", "password-resets", {"email": FORGETFUL})
        self.mailed_invitation = self.smtp.next_to("mailed@example.com").token
        self.mailed_reset = self.smtp.next_to(FORGETFUL).token
        eventually(lambda: {one["mail"] for one in team.every_item("invitations")} == {"sent"})

    def add_domains(self, server):
        team = server.using(self.tokens["team"])
        for host in [HOST, "removed.example"]:
            server.made("domains?workspace=team", host=host)
            team.create(f"{TARGET}/{host}", custom_alias="plain", domain=host)
        call(team, "DELETE", "urls/plain?domain=removed.example")
        call(team, "DELETE", "domains/removed.example")
        team.made("domains", host="unproven.example")
        elsewhere = {
            name + "_url": f"https://team.example/{name}" for name in ["root", "not_found", "expired"]
        }
        call(team, "PATCH", "domains/" + HOST, elsewhere | {"alias_policy": "owners"})
        self.tokens["domain key"] = team.new_key("editor", "team", domain=HOST).key
        server.using(self.tokens["domain key"]).create()

    def add_links(self, server):
        conditions = {"countries": ["NZ", "DE"], "devices": ["mobile"], "systems": ["iOS"]}
        rules = [
            {"if": conditions | {"from": PAST, "until": FUTURE}, "long_url": TARGET + "/phone"},
            {"if": {"languages": ["es", "pt-BR"]}, "long_url": TARGET + "/es"},
        ]
        options = {
            "plain": {"tags": ["a"]},
            "rules": {"rules": rules},
            "split": {"split": [{"long_url": f"{TARGET}/{n}", "weight": n} for n in (1, 2, 3)]},
            "forwarding": {"forward_query": True, "forward_path": True},
            "locked": {"password": PASSWORD},
            "limited": {"max_clicks": 3},
            "used-up": {"max_clicks": 1},
            "not-yet": {"starts_at": FUTURE},
            "expiring": {"starts_at": PAST, "expires_at": FUTURE},
            "Café/日本": {"title": "Ünïcode ✓", "tags": ["a", "ü b"], "metadata": {"n": [1, 2.5, None, "é"]}},
            "archived": {"title": "Archived", "tags": ["a"], "metadata": {"n": 1}, "rules": rules},
            **{f"type-{status}": {"redirect_type": status} for status in (301, 307, 308)},
        }
        edits = {
            "edited": {"long_url": TARGET + "/later?a=%20#b", "title": "Later", "tags": ["b"]},
            "archived": {"expires_at": PAST},
            "expired": {"expires_at": self.day(2) + "T00:00:00Z"},
            **{status: {"status": status} for status in ("disabled", "quarantined", "banned")},
        }
        for alias in dict.fromkeys(["viral", "forgotten", "deleted", "restored", *options, *edits]):
            server.create(f"https://links.example/{alias}", custom_alias=alias, **options.get(alias, {}))
        for alias, fields in edits.items():
            call(server, "PATCH", "urls/" + alias, fields)
        for alias in ["deleted", "restored", server.create()["short_code"]]:
            call(server, "DELETE", "urls/" + alias)
        call(server, "POST", "urls/restored/restore")
        # The stem of one is a link of its workspace, and that of the other is none.
        server.create(custom_alias="plain/nested")
        server.using(self.tokens["team"]).create(custom_alias="handbook/start")
        for token in ["", self.tokens["ada"], self.tokens["creator key"]]:
            server.using(token).create()
        call(server, "POST", "/shorten", {"url": TARGET + "/reused"})
        # It stays idle, since no more links are restored.
        server.made("webhooks", url=self.receiver.url, events=["link.restored"])

    def add_names_and_moves(self, server):
        call(server, "PATCH", "workspaces/team", {"default_domain": HOST})
        server.create(custom_alias="named.pdf", aliases=["also", "was"], external_id="sku-1")
        call(server, "PATCH", "urls/named.pdf", {"aliases": ["also"]})
        server.create(custom_alias="sold-out", expired_url=TARGET + "/over")
        call(server, "PATCH", "urls/sold-out", {"expires_at": self.day(2) + "T00:00:00Z"})
        server.create(custom_alias="moved", aliases=["moved-too"], external_id="sku-2")
        call(server, "POST", "urls/moved/move", {"workspace": "team"})

    def add_shared_reports(self, server):
        subjects = [{}, {"code": "split", "name": "Ä/B"}, {"tag": "a", "expires_at": FUTURE}]
        self.report_tokens = [server.made("shares", password=PASSWORD, **one)["token"] for one in subjects]
        self.report_tokens.append(server.made("shares?workspace=team", domain=HOST)["token"])

    def add_repeatable_calls(self, server):
        link = {"long_url": TARGET, "title": "Once", "tags": ["a"], "max_clicks": 5}
        self.repeatable = [
            ("admin", "urls", link, "once"),
            ("team", "urls", link, "once"),
            ("team", "urls/bulk", {"items": [{"long_url": f"{TARGET}/{n}"} for n in range(20)]}, "many"),
            ("admin", "/shorten", {"url": TARGET + "/reused"}, "reused"),
        ]
        for name, path, body, key in self.repeatable:
            call(server.using(self.tokens[name]), "POST", path, body, {"Idempotency-Key": key})

    def add_what_will_be_erased(self, server):
        self.leaver = server.made("users", email="gone@example.com", password=PASSWORD, role="editor")["id"]
        callers = {"user": server.sign_in("gone@example.com", PASSWORD), "team": server.new_team("gone")}
        for name, caller in callers.items():
            caller.create(custom_alias="erased-" + name, title="Private", tags=["private"])
            self.ended_tokens["erased " + name] = caller.key

    def add_clicks(self, server):
        visits = [
            (f"plain?utm_source=s{n}", visitor(n % 5, agent)) for n, agent in enumerate([PHONE, BOT] * 6)
        ]
        visits += [("plain?qr", visitor(9) | {"Referer": "https://news.example/a"}), ("plain", {})]
        visits += [(f"split?utm_source=s{n}", visitor(n)) for n in range(12)]
        visits += [(code, visitor(1)) for code in ["limited", "used-up", "restored", "forgotten"]]
        visits += [(code, visitor(2)) for code in ["erased-user", "erased-team"]]
        for path, headers in [*visits, ("plain", {"Host": HOST})]:
            assert server.visit(path, headers).status == 302, path
        server.visit_many([("viral", lines(visitor(n))) for n in range(CROWD)])
        for host in ["sho.rt", "sho.rt", HOST]:
            server.visit("misprint", {"Host": host})
        server.await_clicks(len(visits) + 1 + CROWD)

    def erase(self, server):
        for path in ["urls/forgotten/clicks", f"users/{self.leaver}", "workspaces/gone"]:
            call(server, "DELETE", path)

    def add_imports(self, server):
        table = (
            "code,url,title,tags,created_at,clicks,bot_clicks,has_password,max_clicks\n"
            f"counted,{TARGET},Früh,a|old,2019-05-06 07:08:09,1234,56,,2000\n"
            f"shut,{TARGET},,,,,,true,\n"
            f"odd.code,{TARGET},,,,,,,\n"
        )
        report = call(server, "POST", "import", table.encode() + f",{TARGET}/codeless,,,,,,,\n".encode())
        assert report["created"] == 4, report
        assert call(server, "POST", "import", self.yourls_dump())["created"] == 1

    def yourls_dump(self, more=0):
        """Its link has 10 clicks more than its log, and then `more` in both."""
        # Six at a time, since four or fewer are not rolled up.
        days = [self.day(age) for age in sorted(CLICK_AGES * 6, reverse=True)] + [self.day(1)] * more
        log = ",".join(
            f"({n},'{day} 10:00:{n:02}','logged','https://t.example/','{DESKTOP}','192.0.2.{n}','DE')"
            for n, day in enumerate(days, 1)
        )
        link = f"('logged','{TARGET}','Logged','2019-01-01 00:00:00','192.0.2.1',{len(days) + 10})"
        return f"INSERT INTO `yourls_log` VALUES {log};\nINSERT INTO `yourls_url` VALUES {link};".encode()

    def add_moderation(self, server):
        team = server.using(self.tokens["team"])
        server.made("workspaces", name="trusted")
        call(server, "PATCH", "workspaces/trusted", {"is_trusted": True})
        for name in ["blocked", "malware", "phishing", "reported"]:
            server.create(f"https://{name}.example/page", custom_alias="to-" + name)
        server.made("rules", pattern="blocked.example/page", reason="Spam")
        server.made("rules", pattern="t.co", list="allow")
        call(server, "POST", "bans", {"short_url": BASE_URL + "/to-phishing"})
        call(server, "POST", "bans", {"host": "malware.example", "reason": "Malware"})
        eventually(lambda: "to-malware" in server.codes("status=banned"))
        for code in ["to-reported", "plain"]:
            call(server.using(""), "POST", "reports", {"short_url": f"{BASE_URL}/{code}", "reason": "Ödd"})
        call(server, "PATCH", f"reports/{server.every_item('reports')[0]['id']}", {"resolution": "dismissed"})
        assert team.create("https://bit.ly/x")["status"] == "quarantined"

    def add_scans(self, server):
        # Scans follow the audit log, so that of the last link is the last.
        server.create("https://unsafe.example/", custom_alias="to-unsafe")
        eventually(lambda: server.link("to-unsafe")["scan_status"] == "unsafe")

    def kill_at_work(self, server):
        """Leaves deliveries, a mail, a scan and clicks undone, all in the workspace `busy`."""
        busy = server.using(self.tokens["busy"])
        self.smtp.stop()
        if "mail" in self.features:
            busy.made("invitations", email=NOT_YET_MAILED)
        webhook = busy.made("webhooks", url=self.receiver.url, events=["link.created"])
        self.webhook_secret = webhook["secret"]
        busy.create(custom_alias="in-outbox")
        self.google.fault = (503, b"")
        busy.create("https://unscanned.example/", custom_alias="unscanned")

        def is_stuck():
            queue = call(busy, "GET", f"webhooks/{webhook['id']}")
            return queue["waiting"] == 2 and queue["failed_attempts"] > 0

        eventually(is_stuck)
        with self.stores.clicks.taking_no_clicks():
            recorded = server.metric("linnet_clicks_recorded_total") + CLICKS_IN_OUTBOX
            server.visit_many(
                [(f"in-outbox?utm_source={n}", lines(visitor(n, PHONE))) for n in range(CLICKS_IN_OUTBOX)]
            )
            eventually(lambda: server.metric("linnet_clicks_recorded_total") >= recorded)
            server.stop(signal.SIGKILL)
        self.stores.end_lease()
        self.google.fault = None
        self.smtp.start()
