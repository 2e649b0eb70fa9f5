"""Searches as people type and paste them. Each holds in a small workspace, and again once it has an index."""

from urllib.parse import urlencode

import pytest

from harness import TARGET
from installation import HOST, outgrow_reading_whole

pytestmark = pytest.mark.shards


def check_finds(team, expected):
    """`expected` has the codes that each search finds, newest first."""
    assert {text: team.search(text) for text in expected} == expected
    outgrow_reading_whole(team)
    assert {text: team.search(text) for text in expected} == expected


def test_a_pasted_short_url_finds_just_its_link(shared, team):
    brand = shared.new_domain(team)
    team.create(custom_alias="spring", aliases=["sprnig"])
    team.create(custom_alias="spring-2", notes="Replaces https://sho.rt/spring")
    team.create(custom_alias="menü/lunch")
    team.create(custom_alias="branded", domain=brand)
    shared.new_team().create(custom_alias="theirs")
    pasted = [
        "https://sho.rt/spring",
        "http://sho.rt/spring",
        "sho.rt/spring",
        "HTTPS://WWW.Sho.rt/spring",
        "https://sho.rt/spring/",
        "https://sho.rt/spring?utm_source=mail#top",
        "https://sho.rt/spring+",
        "https://sho.rt/spring).",
        "<https://sho.rt/spring>",
        " https://sho.rt/spring\n",
        "https://sho.rt/sprnig",
    ]
    check_finds(
        team,
        dict.fromkeys(pasted, ["spring"])
        | dict.fromkeys(["https://sho.rt/men%C3%BC/lunch", "sho.rt/menü/lunch"], ["menü/lunch"])
        | dict.fromkeys([f"https://{brand}/branded", f"www.{brand}/branded"], ["branded"])
        | dict.fromkeys([brand, f"https://{brand}/", "www." + brand], ["branded"])
        | dict.fromkeys([f"https://{HOST}/branded", f"{brand}/spring", "https://sho.rt/theirs"], []),
    )


def test_words_are_found_in_any_order_and_case_and_without_accents(team):
    team.create(custom_alias="one", title="Crème brûlée in Łódź", tags=["Große Straße"])
    team.create(custom_alias="two", title="Đà Nẵng på søndag", notes="Cre\u0300me\nΟΔΟΣ Москва 東京タワー")
    team.create(custom_alias="three", title='100% "off" a_b c\\d NOT* it\'s')
    check_finds(
        team,
        dict.fromkeys(["lodz BRULEE", "brûlée\tlodz", "strasse creme", "GROSSE"], ["one"])
        | dict.fromkeys(["nang sondag", "Đà\u3000nẵng", "οδος", "МОСКВА", "東京", "タワー"], ["two"])
        | dict.fromkeys(["creme", "CRÈME"], ["two", "one"])
        | dict.fromkeys(["100%", "%", '"off"', "a_b", "_", "c\\d", "NOT*", "it's"], ["three"])
        | dict.fromkeys(["lodz sondag", "lodzgrosse", "br%lee", "cr_me", "creme OR nang"], []),
    )


def test_any_part_of_any_field_is_found(team):
    long_target = (TARGET + "/").ljust(16_370, "x") + "/at-the-end"
    links = {
        "by-code-7up": ({}, ["ode-7u"]),
        "by-alias": ({"aliases": ["brochure.pdf"]}, ["hure.p"]),
        "by-id": ({"external_id": "SKU-00417"}, ["sku-004"]),
        "by-target": ({"long_url": "https://shop.example/a?item=42#frag"}, ["op.example/a?item=42#f"]),
        "past-a-zero": ({"long_url": TARGET + "/%00/cr%C3%AApes"}, ["/crêpes", "/crepes"]),
        "by-escape": ({"long_url": TARGET + "/caf%C3%A9"}, ["caf%c3%a9", "/café", "/cafe"]),
        "by-host": ({"long_url": "https://münchen.example/"}, ["xn--mnchen", "münchen", "munchen.ex"]),
        "by-rule": ({"rules": [{"if": {"countries": ["NZ"]}, "long_url": TARGET + "/kiwi"}]}, ["/kiwi"]),
        "by-split": ({"split": [{"long_url": TARGET}, {"long_url": TARGET + "/variant"}]}, ["/variant"]),
        "by-ending": ({"expired_url": TARGET + "/sold-out"}, ["sold-out"]),
        "by-length": ({"long_url": long_target}, ["at-the-end", long_target]),
    }
    team.create(metadata={"hidden": "in-metadata"}, password="in-password")
    expected = {"in-metadata": [], "in-password": [], "$argon2": []}
    for code, (fields, texts) in links.items():
        team.create(custom_alias=code, **fields)
        expected |= dict.fromkeys(texts, [code])
    check_finds(team, expected)


def test_other_filters_apply_to_a_pasted_short_url(team):
    link = team.create(tags=["kept"])
    code, pasted = link["short_code"], link["short_url"]
    assert team.search(pasted, tag="kept") == [code]
    assert team.search(pasted, tag="other") == []
    assert team.search(pasted + " no-such-word") == []
    team.api("DELETE", "urls/" + code)
    assert team.search(pasted) == []
    assert team.search(pasted, status="deleted") == [code]


def test_a_search_has_at_most_16_words_and_20_000_bytes(team):
    def status_of(text):
        return team.api("GET", "urls?" + urlencode({"q": text})).status

    words = [f"word{number}" for number in range(17)]
    assert status_of(" ".join(words[:16])) == 200
    assert status_of(" ".join(words)) == 400
    assert status_of("x" * 20_000) == 200
    assert status_of("x" * 20_001) == 400
