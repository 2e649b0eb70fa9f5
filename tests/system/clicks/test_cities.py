"""Regions and cities, from a database that the operator adds."""

from pathlib import Path

import pytest

from city_database import BERLIN, MUNICH, SAO_PAULO, SINGAPORE, TOKYO, city_database, flat, nested
from clicking import answer, click, counts, visitor
from harness import at, eventually
from mmdb import database_of

pytestmark = pytest.mark.embedded

# In Japan by the bundled countries, and in no network of the sample.
ELSEWHERE = "133.11.93.201"


@pytest.fixture
def file(linnet):
    """Where the setting says that the database is."""
    path = linnet.home / "cities.mmdb"
    linnet.environment["LINNET_CLICKS_CITY_DATABASE"] = str(path)
    return path


def stats_after_visits(server, *addresses):
    code = server.create()["short_code"]
    click(server, [(code, at(address)) for address in addresses])
    return answer(server, f"urls/{code}/stats")


def city_of(server, address):
    return stats_after_visits(server, address)["cities"][0]["value"]


@pytest.mark.parametrize("shape", [nested, flat])
def test_both_shapes_of_record_give_regions_and_cities(linnet, file, shape):
    file.write_bytes(city_database(shape=shape))
    addresses = [MUNICH.address(), MUNICH.address(ip_version=6), SAO_PAULO.address(), SINGAPORE.address()]
    stats = stats_after_visits(linnet.serve(), *addresses, ELSEWHERE)
    assert stats["has_city_database"]
    assert counts(stats["countries"]) == {"DE": 2, "BR": 1, "SG": 1, "JP": 1}
    assert counts(stats["regions"]) == {"Bavaria, DE": 2, "São Paulo, BR": 1, "unknown": 2}
    assert {city.pop("value"): city for city in stats["cities"]} == {
        "Munich, Bavaria, DE": {"clicks": 2, "latitude": 48.1, "longitude": 11.6},
        "São Paulo, São Paulo, BR": {"clicks": 1, "latitude": -23.5, "longitude": -46.6},
        "Singapore, SG": {"clicks": 1, "latitude": 1.3, "longitude": 103.9},
        "unknown": {"clicks": 1},
    }


def test_a_record_may_lack_a_position_or_a_city(linnet, file):
    file.write_bytes(city_database([MUNICH._replace(latitude=None), TOKYO._replace(city="")]))
    stats = stats_after_visits(linnet.serve(), MUNICH.address(), TOKYO.address())
    assert {"value": "Munich, Bavaria, DE", "clicks": 1} in stats["cities"]
    assert {"value": "unknown", "clicks": 1} in stats["cities"]
    assert counts(stats["regions"]) == {"Bavaria, DE": 1, "Tokyo, JP": 1}


def test_neighbouring_addresses_keep_their_own_cities_whichever_came_first(linnet, file):
    networks = {"81.1.1.0/25": BERLIN, "81.1.1.128/31": MUNICH, "81.1.1.130/32": TOKYO}
    file.write_bytes(city_database([place._replace(ipv4=one) for one, place in networks.items()], flat, [4]))
    addresses = [f"81.1.1.{last}" for last in [127, 128, 130, 131, 0, 129, 130, 200]]
    assert counts(stats_after_visits(linnet.serve(), *addresses)["cities"]) == {
        "Berlin, Berlin, DE": 2,
        "Munich, Bavaria, DE": 2,
        "Tokyo, Tokyo, JP": 2,
        "unknown": 2,
    }


def test_a_district_counts_for_its_city(linnet, file):
    file.write_bytes(city_database([MUNICH._replace(city="Munich (Altstadt-Lehel)")]))
    assert city_of(linnet.serve(), MUNICH.address()) == "Munich, Bavaria, DE"


def test_every_file_of_a_folder_that_has_cities_is_used(linnet):
    folder = linnet.home / "places"
    folder.mkdir()
    (folder / "a-countries.mmdb").write_bytes(database_of({"country": {"iso_code": "NZ"}}))
    (folder / "ipv4.mmdb").write_bytes(city_database([BERLIN], flat, [4]))
    (folder / "ipv6.mmdb").write_bytes(city_database([TOKYO], flat, [6]))
    server = linnet.serve("--set", f"clicks.city_database={folder}")
    stats = stats_after_visits(server, BERLIN.address(), TOKYO.address(ip_version=6), ELSEWHERE)
    assert counts(stats["cities"]) == {"Berlin, Berlin, DE": 1, "Tokyo, Tokyo, JP": 1, "unknown": 1}
    assert counts(stats["countries"]) == {"DE": 1, "JP": 2}


def test_a_file_that_is_put_in_the_data_directory_needs_no_restart(linnet, server):
    assert not answer(server)["has_city_database"]
    assert city_of(server, BERLIN.address()) == "unknown"
    (linnet.data / "cities.mmdb").write_bytes(city_database())
    eventually(lambda: answer(server)["has_city_database"])
    # A batch of clicks that is already open may finish without the file.
    eventually(lambda: city_of(server, BERLIN.address()) == "Berlin, Berlin, DE")
    assert counts(answer(server)["cities"])["Berlin, Berlin, DE"] == 1


def test_redirects_go_on_while_the_file_is_emptied_and_written_again_in_place(linnet, file):
    file.write_bytes(city_database())
    server = linnet.serve()
    assert city_of(server, MUNICH.address()) == "Munich, Bavaria, DE"
    file.write_bytes(b"")
    assert city_of(server, TOKYO.address()) == "unknown"
    file.write_bytes(city_database([MUNICH._replace(city="Augsburg")]))
    eventually(lambda: city_of(server, MUNICH.address(2)) == "Augsburg, Bavaria, DE")


@pytest.mark.parametrize(
    "content", [b"\x1f\x8b not unpacked", city_database()[:500]], ids=["not a database", "cut short"]
)
def test_an_unusable_file_is_logged_and_clicks_keep_their_countries(linnet, file, content):
    file.write_bytes(content)
    server = linnet.serve()
    stats = stats_after_visits(server, ELSEWHERE)
    assert not stats["has_city_database"]
    assert counts(stats["countries"]) == {"JP": 1}
    assert str(file) in server.log()


def test_the_file_is_mapped_and_not_read_into_memory(linnet, file):
    file.write_bytes(city_database())
    server = linnet.serve()
    assert answer(server)["has_city_database"]
    assert str(file) in Path(f"/proc/{server.process.pid}/maps").read_text()


def test_rules_go_by_the_database_of_countries(linnet, file):
    countries = linnet.home / "countries.mmdb"
    countries.write_bytes(database_of({"country": {"iso_code": "NZ"}}))
    berlin = BERLIN._replace(ipv4="141.20.0.0/16")
    file.write_bytes(city_database([berlin]))
    server = linnet.serve("--set", f"clicks.country_database={countries}")
    code = server.create(rules=[{"if": {"countries": ["NZ"]}, "long_url": "https://nz.example/"}])[
        "short_code"
    ]
    assert server.visit(code, visitor(berlin)).headers["Location"] == "https://nz.example/"
