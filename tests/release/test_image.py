"""The saved image. Buildah runs it, and these tests do what an engine would with its configuration."""

import json
import os
import subprocess
import tarfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import uses
import yaml

from bare_system import HOST, RESOLV_CONF, Installed, write_program
from harness import PATIENCE, ROOT, TARGET

LIMITS = ["--ulimit=nofile=1024:1024", "--ulimit=nproc=1024:1024"]


def buildah(*arguments):
    return subprocess.check_output(["buildah", *map(str, arguments)], text=True).strip()


@pytest.fixture(scope="session")
def saved(made, tmp_path_factory):
    """Docker reads the compressed file, but Debian 12's buildah cannot."""
    path = tmp_path_factory.mktemp("image") / "image.tar"
    with path.open("wb") as file:
        subprocess.run(["gzip", "-dc", made], stdout=file, check=True)
    return path


@pytest.fixture(scope="session")
def image(saved):
    return buildah("pull", "--quiet", f"docker-archive:{saved}")


@pytest.fixture(scope="session")
def config(made, saved):
    """Read as `docker load` reads it."""
    with tarfile.open(saved) as archive:
        (manifest,) = json.load(archive.extractfile("manifest.json"))
        assert manifest["RepoTags"][0].rpartition("/")[2] == "linnet:" + made.name.split("-")[1]
        return json.load(archive.extractfile(manifest["Config"]))["config"]


class Container(Installed):
    """A new one each time, with no capabilities. Its volumes are folders in `folder`."""

    def __init__(self, image, config, folder, *volumes, flags=()):
        self.config = config
        self.name = buildah("from", "--quiet", "--pull-never", *LIMITS, image)
        # Buildah would mount its own volume at the same place, and either could come out on top.
        buildah("config", *(f"--volume={path}-" for path in config["Volumes"]), self.name)
        files = Path(buildah("mount", self.name))
        (folder / "resolv.conf").write_text(RESOLV_CONF)
        self.enter = [
            "buildah",
            "run",
            "--cap-drop=ALL",
            f"--volume={folder}/resolv.conf:/etc/resolv.conf",
            *flags,
        ]
        for path in {*config["Volumes"], *volumes}:
            volume = folder / path[1:]
            if not volume.exists():
                # A new volume starts as a copy of the image's folder, with its owner.
                subprocess.run(["cp", "-a", files / path[1:], volume], check=True)
            self.enter.append(f"--volume={volume}:{path}")
        self.enter += [self.name, "--"]
        super().__init__(write_program(folder / "linnet", *self.enter, *config["Entrypoint"]), folder)
        self.data = folder / "data"
        self.environment |= {
            name: os.environ[name] for name in ["BUILDAH_ISOLATION", "CONTAINERS_STORAGE_CONF"]
        }

    def start(self, command=None):
        name, *flags = command or self.config["Cmd"]
        assert name == "serve"
        server = self.serve_as_given(*flags)
        pid = server.process.pid
        while Path(f"/proc/{pid}/comm").read_text() != "linnet\n":
            pid = int(subprocess.check_output(["ps", "--ppid", str(pid), "-o", "pid="]))
        # An engine signals the container's process. Buildah would not pass the signal on.
        server.process.send_signal = lambda how: os.kill(pid, how)
        return server

    def is_healthy(self):
        kind, command = self.config["Healthcheck"]["Test"]
        assert kind == "CMD-SHELL"
        return subprocess.run([*self.enter, "/bin/sh", "-c", command], timeout=PATIENCE).returncode == 0

    def __exit__(self, *_):
        try:
            super().__exit__()
        finally:
            buildah("rm", self.name)


@pytest.fixture
def new_container(image, config, folder):
    with ExitStack() as stack:
        yield lambda *volumes, **options: stack.enter_context(
            Container(image, config, folder, *volumes, **options)
        )


def users_of_linnet():
    return subprocess.check_output(["ps", "-C", "linnet", "-o", "uid=,gid="], text=True).split()


def test_it_serves_as_its_own_user(new_container):
    container = new_container()
    server = container.start()
    assert users_of_linnet() == ["900", "900"]
    uses.check_the_app(server)
    uses.check_a_click_has_its_country(server)
    uses.check_time_zones(server)
    assert container.run("shorten", TARGET).stdout.startswith("http://")


def test_a_new_container_finds_the_links_on_the_volume(new_container):
    first = new_container().start()
    code = first.create()["short_code"]
    assert first.stop() == 0
    assert new_container().start().visit(code).headers["Location"] == TARGET


def test_it_is_healthy_only_while_it_serves(new_container):
    container = new_container()
    assert not container.is_healthy()
    server = container.start()
    assert container.is_healthy()
    assert server.stop() == 0
    assert not container.is_healthy()


def test_it_keeps_links_in_postgresql(new_container, postgres):
    new_container(flags=["--env=LINNET_STORE_URL=" + postgres.url()]).start().create()
    assert postgres.count_rows("links") == 1


def test_the_compose_files_service_has_https_backups_and_health(new_container, pebble, folder):
    service = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]["linnet"]
    for name, value in service["sysctls"].items():
        Path("/proc/sys", *name.split(".")).write_text(str(value))
    flags = [f"--env={name}={value}" for name, value in (service["environment"] | pebble.settings()).items()]
    flags.append(f"--volume={pebble.ca_file}:{pebble.ca_file}:ro")
    container = new_container(*(volume.split(":")[1] for volume in service["volumes"]), flags=flags)
    server = container.start([HOST if word.startswith("${DOMAIN") else word for word in service["command"]])

    uses.check_https_by_acme(server, pebble)
    assert container.is_healthy()
    assert container.run("shorten", TARGET).stdout.startswith(f"https://{HOST}/")
    uses.await_backup(server)
    assert list((folder / "backups").iterdir())
