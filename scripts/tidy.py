"""Runs clang-tidy on every C++ file of a build.

Most of its time goes into the libraries' headers, once for each file. So files that are compiled alike are
checked together, unless they give one name to things of their own.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
MOST_IN_GROUP = 16
PRIVATE_PART = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.M | re.S)
DECLARED_NAME = re.compile(
    r"^(?![\s/#]|template|TEST|INSTANTIATE)[^=({\n]*?(\w+)(?: final)? ?(?:[=({;]|: )", re.M
)


@dataclass
class Group:
    flags: list
    files: list = field(default_factory=list)
    names: set = field(default_factory=set)


def private_names(file):
    text = Path(file).read_text()
    names = {name for part in PRIVATE_PART.findall(text) for name in DECLARED_NAME.findall(part)}
    return names | ({"main"} if "int main(" in text else set())


def make_groups():
    groups = []
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags, names = words[1 : words.index("-o")], private_names(entry["file"])  # noqa: E203
        fitting = [
            g for g in groups if g.flags == flags and not g.names & names and len(g.files) < MOST_IN_GROUP
        ]
        if not fitting:
            groups.append(Group(flags))
        group = (fitting or groups[-1:])[0]
        group.files.append(entry["file"])
        group.names |= names
    return sorted(groups, key=lambda group: -len(group.files))


def check(flags, files):
    """The findings. Files that do not compile together are tried in halves."""
    unit = BUILD / "tidy" / (re.sub(r"\W", "_", os.path.relpath(files[0])) + ".cpp")
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files))
    tidy = ["clang-tidy-19", "--quiet", "--config-file=.clang-tidy", unit]
    parsed = subprocess.run([*tidy, "--checks=-*,misc-static-assert", "--", *flags], capture_output=True)
    if parsed.returncode and len(files) > 1:
        half = len(files) // 2
        return check(flags, files[:half]) + check(flags, files[half:])
    done = subprocess.run([*tidy, "--", *flags], capture_output=True, text=True)
    findings = done.stdout + done.stderr if done.returncode else ""
    print(findings, end="", flush=True)
    return findings


with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
    sys.exit(any(list(pool.map(lambda group: check(group.flags, group.files), make_groups()))))
