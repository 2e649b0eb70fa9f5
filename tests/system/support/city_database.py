"""Writes a sample database of cities. As a program: city_database.py OUT.mmdb

The cities are real. Their networks are not, but look public, so that Linnet looks them up.
"""

import ipaddress
import sys
from collections import namedtuple
from pathlib import Path

from mmdb import FLOAT, database, packed


class Place(namedtuple("Place", "ipv4 ipv6 country region city latitude longitude")):
    def address(self, number=1, ip_version=4):
        return str(ipaddress.ip_network(self.ipv4 if ip_version == 4 else self.ipv6)[number])


BERLIN = Place("81.1.0.0/16", "2a01:1::/32", "DE", "Berlin", "Berlin", 52.52, 13.405)
MUNICH = Place("81.2.0.0/16", "2a01:2::/32", "DE", "Bavaria", "Munich", 48.137, 11.575)
NUREMBERG = Place("81.3.0.0/16", "2a01:3::/32", "DE", "Bavaria", "Nuremberg", 49.454, 11.077)
PARIS = Place("81.4.0.0/16", "2a01:4::/32", "FR", "Île-de-France", "Paris", 48.857, 2.352)
PARIS_TEXAS = Place("81.5.0.0/16", "2a01:5::/32", "US", "Texas", "Paris", 33.661, -95.556)
TOKYO = Place("81.6.0.0/16", "2a01:6::/32", "JP", "Tokyo", "Tokyo", 35.69, 139.692)
SINGAPORE = Place("81.7.0.0/16", "2a01:7::/32", "SG", "", "Singapore", 1.29, 103.852)
SAO_PAULO = Place("81.8.0.0/16", "2a01:8::/32", "BR", "São Paulo", "São Paulo", -23.548, -46.636)
NEW_YORK = Place("81.9.0.0/16", "2a01:9::/32", "US", "New York", "New York", 40.713, -74.006)
SYDNEY = Place("81.10.0.0/16", "2a01:a::/32", "AU", "New South Wales", "Sydney", -33.868, 151.209)
PLACES = [BERLIN, MUNICH, NUREMBERG, PARIS, PARIS_TEXAS, TOKYO, SINGAPORE, SAO_PAULO, NEW_YORK, SYDNEY]


def nested(place):
    """A record as in MaxMind's City files and DB-IP's City Lite."""
    record = {"country": {"iso_code": place.country}}
    if place.region:
        record["subdivisions"] = [{"names": {"en": place.region}}]
    if place.city:
        record["city"] = {"names": {"en": place.city}}
    if place.latitude is not None:
        record["location"] = {"latitude": place.latitude, "longitude": place.longitude}
    return record


def flat(place):
    """A record as in ip-location-db's files."""
    return {
        "city": place.city,
        "country_code": place.country,
        "latitude": packed(FLOAT, ">f", place.latitude),
        "longitude": packed(FLOAT, ">f", place.longitude),
        "state1": place.region,
        "state2": "",
    }


def city_database(places=PLACES, shape=nested, ip_versions=(4, 6)):
    """The file's bytes. With only IPv4, its tree is an IPv4 one."""
    records = {
        place.ipv4 if version == 4 else place.ipv6: shape(place)
        for place in places
        for version in ip_versions
    }
    database_type = "DBIP-City-Lite" if shape is nested else f"city ipv{max(ip_versions)}"
    return database(records, max(ip_versions), database_type)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).write_bytes(city_database())
