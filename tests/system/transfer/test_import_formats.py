"""Files as other programs write them, and as people save them."""

import csv
import io
import json
import urllib.parse

import pytest

from harness import ROOT, TARGET

pytestmark = pytest.mark.embedded
SAMPLES = ROOT.parent / "shared/cases/imports"
ROWS = [
    ["Short code", "Long URL", "Title", "Clicks"],
    ["007", TARGET + "?a=1,2;3", 'Café "€5", it’s', "1500"],
]


def read(server, content, query="", fields=("short_code", "long_url", "title", "clicks")):
    report = server.import_file(content, "dry_run=true&" + query).json
    assert not report["errors"] and "error" not in report, (content, report)
    return [[link[field] for field in fields] for link in report["preview"]]


def refusal(server, content, query=""):
    report = server.import_file(content, "dry_run=true&" + query).json
    return report.get("message") or report["errors"][0]["message"]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.mark.skipif(not SAMPLES.exists(), reason="the peers' samples are not part of the project")
def test_the_peers_samples_give_their_links(server):
    for number, (name, links) in enumerate(json.loads((SAMPLES / "expected.json").read_text()).items()):
        host = server.made("domains", host=f"{number}.example")["host"]
        query = f"domain={host}&map_domain=127.0.0.1={host}"
        assert server.import_file((SAMPLES / name).read_bytes(), query).json["created"] == len(links)
        for code, fields in links.items():
            assert server.link(code, "domain=" + host).items() >= fields.items(), (name, code)
            assert (
                server.visit(urllib.parse.quote(code), {"Host": host}).headers["Location"]
                == fields["long_url"]
            )


def test_a_table_reads_the_same_however_it_was_saved(server):
    plain = written(ROWS)
    files = [
        written(ROWS, delimiter=mark, lineterminator=end) for mark in ",;\t|" for end in ["\n", "\r", "\r\n"]
    ]
    files += [plain.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]]
    files += [
        written(ROWS, quoting=csv.QUOTE_ALL),
        written([["Links"], ["From https://example.com", "2024"], [], *ROWS, [], ["", "", "", ""]]),
        written([[name.upper().replace(" ", "_") for name in ROWS[0]], ROWS[1]]),
        written([row[::-1] + [""] for row in ROWS]),
        "sep=;\n" + written(ROWS, delimiter=";"),
        plain.replace("007", '"=""007"""'),
    ]
    files += [
        written([ROWS[0], ROWS[1][:3] + [count]])
        for count in ["1,500", "1.500", "1\u00a0500", "1'500", "1500.0"]
    ]
    for file in files:
        assert read(server, file) == [[*ROWS[1][:3], 1500]], file


def test_dates_are_read_in_their_usual_spellings(server):
    def created(*dates, query=""):
        file = written([["url", "created"]] + [[f"{TARGET}/{n}", date] for n, date in enumerate(dates)])
        return [time for (time,) in read(server, file, query, ["created_at"])]

    spellings = """2024-03-05 14:22|2024-03-05T15:22:00+01:00|2024/3/5 14:22:00|5.3.2024 14:22
        |5 Mar 2024, 2:22 PM|March 5th, 2024 at 2:22pm|Tue, 05 Mar 2024 14:22:00 GMT
        |Tue Mar 05 2024 09:22:00 GMT-0500 (EST)|05-Mar-24 14:22|2024-03-05 14:22:00 UTC
        |2024-03-05 14:22:00 +0000|1709648520|1709648520000|45356.598611111""".split(
        "|"
    )
    assert created(*map(str.strip, spellings)) == ["2024-03-05T14:22:00Z"] * len(spellings)
    assert created("2024-07-01 12:00:00", "2024-07-01T12:00:00Z", query="tz=Europe/Paris") == [
        "2024-07-01T10:00:00Z",
        "2024-07-01T12:00:00Z",
    ]
    assert (
        created("01/02/2024", "25/12/2024")[0]
        == created("01/02/2024", query="date_order=dmy")[0]
        == "2024-02-01T00:00:00Z"
    )
    assert created("01/02/2024", "12/25/2024")[0] == "2024-01-02T00:00:00Z"


