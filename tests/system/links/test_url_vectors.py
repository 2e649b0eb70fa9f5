"""Targets against outside collections of cases. Each test is skipped when its file is absent."""

import json
import re
import subprocess

import pytest

from harness import ROOT

CASES = ROOT.parent / "shared/cases"
# The refusals that are Linnet's own rules, and not the URL Standard's.
POLICY = re.compile("user name or password|control character|is an IP address|is a local name")
# Node's URL class stands in for a browser.
READ_AS_A_BROWSER = """
const urls = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(urls.map((url) => new URL(url, "https://sho.rt/code").href)));
"""


def load(name):
    if not (CASES / name).exists():
        pytest.skip(f"{name} is absent")
    return json.loads((CASES / name).read_text())


def follow(server, target):
    """The Location that the target gives, or its error."""
    reply = server.api("POST", "urls", {"long_url": target})
    return server.visit(reply.json["short_code"]).headers["Location"] if reply.status == 201 else reply.json


def read_as_a_browser(urls):
    hrefs = json.loads(
        subprocess.check_output(["node", "-e", READ_AS_A_BROWSER], input=json.dumps(urls), text=True)
    )
    # The Standard encodes a ^ in a path, which older versions of Node do not.
    return [re.sub("^[^?#]*", lambda path: path[0].replace("^", "%5E"), href) for href in hrefs]


def test_targets(server):
    for case in load("targets.json"):
        outcome = follow(server, case["input"])
        assert (outcome["error"] if "error" in case else outcome) == case.get(
            "error", case.get("location")
        ), case


@pytest.mark.parametrize("allows_private", ["false", "true"])
def test_the_url_standards_vectors(linnet, allows_private):
    cases = [
        case
        for case in load("wpt/urltestdata.json")
        if isinstance(case, dict) and case["input"].startswith(("http://", "https://"))
    ]
    server = linnet.serve(LINNET_SAFETY_ALLOW_PRIVATE_TARGETS=allows_private)
    redirects = []
    for case in cases:
        outcome = follow(server, case["input"])
        if re.search("[\ud800-\udfff]", case["input"]):
            assert outcome["error"] == "INVALID_REQUEST", case
        elif isinstance(outcome, dict):
            assert outcome["error"] == "INVALID_URL" and (
                case.get("failure") or POLICY.search(outcome["message"])
            ), (case, outcome)
        else:
            assert not case.get("failure"), case
            redirects.append((outcome, case["href"]))
    locations, hrefs = zip(*[(location, href) for location, href in redirects if location != href])
    assert read_as_a_browser(locations) == list(hrefs)
    print(f"{len(cases)} vectors, of which {len(redirects)} redirect")
