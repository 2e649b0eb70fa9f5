"""The API's description, for the tests that walk it."""

import yaml

from harness import ROOT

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


def json_body_of(operation):
    return resolved(operation.get("requestBody", {})).get("content", {}).get("application/json")


def example_of(operation):
    file = operation.get("requestBody", {}).get("content", {}).get("*/*")
    return file["example"].encode() if file else (json_body_of(operation) or {}).get("example")
