"""Solves the server's challenges, as ALTCHA's widget does."""

import base64
import hashlib
import json


def solve(challenge):
    for number in range(challenge["maxnumber"] + 1):
        if hashlib.sha256(f"{challenge['salt']}{number}".encode()).hexdigest() == challenge["challenge"]:
            return {name: challenge[name] for name in ("algorithm", "challenge", "salt", "signature")} | {
                "number": number
            }


def encoded(solution):
    return base64.b64encode(json.dumps(solution).encode()).decode()


def new_proof(server):
    """For the field `altcha`."""
    return encoded(solve(server.using("").api("GET", "challenge").json))
