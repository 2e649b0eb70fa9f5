"""Who counts as a person: only a person's visit spends a limited link, and counts in `clicks`.

The user agents are model-written, after the forms that these programs send.
"""

import pytest

from harness import TARGET

pytestmark = pytest.mark.embedded

WEBKIT = "AppleWebKit/537.36 (KHTML, like Gecko)"
CHROME = f"Mozilla/5.0 (Windows NT 10.0; Win64; x64) {WEBKIT} Chrome/141.0.0.0 Safari/537.36"
IOS_WEB_VIEW = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Mobile/15E148"
)


def android_chrome(model):
    return f"Mozilla/5.0 (Linux; Android 14; {model}) {WEBKIT} Chrome/141.0.0.0 Mobile Safari/537.36"


def android_web_view(model):
    comment = f"Linux; Android 14; {model} Build/UP1A.231005.007; wv"
    return f"Mozilla/5.0 ({comment}) {WEBKIT} Version/4.0 Chrome/141.0.7390.43 Mobile Safari/537.36"


BOTS = {
    "monitors": [
        "kube-probe/1.33",
        "ELB-HealthChecker/2.0",
        "Amazon-Route53-Health-Check-Service (ref 7; report http://status.example/abuse)",
        "Prometheus/3.4.1",
        "Monit/5.35.2",
        "Consul Health Check",
        "acme-uptime/3.2",
        CHROME + " AcmeMonitor/2.0",
    ],
    "previews": [
        "XenForo/2.x (https://board.example)",
        "Discourse/3.5.0",
        "Yahoo:LinkExpander:Slingstone",
        "Akkoma 3.15.2; https://social.example <admin@social.example>",
        "WhatsApp/2.25.10.72 i",
        "acme-chat-unfurler/4",
        IOS_WEB_VIEW + " thirdLandingPageFeInfra",
    ],
    "mail scanners": [
        "Barracuda Sentinel (EE)",
        "Kaspersky Lab CFR link resolver",
        "rspamd-3.11.1",
        "Acme Mail URL Scanner 5",
    ],
    "Office's own requests": [
        "Microsoft Office Existence Discovery",
        "Microsoft Office Protocol Discovery",
        "Microsoft-WebDAV-MiniRedir/10.0.26100",
    ],
    "crawlers": [
        CHROME.replace("like Gecko", "like Gecko; Google-Ads-Qualify"),
        "Gatherer/0.3 (https://gatherer.example/about)",
        "Gatherer/0.3 (owner@gatherer.example)",
        android_chrome("Nexus 5X") + " (compatible; Googlebot/2.1)",
        android_chrome("CUBOT X70") + " (compatible; AcmeBot/1.0)",
        android_web_view("Pixel 8") + " AcmeSpider/1.0",
    ],
}

# Office tries a link that somebody clicked, and then gives their browser the place where it led.
OFFICE_PROBES = [
    "Mozilla/4.0 (compatible; ms-office; MSOffice 16)",
    "Mozilla/4.0 (compatible; MSIE 7.0; Windows NT 10.0; Trident/7.0; .NET4.0E; ms-office)",
    "Microsoft Office Word 2014",
    "Microsoft Office Excel 2014 (16.0.18526) Windows NT 10.0",
    "Microsoft Office/16.0 (Windows NT 10.0; Microsoft Outlook 16.0.18526; Pro)",
]

PEOPLE = {
    "phones": [
        android_chrome("M bot 61"),
        android_chrome("CUBOT KingKong 9"),
        android_chrome("ViewSonic V55"),
        android_chrome("HTC Butterfly 3"),
        android_chrome("en-gb; Spider X2 Build/UP1A"),
        android_chrome("Tab (2024) Robot Edition"),
    ],
    "in-app browsers": [
        android_web_view("M bot 61")
        + " Instagram 390.0.0.43.81 Android (34/14; 420dpi; 1080x2400; Myria; M bot 61; m61; mt6765; ro_RO)",
        android_web_view("M bot 61") + " [FB_IAB/FB4A;FBAV/520.0.0.38.101;FBDV/M bot 61;]",
        android_web_view("Pixel 8") + " MicroMessenger/8.0.58 Process/tools NetType/WIFI",
        android_web_view("Pixel 8") + " PayPal/8.80",
        IOS_WEB_VIEW + " [LinkedInApp]/9.31.1",
        IOS_WEB_VIEW + " Feedly/90.0",
        CHROME.replace("Safari", "Cursor/2.1.0 Electron/37.7.0 Safari"),
    ],
    "HTTP libraries": [
        "curl/8.14.1",
        "Wget/1.25.0",
        "python-requests/2.32.4",
        "Python-urllib/3.13",
        "okhttp/5.1.0",
        "Go-http-client/2.0",
        "axios/1.11.0",
        "node",
        "node-fetch/1.0 (+https://github.com/bitinn/node-fetch)",
        "Java/21.0.8",
        "PostmanRuntime/7.45.0",
        "Dalvik/2.1.0 (Linux; U; Android 14; M bot 61 Build/UP1A.231005.007)",
        "HeartMonitor/12 CFNetwork/3826.500.131 Darwin/24.5.0",
    ],
    "no sign of a bot": ["", "Mozilla/5.0", "visitor-12", "agent 7", "test", "tester/1.0", "MyApp/2.1"],
}

