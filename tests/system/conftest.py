from pathlib import Path

import pytest

from harness import Linnet


def pytest_addoption(parser):
    parser.addoption("--linnet", default="build/debug/linnet", help="the binary under test")


@pytest.fixture
def linnet(request, tmp_path):
    """The binary, with a home of its own. Whatever it still serves at the end must stop cleanly."""
    program = Linnet(Path(request.config.getoption("--linnet")).resolve(), tmp_path)
    yield program
    statuses = [server.stop() for server in program.servers if not server.is_over]
    assert not any(statuses), [server.log() for server in program.servers]


@pytest.fixture
def server(linnet):
    return linnet.serve()
