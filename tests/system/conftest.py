import copy
import os
import tempfile
import uuid
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import pytest
from services.certificates import Authority
from services.clickhouse import ClickHouse
from services.daemon import Daemon
from services.postgres import Postgres

from acme import Acme
from campaign import campaign_in
from fake_clock import Clock
from harness import Linnet
from installation import Installation
from mail_server import MailServer
from network import Network
from oidc_provider import Provider, ProviderProcess
from stalls import stalling
from webhook_receiver import WebhookReceiver

pytest.register_assert_rewrite("records")


def pytest_addoption(parser):
    parser.addoption("--linnet", default="build/debug/linnet", help="the binary under test")
    parser.addoption(
        "--earlier", help="the binary whose data the upgrade tests open; by default the same one"
    )
    parser.addoption("--shards", action="store_true", help="run every test on three shards too")
    parser.addoption("--stall", type=float, help="stop the servers at random, for up to so many seconds")


def pytest_generate_tests(metafunc):
    if "store_kind" in metafunc.fixturenames:
        is_embedded = metafunc.definition.get_closest_marker("embedded")
        more = ["clickhouse"] if metafunc.definition.get_closest_marker("clickhouse") else []
        if metafunc.definition.get_closest_marker("shards") or metafunc.config.getoption("--shards"):
            more.append("shards")
        others = [] if is_embedded else ["postgres", *more]
        heavy = [pytest.param(kind, marks=pytest.mark.heavy) for kind in others]
        metafunc.parametrize("store_kind", ["sqlite", *heavy])


def pytest_itemcollected(item):
    if {"shared_postgres", "shared_clickhouse", "module_acme"} & set(item.fixturenames):
        item.add_marker(pytest.mark.heavy)


class Services(ExitStack):
    """Starts servers, each in a folder that another user can reach, and ends them all."""

    def __init__(self, allows_daemons=True):
        super().__init__()
        self.allows_daemons = allows_daemons

    def start(self, kind, *arguments, **options):
        if isinstance(kind, type) and issubclass(kind, Daemon) and not self.allows_daemons:
            pytest.fail(f'Mark this test heavy, since "scripts/test quick" does not install {kind.__name__}.')
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="linnet-test-")))
        folder.chmod(0o755)
        return self.enter_context(kind(folder, *arguments, **options))


@pytest.fixture
def services(request):
    with Services(allows_daemons=request.node.get_closest_marker("heavy") is not None) as started:
        yield started


@pytest.fixture(scope="session")
def shared_postgres():
    with Services() as started:
        yield started.start(Postgres, fsync="off")


@pytest.fixture(scope="session")
def shared_clickhouse():
    with Services() as started:
        yield os.environ.get("TEST_CLICKHOUSE_URL") or started.start(ClickHouse).origin


@pytest.fixture
def clickhouse_url(shared_clickhouse):
    """Of a database that is not there yet."""
    return f"{shared_clickhouse}/test_{uuid.uuid4().hex}"


@contextmanager
def databases_in(postgres):
    names = []

    def make():
        names.append("test_" + uuid.uuid4().hex)
        postgres.sql("CREATE DATABASE " + names[-1])
        return names[-1]

    try:
        yield make
    finally:
        for name in names:
            postgres.sql(f"DROP DATABASE {name} (FORCE)")


@pytest.fixture
def new_database(shared_postgres):
    """Gives the name of an empty one each time."""
    with databases_in(shared_postgres) as make:
        yield make


@pytest.fixture
def database(new_database):
    return new_database()


@pytest.fixture
def linnet(request, services, store_kind, tmp_path):
    """The binary, with a home of its own. Whatever it still serves at the end must stop cleanly."""
    program = Linnet(Path(request.config.getoption("--linnet")).resolve(), tmp_path)
    if store_kind in ("postgres", "shards"):
        postgres, make = map(request.getfixturevalue, ["shared_postgres", "new_database"])
        shards = [make() for _ in range(3 if store_kind == "shards" else 0)]
        program.use_postgres(postgres, request.getfixturevalue("database"), shards)
    if store_kind == "clickhouse":
        program.environment["LINNET_CLICKHOUSE_URL"] = request.getfixturevalue("clickhouse_url")
    longest = request.config.getoption("--stall")
    with stalling(program.servers, longest) if longest else nullcontext():
        yield program
    program.stop_servers()


