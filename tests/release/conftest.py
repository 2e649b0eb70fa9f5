"""For scripts/release-check, which runs these tests as root, in namespaces of their own."""

import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from services.pebble import Pebble
from services.postgres import Postgres

from bare_system import NameServer, boot

pytest.register_assert_rewrite("uses")


def pytest_addoption(parser):
    parser.addoption("--made", type=Path, help="the file under test")
    parser.addoption("--roots", type=Path, help="a folder of bare systems, which the tests may change")


def pytest_sessionstart():
    if os.getpid() != 1:
        pytest.exit("Run these tests with scripts/release-check.", 2)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def pytest_generate_tests(metafunc):
    if "root" in metafunc.fixturenames:
        metafunc.parametrize("suite", sorted(os.listdir(metafunc.config.getoption("--roots"))))


@pytest.fixture
def root(request, suite):
    return boot(request.config.getoption("--roots") / suite)


@pytest.fixture(scope="session")
def made(request):
    return request.config.getoption("--made")


@pytest.fixture
def folder():
    """One that other users can reach."""
    with tempfile.TemporaryDirectory(prefix="linnet-test-") as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.fixture(autouse=True)
def dns(folder):
    with NameServer(folder / "dns") as server:
        yield server


@pytest.fixture
def pebble(folder, dns):
    with Pebble(folder / "pebble", dns, http_port=80) as server:
        yield server


@pytest.fixture
def postgres(folder):
    with Postgres(folder / "postgres", fsync="off") as server:
        yield server
