"""This build beside an earlier one. Each fills a store of its own with the same links."""

import shutil
from contextlib import ExitStack

from cluster import new_postgres, seconds_used
from rounds import alternate, compare_loads, cpu_ratio, measure, run_wrk, wrk_figures
from servers import Linnet
from traffic import create_links, write_codes

LINK_TABLES = "('links', 'link_tags', 'claims', 'stems', 'audit')"


def compare_redirects(servers, codes, options):
    for server in servers:
        run_wrk(server, 600, "sweep", codes[server.name], 0)
        server.settle()

    def load(server, number):
        return wrk_figures(server, options.seconds, "zipf", codes[server.name], number)

    return compare_loads(servers, options, "zipf", load)


def compare_creates(servers, options, postgres=None):
    """With PostgreSQL, its CPU counts too."""
    print("Durable creates")

    def measure_round(server, _):
        if not postgres:
            return measure(server, options.seconds, "create", server.key)
        postgres.sql("CHECKPOINT")
        before = seconds_used(postgres)
        result = measure(server, options.seconds, "create", server.key)
        in_database = (seconds_used(postgres) - before) * 1e6 / (result.rate * options.seconds)
        return result._replace(cpu=result.cpu + in_database)

    return cpu_ratio(*alternate(servers, options, measure_round))


def compare_sizes(sizes, count):
    for name, size in sizes.items():
        print(f"  {name:<18}{size / count:6.1f} bytes a link")
    return sizes["Today"] / sizes["Earlier"]


def measure_embedded(scratch, binaries, options):
    print("The embedded store, beside the earlier build")
    codes = {name: scratch / f"{name}.codes" for name in binaries}
    for name, binary in binaries.items():
        with Linnet(scratch / name, name, binary=binary) as server:
            write_codes(codes[name], (code for code, _ in create_links(server, options.links)))
    sizes = {name: (scratch / name / "links.db").stat().st_size for name in binaries}
    figures = [("Bytes for a link, of the earlier build's", compare_sizes(sizes, options.links))]

    shutil.copytree(scratch / "Earlier", scratch / "migrated")
    with Linnet(scratch / "migrated") as server:
        print(f"  The first start on the earlier build's store took {server.start_seconds:.1f} s")

    with ExitStack() as stack:
        servers = [
            stack.enter_context(Linnet(scratch / name, name, binary=one)) for name, one in binaries.items()
        ]
        figures.append(("CPU for a redirect, of its", compare_redirects(servers, codes, options)))
        figures.append(("CPU for a create, of its", compare_creates(servers, options)))
    return figures


def measure_shared(scratch, binaries, options):
    print("PostgreSQL, beside the earlier build")
    with new_postgres() as postgres, ExitStack() as stack:
        servers, sizes = [], {}
        for name, binary in binaries.items():
            database = name.lower()
            postgres.sql(f"CREATE DATABASE {database}", "postgres")
            server = Linnet(
                scratch / f"{name}-node", name, binary=binary, LINNET_STORE_URL=postgres.url(database)
            )
            servers.append(stack.enter_context(server))
            create_links(server, options.links)
            postgres.sql("VACUUM ANALYZE", database)
            size = f"SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relname IN {LINK_TABLES}"
            sizes[name] = int(postgres.sql(size, database))
        return [
            ("In PostgreSQL: bytes for a link, of its", compare_sizes(sizes, options.links)),
            ("In PostgreSQL: CPU for a create, of its", compare_creates(servers, options, postgres)),
        ]


def measure_cities(scratch, options):
    """Redirects with a database of cities, beside the earlier build's and this one's with none."""
    print("With cities, beside the earlier build")
    builds = {
        "With cities": (Linnet.binary, {"LINNET_CLICKS_CITY_DATABASE": str(options.cities.resolve())}),
        "Earlier": (options.earlier.resolve(), {}),
        "Without cities": (Linnet.binary, {}),
    }
    codes = {name: scratch / f"{name}.codes" for name in builds}
    with ExitStack() as stack:
        servers = []
        for name, (binary, settings) in builds.items():
            servers.append(
                stack.enter_context(Linnet(scratch / f"cities {name}", name, binary=binary, **settings))
            )
            write_codes(codes[name], (code for code, _ in create_links(servers[-1], options.links)))
        ratio = compare_redirects(servers, codes, options)
        assert len(servers[0].api("GET", "/api/v1/stats")["cities"]) > 1
        for server in servers:
            print(f"  {server.name:<18}{server.status_bytes('RssAnon') / 1e6:6.0f} MB of its own memory")
    return [("CPU for a redirect with cities, of the earlier's", ratio, "<=", 1.05)]


def measure_earlier(scratch, options):
    binaries = {"Today": Linnet.binary, "Earlier": options.earlier.resolve()}
    figures = measure_embedded(scratch, binaries, options) + measure_shared(scratch, binaries, options)
    return [(name, ratio, "<=", 1) for name, ratio in figures]
