"""Asks a server for the doctor's findings."""

from collections import namedtuple

CHECKS = ["base_url", "proxy", "domains", "certificates", "disk", "backup", "clock", "nodes"]
FROM_BEST_TO_WORST = ["skipped", "ok", "warning", "fault"]
Verdict = namedtuple("Verdict", "state text")


def examine(server, check, query="", headers=None):
    """The worst state among one check's findings, and the messages that have that state."""
    reply = server.api("GET", "doctor?" + query, headers=headers)
    assert reply.status == 200, reply.body
    findings = [finding for finding in reply.json["findings"] if finding["check"] == check]
    worst = max((finding["state"] for finding in findings), key=FROM_BEST_TO_WORST.index)
    return Verdict(worst, "\n".join(one["message"] for one in findings if one["state"] == worst))