# These only go into X-Forwarded-For: nothing is sent to them.
MAIL_SCANNERS = {
    "Microsoft": "40.94.30.7",
    "Microsoft, by IPv6": "2a01:111:f400:7e00::7",
    "Proofpoint": "148.163.130.7",
    "Mimecast": "205.139.110.7",
    "Barracuda": "64.235.150.7",
    "Cisco": "68.232.130.7",
}


def one_time_link(server):
    return server.create(max_clicks=1)["short_code"]


def assert_gets_the_button(server, code, headers):
    reply = server.visit(code, headers)
    assert reply.status == 200, headers
    assert b"<button>" in reply.body, headers
    assert TARGET.encode() not in reply.body, headers
    assert server.link(code)["clicks_left"] == 1, headers


def counts_after_a_visit_by_each(server, agents):
    """Each agent visits a plain link of its own."""
    codes = {agent: server.create(f"{TARGET}/{n}")["short_code"] for n, agent in enumerate(agents)}
    for agent, code in codes.items():
        assert server.visit(code, {"User-Agent": agent}).status == 302, agent
    server.await_clicks(len(codes))
    links = {agent: server.link(code) for agent, code in codes.items()}
    return {agent: {key: link[key] for key in ("clicks", "bot_clicks")} for agent, link in links.items()}


@pytest.mark.parametrize("kind", BOTS)
def test_a_bot_gets_the_button_and_leaves_a_one_time_link_unspent(server, kind):
    code = one_time_link(server)
    for agent in BOTS[kind]:
        assert_gets_the_button(server, code, {"User-Agent": agent})


@pytest.mark.parametrize("kind", PEOPLE)
def test_a_person_is_redirected_and_spends_a_one_time_link(server, kind):
    for agent in PEOPLE[kind]:
        code = one_time_link(server)
        assert server.visit(code, {"User-Agent": agent}).status == 302, agent
        assert server.link(code)["clicks_left"] == 0, agent


def test_a_bot_is_counted_in_bot_clicks(server):
    agents = [agent for kind in BOTS.values() for agent in kind]
    expected = dict.fromkeys(agents, {"clicks": 0, "bot_clicks": 1})
    assert counts_after_a_visit_by_each(server, agents) == expected


def test_a_person_is_counted_in_clicks(server):
    agents = [agent for kind in PEOPLE.values() for agent in kind]
    expected = dict.fromkeys(agents, {"clicks": 1, "bot_clicks": 0})
    assert counts_after_a_visit_by_each(server, agents) == expected


def test_a_click_in_office_counts_but_leaves_a_one_time_link_for_the_browser(server):
    expected = dict.fromkeys(OFFICE_PROBES, {"clicks": 1, "bot_clicks": 0})
    assert counts_after_a_visit_by_each(server, OFFICE_PROBES) == expected
    code = one_time_link(server)
    for agent in OFFICE_PROBES:
        assert_gets_the_button(server, code, {"User-Agent": agent})


def test_a_browser_in_a_mail_scanners_network_spends_a_link_only_by_the_button(server):
    for company, address in MAIL_SCANNERS.items():
        code = one_time_link(server)
        headers = {"User-Agent": CHROME, "X-Forwarded-For": address}
        assert_gets_the_button(server, code, headers)
        pressed = server.submit(code, headers)
        assert pressed.status == 303, company
        assert pressed.headers["Location"] == TARGET, company
        assert server.link(code)["clicks_left"] == 0, company


def test_a_browser_in_another_network_needs_no_button(server):
    for address in ["133.11.0.1", "2001:638::1"]:
        headers = {"User-Agent": CHROME, "X-Forwarded-For": address}
        assert server.visit(one_time_link(server), headers).status == 302, address
