"""What `--https` sets. No server is started here."""

import tomllib

import pytest

pytestmark = pytest.mark.embedded
BASE = "sho.example"


def settings_of(linnet, *flags, **variables):
    done = linnet.run("config", *flags, **variables)
    assert done.returncode == 0, done.stderr
    return tomllib.loads(done.stdout)


def test_it_sets_both_ports_the_base_url_and_acme(linnet):
    settings = settings_of(linnet, "--https", BASE, LINNET_TLS_ACME_DIRECTORY="")
    assert settings["http"]["listen"] == "[::]:80"
    assert settings["http"]["base_url"] == "https://" + BASE
    assert settings["tls"]["listen"] == "[::]:443"
    assert settings["tls"]["acme"] is True
    assert settings["tls"]["acme_directory"] == "https://acme-v02.api.letsencrypt.org/directory"


def test_it_beats_the_file_and_the_environment(linnet, tmp_path):
    (file := tmp_path / "linnet.toml").write_text('[http]\nlisten = "127.0.0.1:8080"\n[tls]\nacme = false\n')
    settings = settings_of(
        linnet, "--config", file, "--https", BASE, LINNET_HTTP_BASE_URL="http://old.example"
    )
    assert settings["http"]["listen"] == "[::]:80"
    assert settings["http"]["base_url"] == "https://" + BASE
    assert settings["tls"]["acme"] is True


def test_other_flags_beat_it_wherever_they_stand(linnet):
    others = ["--listen", "127.0.0.1:8080", "--set", "tls.listen=127.0.0.1:8443"]
    for flags in [[*others, "--https", BASE], ["--https", BASE, *others]]:
        settings = settings_of(linnet, *flags)
        assert settings["http"]["listen"] == "127.0.0.1:8080"
        assert settings["tls"]["listen"] == "127.0.0.1:8443"


@pytest.mark.parametrize(
    "host",
    [
        "https://" + BASE,
        BASE + ":8443",
        BASE + "/s",
        "*." + BASE,
        "localhost",
        "127.0.0.1",
        "[::1]",
        "a..b",
        "",
    ],
)
def test_it_takes_only_a_domain_name(linnet, host):
    refused = linnet.run("config", "--https", host)
    assert refused.returncode == 2
    assert "--https" in refused.stderr


@pytest.mark.parametrize(
    "setting, named",
    [
        ("tls.listen=", "tls.listen"),
        ("http.base_url=", "http.base_url"),
        ("tls.acme_directory=http://127.0.0.1:1/dir", "tls.acme_directory"),
    ],
)
def test_acme_needs_a_secure_port_a_base_url_and_an_https_directory(linnet, setting, named):
    refused = linnet.run("config", "--https", BASE, "--set", setting)
    assert refused.returncode == 2
    assert named in refused.stderr