@pytest.fixture(scope="module")
def module_services():
    with Services() as started:
        yield started


@pytest.fixture(scope="module")
def module_linnet(request, module_services, tmp_path_factory):
    """As `linnet` on the embedded store, for a server that the tests of one file share, in any order."""
    program = Linnet(Path(request.config.getoption("--linnet")).resolve(), tmp_path_factory.mktemp("shared"))
    yield program
    program.stop_servers()


@pytest.fixture(scope="module")
def module_installations():
    """By the kind of store. Each is started by the first test of a file that needs it."""
    with ExitStack() as ending:
        yield {}, ending


@pytest.fixture
def shared(request, module_installations, store_kind, tmp_path_factory):
    """An installation that the tests of one file share, in any order."""
    started, ending = module_installations
    if store_kind not in started:
        binary = Path(request.config.getoption("--linnet")).resolve()
        program = Linnet(binary, tmp_path_factory.mktemp("shared"))
        if store_kind in ("postgres", "shards"):
            postgres = request.getfixturevalue("shared_postgres")
            make = ending.enter_context(databases_in(postgres))
            program.use_postgres(
                postgres, make(), [make() for _ in range(3 if store_kind == "shards" else 0)]
            )
        if store_kind == "clickhouse":
            program.environment["LINNET_CLICKHOUSE_URL"] = request.getfixturevalue("clickhouse_url")
        ending.callback(program.stop_servers)
        started[store_kind] = Installation(program)
    longest = request.config.getoption("--stall")
    with stalling(started[store_kind].linnet.servers, longest) if longest else nullcontext():
        yield started[store_kind]


@pytest.fixture
def team(shared):
    """The owner of a new workspace in the shared installation."""
    return shared.new_team()


@pytest.fixture
def campaign(shared):
    """The owner of a workspace in the shared installation, whose clicks `campaign.py` lists."""
    return campaign_in(shared)


@pytest.fixture
def earlier(request, linnet):
    """An earlier version's binary, with the same home and stores as `linnet`."""
    program = copy.copy(linnet)
    program.binary = Path(request.config.getoption("--earlier") or linnet.binary).resolve()
    return program


@pytest.fixture
def server(linnet):
    return linnet.serve()


@pytest.fixture
def receiver():
    with WebhookReceiver() as server:
        yield server


@pytest.fixture
def smtp():
    with MailServer() as server:
        yield server


@pytest.fixture(scope="session")
def provider_process():
    with ProviderProcess() as process:
        yield process


@pytest.fixture
def provider(provider_process):
    return Provider(provider_process)


@pytest.fixture
def clock(linnet):
    """For the servers that start after it."""
    return Clock(linnet)


@pytest.fixture
def network():
    """For peers that are not loopback."""
    if not Network.is_allowed():
        pytest.skip("this user cannot make a network namespace")
    with Network() as made:
        yield made


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


@pytest.fixture(scope="module")
def module_acme(module_services):
    return Acme(module_services)


@pytest.fixture
def acme(services, module_acme):
    """It has been asked nothing yet."""
    return Acme(services, sharing=module_acme)


@pytest.fixture
def serve_tls(linnet, authority):
    """Starts a server with a certificate for localhost."""
    chain, key = authority.issue(linnet.home / "default", "localhost")
    files = {"LINNET_TLS_LISTEN": "127.0.0.1:0", "LINNET_TLS_CERT": str(chain), "LINNET_TLS_KEY": str(key)}
    return lambda *flags, **variables: linnet.serve(*flags, **files | variables).read_secure_port()