def test_what_is_ambiguous_or_damaged_is_named(server):
    cases = {
        f"url,created\n{TARGET},01/02/2024": "date_order",
        f"url,created\n{TARGET},01/02/2024\n{TARGET},13/01/2024\n{TARGET},01/13/2024": "date_order",
        f"url,expires\n{TARGET},2024-02-30": "expires_at",
        f"url,expires\n{TARGET},2024-02-03 10:00 CST": "expires_at",
        f"url,clicks\n{TARGET},1.5": "whole number",
        f"url,clicks\n{TARGET},1,500": "3 cells",
        f"url,status\n{TARGET},maybe": "active or disabled",
        f"target,destination\n{TARGET},{TARGET}": "Both",
        f"{TARGET},a\n{TARGET},b": "--column",
        f'[{{"url": "{TARGET}"}}, ': "ends before",
        '{"error": "Unauthorized"}': "no objects",
        "INSERT INTO posts VALUES (1);": "yourls_url",
        f"INSERT INTO a_url VALUES ('a','{TARGET}');\n"
        f"INSERT INTO b_url VALUES ('a','{TARGET}');": "two installations",
        f"INSERT INTO a_url VALUES ('a','{TARGET}": "damaged",
        "PK\x03\x04": "workbook",
        "<!doctype html>": "HTML",
        " \n": "empty",
    }
    for file, cause in cases.items():
        assert cause in refusal(server, file), file


def test_one_damaged_row_costs_only_itself(server):
    files = [
        f'url,title\n{TARGET}/1,"Never closed\n{TARGET}/2,"Two\nlines"\n{TARGET}/3,"Best" offers\n'.encode(),
        f"url,title\n{TARGET}/1,X\n{TARGET}/2,é\n{TARGET}/3,é".encode().replace(b"X", b"\xe9"),
        f"url,title\n{TARGET}/1,{'x' * 600_000}\n{TARGET}/2,\n{TARGET}/3,".encode(),
        f'{{"url": "{TARGET}/2"}}\n{{"url": "{TARGET}/1\n{{"url": "{TARGET}/3"}}'.encode(),
        f'[{{"url": "{TARGET}/2"}}, {{"url": oops}}, {{"url": "{TARGET}/3"}}]'.encode(),
    ]
    for file in files:
        report = server.import_file(file, "dry_run=true").json
        assert [error["row"] for error in report["errors"]] == [2], file[:99]
        assert [link["long_url"][-1] for link in report["preview"]] == ["2", "3"]


def test_each_peers_shape_is_recognised(server):
    link = {
        "shorturl": "https://s.example/a1",
        "url": TARGET,
        "title": "T",
        "timestamp": "2024-01-01 00:00:00",
        "ip": "",
        "clicks": "7",
    }
    files = [
        f"Bitlink,Long URL,Title,Engagements Jan 1 - Feb 1\nbit.ly/a1,{TARGET},T,7",
        f"id,shortUrl,slashtag,destination,title,clicks\n9f,rebrand.ly/a1,a1,{TARGET},T,7",
        f"id,Original URL,Short URL,path,Title,Total clicks\n9,{TARGET},https://s.example/a1,a1,T,7",
        f"source,target,title,hits\n/a1/,{TARGET},T,7",
        json.dumps({"stats": {"total_links": 1}, "links": {"link_1": link}}, indent=1),
        json.dumps([{"shortlink": "a1", "longlink": TARGET, "hits": 7, "expiry_time": 0, "notes": "T"}]),
        "-- phpMyAdmin SQL Dump\nSET time_zone = \"+00:00\";\n/* INSERT INTO url VALUES ('no','x'); */\n"
        "CREATE TABLE `links` (`clicks` int(10), `url` text, `keyword` varchar(9) DEFAULT 'a,b', "
        "`title` text);\n"
        f"INSERT INTO `links` VALUES\n(7, _binary '{TARGET}', 0x6131, 'T');",
        f"INSERT IGNORE INTO db.x_url (`title`, `keyword`, `url`, `clicks`) "
        f"VALUES ('T', 'a1', '{TARGET}', 7)",
    ]
    for file in files:
        assert read(server, file) == [["a1", TARGET, "T", 7]], file
    both = f"Link,Custom Link,Destination URL,Engagements\nbit.ly/a1,bit.ly/menu,{TARGET},7"
    assert read(server, both, fields=["short_code", "clicks"]) == [["a1", 7], ["menu", 0]]
    columns = urllib.parse.quote('{"short_code": 1, "long_url": 2}')
    assert read(server, f"a1,{TARGET}\nb2,{TARGET}", "columns=" + columns, ["short_code"]) == [["a1"], ["b2"]]
