"""What users see of the records. A snapshot changes nothing, and does not depend on when it is taken."""

import hashlib
import json
import time
from urllib.parse import quote

from .filler import HOST, PASSWORD, PHONE, YOURLS_TOKEN, call, visitor

MISSING = "(nothing)"


def snapshot(records, server):
    """Each answer, by its question. The workspace `busy` is left out, since its work goes on."""
    seen = {}
    for part in [lists, links, figures, redirects, callers, repeats]:
        seen |= part(records, server)
    return seen


def by_short_url(links, path=""):
    """Versions differ in the order of imported links, and in the status under which a blocked link is
    listed."""
    return {
        link["short_url"]: link for link in links if "status=" not in path or path.endswith(link["status"])
    }


def lists(records, server):
    paths = ["workspaces", "urls?tag=a", "urls?q=n%C3%AFcode", "urls/edited/history"]
    paths += [
        f"urls?status={status}" for status in ["active", "expired", "disabled", "quarantined", "banned"]
    ]
    for workspace in ["default", "team"]:
        kinds = ["audit", "keys", "users", "invitations", "domains", "webhooks"]
        paths += [f"{kind}?workspace={workspace}" for kind in kinds]
    if "shared reports" in records.features:
        paths += ["shares", "shares?workspace=team"]
    if "moderation" in records.features:
        paths += ["rules", "reports", "reports?status=all"]
    for path in paths:
        found = server.every_item(path)
        yield path, by_short_url(found, path) if path.startswith("urls?") else found
    if "import" in records.features:
        export = server.api("GET", "export?format=jsonl")
        assert export.status == 200, export.body
        yield "export", by_short_url(map(json.loads, export.body.splitlines()))


def links(_, server):
    for workspace in ["default", "team"]:
        for path in [f"urls?workspace={workspace}", f"urls?workspace={workspace}&status=deleted"]:
            found = server.every_item(path)
            yield path, sorted(found, key=lambda link: link["short_url"])
            # A list reads rows, and a visit has to find one by its code.
            for link in found:
                yield "HEAD " + link["short_url"], follow(
                    server, link["short_code"], {"Host": link["domain"]}
                )


def figures(records, server):
    def since(age):
        return f"from={records.day(age)}&to={records.day(-2)}"

    periods = [since(5) + "&interval=hour&tz=Asia/Kathmandu", since(600) + "&interval=month"]
    subjects = ["stats?", "stats?workspace=team&", "stats?tag=a&"]
    subjects += [f"urls/{code}/stats?" for code in ["plain", "split", "viral", "forgotten"]]
    paths = [subject + period for subject in subjects for period in periods]
    paths += [f"stats/top?{since(600)}", f"stats/missed?{since(5)}"]
    paths += [f"stats/missed?{since(5)}&workspace=team&domain={HOST}"]
    if "import" in records.features:
        for age, interval in [(60, "minute"), (200, "hour"), (500, "day")]:
            period = f"from={records.day(age)}T09:00:00Z&to={records.day(age)}T13:00:00Z"
            paths.append(f"urls/logged/stats?{period}&interval={interval}")
    paths += [f"shared/{token}/stats?{since(5)}" for token in records.report_tokens]
    for path in paths:
        answer = call(server, "GET", path, headers={"X-Share-Password": PASSWORD.encode()})
        # This moves on at midnight.
        answer.pop("kept_from", None)
        yield path, answer
    for code in ["plain", "split"]:
        # Clicks of one millisecond have no order.
        clicks = server.every_item(f"urls/{code}/clicks?{since(5)}")
        yield "clicks of " + code, {str(click["source"]): click for click in clicks}


def follow(server, path, headers):
    """With HEAD, which is no click."""
    reply = server.visit(quote(path, safe="/?="), headers, "HEAD")
    return [reply.status, reply.headers["Location"]]


def redirects(_, server):
    visits = [(path, {}) for path in ["forwarding/more?a=1", "erased-user", "erased-team"]]
    visits += [("rules", visitor(1, PHONE)), ("rules", {"Accept-Language": "es-MX"})]
    visits += [("split", visitor(n)) for n in range(12)]
    visits += [("", {"Host": HOST})]
    for path, headers in visits:
        yield f"HEAD /{path} {headers}", follow(server, path, headers)


def callers(records, server):
    for name, token in records.tokens.items():
        yield "me as " + name, call(server.using(token), "GET", "me")
    if "second factors" in records.features:
        for path in ["me/totp", "me/passkeys", "me/sessions"]:
            yield path, call(server.using(records.tokens["guarded"]), "GET", path)
        yield "every user", server.every_item("users")
    for name, token in records.ended_tokens.items():
        assert server.using(token).api("GET", "me").status == 401, name
    if "yourls" in records.features:
        # Only the unsealed secret can check this.
        now = int(time.time())
        signature = hashlib.md5(f"{now}{YOURLS_TOKEN}".encode()).hexdigest()
        query = f"action=expand&shorturl=plain&format=json&timestamp={now}&signature={signature}"
        yield "a signed YOURLS call", call(server.using(""), "GET", "/yourls-api.php?" + query)


def repeats(records, server):
    for name, path, body, key in records.repeatable:
        caller = server.using(records.tokens[name])
        yield f"{path} again as {name}", call(caller, "POST", path, body, {"Idempotency-Key": key})


def losses(before, after, place=""):
    """Describes each value that is gone or has changed. Objects may gain members."""
    if isinstance(before, dict) and isinstance(after, dict):
        for name, value in before.items():
            yield from losses(value, after.get(name, MISSING), f"{place}[{name}]")
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield f"{place} had {len(before)} items, and has {len(after)}"
        else:
            for index, pair in enumerate(zip(before, after)):
                yield from losses(*pair, f"{place}[{index}]")
    elif before != after or type(before) is not type(after):
        yield f"{place} was {before!r}, and is {after!r}"
