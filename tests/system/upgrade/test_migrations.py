"""A database notes only how many migrations it has had, so it never gets a change to one of those."""

import hashlib

from harness import ROOT

SHA256 = {
    "clickhouse_1.sql": "a31922636ade1f04d17278df426055f07ee67812a88c3e78cf9da775021b8a51",
    "clickhouse_2.sql": "f818360d849834cf72d17238dd6cf6d3c2e8f1fd46a0829aacea10a00abb4b30",
    "postgres_1.sql": "a50a278b37c6bfdc72c1c46e42c26919f8cc4bf8de2e2d92809429410b882ef7",
    "postgres_2.sql": "6b6b9994543c10fb2fecfbcc7d3ded653496cb1c232cf8757bc6816be9c5a3cb",
    "postgres_3.sql": "b1ce1de538a370e62232a1767fec631a11a848cab78a7e7074de78843a4b95a9",
    "postgres_4.sql": "58da37b2d030f03b08952b990bedd6b6e1843e4d44b2777d117eb5b727ff2ba6",
    "postgres_5.sql": "d4540c01eb6b5f1847a670cb573319c3980b9c983c4de42244325dcce987f678",
    "postgres_6.sql": "de91a0cb47cca348d10dff5e9b831f4d28912705cad63e7c16c459aa13812b67",
    "postgres_7.sql": "7e5a7b54b684e9c1fe90fc565f89050ec8f59c4b9eabd5d8f1d0c77d9ceabae2",
    "postgres_8.sql": "2b590cfd3c4aaeec0823048cb8e2e0148d40fbedac762fc49b97cc0a46687989",
    "postgres_9.sql": "d9b32ba087939f69b3c3f5ed0af9c6f3fe3b0e1b563d972f8baa427ad86d6e55",
    "clicks_1.sql": "b865cae01bbe02807c39d8a05c371468e1db690eeb2bb0f60bd3204a15f9b5e4",
    "clicks_2.sql": "e9931138c48ed889fa18a10f2709c13d35e02683fca9503094b0f7bd3ca9ac45",
    "clicks_3.sql": "81c42ce4ec7ca33422958d28c52c0cf67720b04cd39ab4680dad574f0f5f19bb",
    "clicks_4.sql": "0c6e925d2ac6f4fb1420974d56b6e0ea73af0dc31692befea8d5fc3d639a81c9",
    "links_1.sql": "a7fe51951d67e1cfb73d9a1309b2731f067357cd61611af0f38146dd1e55766a",
    "links_2.sql": "83cb55f05209016dcd40f2b30acb8b44bb2731ea32659271a7e11e08c044c6f3",
    "links_3.sql": "76e770b987dbf939550f2d7edf8c0a50e5c9d1d05de162614d8568950a49317b",
    "links_4.sql": "6fd6c5e6c7b73b59776d4b23c4ef873271b17a17a8f04b30ad8be228f0ed660b",
    "links_5.sql": "405f17b475da96161fb59b1e6f4c36f9db7a3a97126988268aa98379bba9c41b",
    "links_6.sql": "67ad9df5ffeb3353c62a625874f3bdfbc687c0d231809c2cb9542135517bba54",
    "links_7.sql": "f3f72bf3a3252e2e240b47bd6af04dc4bedf551c24f34e91b192081c8ea37461",
    "links_8.sql": "ab644d0a3558ddf79fbfee6b332c0b4bdcc17a06ec6738ea6397692262ffeed7",
    "links_9.sql": "c658f7778636fd4a25794ff93890d8e0f2dff0f10c934ff45ec1e35eda1fe9ad",
    "outbox_1.sql": "90632d2fbbd6dfe01d06f1ffb3b78b35446229b3ef58b43ae6403df84a059a1c",
}


def test_a_released_migration_never_changes():
    files = ROOT.glob("src/backends/*/migrations/*.sql")
    found = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files}
    changed = [name for name, digest in SHA256.items() if found.get(name) != digest]
    assert (
        not changed
    ), f"A released migration never changes. Put back {changed}, and add a migration instead."
    new = {name: digest for name, digest in found.items() if name not in SHA256}
    assert not new, f"Add the new migrations to SHA256: {new}"
