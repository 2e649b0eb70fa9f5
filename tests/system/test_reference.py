"""The reference documents say what the server does."""

import re
import tomllib

import jsonschema
import yaml

from harness import ROOT, TARGET

SPEC = yaml.safe_load((ROOT / "openapi.yaml").read_text())
OPERATIONS = [
    (method.upper(), path, operation)
    for path, item in SPEC["paths"].items()
    for method, operation in item.items()
    if method != "parameters"
]


def resolved(node):
    if isinstance(node, list):
        return [resolved(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        return resolved(SPEC["components"][kind][name])
    return {key: resolved(value) for key, value in node.items()}


def check_reply(operation, reply):
    content = resolved(operation["responses"][str(reply.status)]).get("content", {})
    if "application/json" in content:
        jsonschema.validate(reply.json, content["application/json"]["schema"])


def test_every_operation_answers_its_example_as_documented(server):
    server.visit("missing")
    server.visit(server.create()["short_code"] + "?qr")
    server.await_clicks(1)
    for number, (method, path, operation) in enumerate(OPERATIONS):
        code = server.create(f"{TARGET}/{number}", title="t", tags=["t"], metadata={})["short_code"]
        path, body = path.replace("{code}", code), None
        if "requestBody" in operation:
            content = resolved(operation["requestBody"])["content"]["application/json"]
            body = content["example"]
            jsonschema.validate(body, content["schema"])

        if operation.get("security") != []:
            for header in ["", "Bearer wrong", "Basic " + server.key]:
                refused = server.api(method, path, body, {"Authorization": header})
                assert refused.error == (401, "UNAUTHORIZED"), (method, path)
                check_reply(operation, refused)
        if "text/event-stream" in operation["responses"].get("200", {}).get("content", {}):
            method = "HEAD"
        reply = server.api(method, path, body)
        assert reply.status < 400, (method, path, reply.body)
        check_reply(operation, reply)


def test_every_setting_and_metric_is_documented(linnet, server):
    settings = {
        f"{section}.{key}"
        for section, keys in tomllib.loads(linnet.run("config").stdout).items()
        for key in keys
    }
    assert set(re.findall(r"^\| `(\w+\.\w+)` ", (ROOT / "docs/settings.md").read_text(), re.M)) == settings
    metrics = set(re.findall(r"^# TYPE (\w+)", server.api("GET", "/metrics").body.decode(), re.M))
    assert set(re.findall(r"^\| `(linnet_\w+)", (ROOT / "docs/operations.md").read_text(), re.M)) == metrics
