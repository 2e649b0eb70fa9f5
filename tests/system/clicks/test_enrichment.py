"""What is read from a visitor's user agent and address."""

from pathlib import Path

import pytest

from mmdb import database_of
import yaml

UAP_CORE = Path("/usr/share/uap-core/tests")
ANDROID = "Mozilla/5.0 (Linux; Android 15; {}) AppleWebKit/537.36 Chrome/142.0.0.0 {}Safari/537.36"


def read_agents(server, agents):
    """The raw click of each, which its source tells apart."""
    server.create(custom_alias="link")
    server.visit_many(
        [(f"link?utm_source={n}", f"User-Agent: {agent}\r\n") for n, agent in enumerate(agents)]
    )
    server.await_clicks(len(agents))
    clicks = server.every_item("urls/link/clicks")
    return sorted(clicks, key=lambda click: int(click["source"]))


@pytest.mark.parametrize("file, field", [("test_ua.yaml", "browser"), ("test_os.yaml", "system")])
def test_names_agree_with_uap_cores_own_tests(server, file, field):
    cases = yaml.load((UAP_CORE / file).read_text(), yaml.CSafeLoader)["test_cases"]
    clicks = read_agents(server, [case["user_agent_string"] for case in cases])
    wrong = [
        (case["user_agent_string"], case["family"], click[field])
        for case, click in zip(cases, clicks, strict=True)
        if click[field] != case["family"].strip()
    ]
    assert len(cases) > 400 and wrong == []


def test_bots_previews_and_peoples_devices_are_told_apart(server):
    kinds = {
        "Twitterbot/1.0": "preview",
        "Slackbot-LinkExpanding 1.0 (+https://api.slack.com/robots)": "preview",
        "Slack-ImgProxy (+https://api.slack.com/robots)": "preview",
        "WhatsApp/2.23.20.0 A": "preview",
        "facebookexternalhit/1.1 (+http://www.facebook.com/externalhit_uatext.php)": "preview",
        "TelegramBot (like TwitterBot)": "preview",
        "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)": "bot",
        "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)": "bot",
        "Mozilla/5.0 (compatible; YandexBot/3.0; +http://yandex.com/bots)": "bot",
        "Baiduspider": "bot",
        "DuckDuckBot/1.1": "bot",
        "NobodyHasHeardOfThisBot/0.1": "bot",
        ANDROID.format("CUBOT X30", "Mobile "): "mobile",
        ANDROID.format("CPH2557 Build/AP3A.240617.008; wv", "Mobile ") + " Instagram 406.0": "mobile",
        ANDROID.format("Pixel 9; wv", "Mobile ") + " MetaIAB Facebook": "mobile",
        ANDROID.format("Pixel 9; wv", "Mobile ") + " Viber/20.1": "mobile",
        ANDROID.format("SM-X710", ""): "tablet",
        "Mozilla/5.0 (SMART-TV; Linux; Tizen 6.0) SamsungBrowser/4.0 TV Safari/537.36": "tv",
        "Mozilla/5.0 (PlayStation 5 3.20) AppleWebKit/605.1.15 (KHTML, like Gecko)": "console",
        "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15; rv:128.0) Gecko/20100101 Firefox/128.0": "desktop",
        "curl/8.0": "unknown",
        "": "unknown",
    }
    clicks = read_agents(server, list(kinds))
    assert {agent: click["device"] for agent, click in zip(kinds, clicks)} == kinds
    assert all(click["bot"] == (click["device"] in ("bot", "preview")) for click in clicks)


def test_a_name_that_could_be_a_persons_is_not_kept(server):
    agents = [
        f"{name}/1.0 CFNetwork/1404.0.5 Darwin/22.3.0"
        for name in ["Notes", "a@example.com", "at 203.0.113.9"]
    ]
    assert [click["browser"] for click in read_agents(server, agents)] == ["Notes", "Other", "Other"]


def test_a_referrer_is_a_host_or_unknown(server):
    server.create(custom_alias="link")
    referrers = [
        "http://a.example./",
        "https://user@A.example",
        "a.example/x",
        "/relative/path",
        "http://direct/",
    ]
    server.visit_many([("link", f"Referer: {referrer}\r\n") for referrer in referrers])
    server.await_clicks(len(referrers))
    counts = {item["value"]: item["clicks"] for item in server.api("GET", "stats").json["referrers"]}
    assert counts == {"a.example": 2, "unknown": 2, "direct.": 1}


def countries_of(server, *addresses):
    code = server.create()["short_code"]
    before = server.metric("linnet_clicks_counted_total")
    for address in addresses:
        assert server.visit(code, {"X-Forwarded-For": address}).status == 302
    server.await_clicks(before + len(addresses))
    return {
        item["value"]: item["clicks"] for item in server.api("GET", f"urls/{code}/stats").json["countries"]
    }


def test_a_maxmind_database_can_replace_the_usual_one_and_be_overwritten(linnet):
    file = linnet.home / "GeoLite2-Country.mmdb"
    file.write_bytes(database_of({"country": {"iso_code": "NZ"}}))
    server = linnet.serve("--set", f"clicks.country_database={file}")
    assert countries_of(server, "133.11.0.1", "18.9.0.1", "2001:638::1") == {"NZ": 1, "unknown": 2}
    file.write_bytes(b"")
    assert countries_of(server, "200.1.1.1") == {"NZ": 1}


@pytest.mark.parametrize("content", [None, b"", b"\x1f\x8b not unpacked"])
def test_without_a_usable_database_countries_are_unknown(linnet, content):
    file = linnet.home / "countries.mmdb"
    if content is not None:
        file.write_bytes(content)
    server = linnet.serve("--set", f"clicks.country_database={file}")
    assert countries_of(server, "133.11.0.1") == {"unknown": 1}
    assert str(file) in server.log()
