"""Damages an SQLite file, as a failing disk does."""

import sqlite3
from collections import namedtuple
from contextlib import closing

Page = namedtuple("Page", "number cells size")
# Conditions on SQLite's table dbstat.
KINDS = {
    "root": "path = '/'",
    "interior": "pagetype = 'internal' AND path <> '/'",
    "leaf": "pagetype = 'leaf'",
}


def damage(database_file, tree, kind, filler=b"junk"):
    """Overwrites the middle one of a table's or an index's pages of that kind, and gives it."""
    with closing(sqlite3.connect(database_file)) as database:
        query = f"SELECT pageno, ncell, pgsize FROM dbstat WHERE name = ? AND {KINDS[kind]} ORDER BY path"
        pages = database.execute(query, [tree]).fetchall()
    page = Page(*pages[len(pages) // 2])
    with database_file.open("r+b") as content:
        content.seek((page.number - 1) * page.size)
        content.write(filler * (page.size // len(filler)))
    return page
