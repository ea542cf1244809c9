"""SQLite: a table of records, and a table for each list, whose rows name the row that they belong to."""

import re
import sqlite3
import struct
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from induce.errors import OutputError
from induce.files import first_bytes
from induce.output.columns import cell, remarks, storable, unused
from induce.patml import Extraction
from induce.records import items_of, value_at
from induce.schema import Field, FieldPath, Type

_TYPES: dict[Type | None, str] = {Type.DECIMAL: "REAL", Type.INTEGER: "INTEGER", Type.DAY: "DATE"}
_APPLICATION = int.from_bytes(b"indo")
# A database's header: its mark, how many transactions have changed it, and its application.
_HEADER = struct.Struct(">16s8xI40xI")


class _Table:
    """The values of a record or of a list's item. Those of a single group are columns such as birth_date."""

    def __init__(self, database: sqlite3.Connection, field: Field, name: str, parent: str | None) -> None:
        self.database = database
        tables = [row[0] for row in database.execute("SELECT name FROM sqlite_master")]
        name = unused(_identifier(name), tables)
        members = list(_flattened(field, ())) if field.children else [((), field)]
        self.values = [(path, one) for path, one in members if not (path and one.repeats)]
        columns: dict[str, str] = {}
        for path, one in self.values:
            columns[unused(_identifier("_".join(path) or "value"), columns)] = _TYPES.get(one.type, "TEXT")
        links = {"parent": f'INTEGER REFERENCES "{parent}"', "position": "INTEGER"} if parent else {"page": "TEXT"}
        own = {unused(column, columns): kind for column, kind in ({"id": "INTEGER PRIMARY KEY"} | links).items()}
        declared = ", ".join(f'"{column}" {kind}' for column, kind in (own | columns).items())
        database.execute(f'CREATE TABLE "{name}" ({declared})')
        database.execute(f'CREATE INDEX "{name} by {list(own)[1]}" ON "{name}" ("{list(own)[1]}")')
        self.insertion = f'INSERT INTO "{name}" VALUES (NULL{", ?" * (len(links) + len(columns))})'
        self.lists = [
            (path, _Table(database, one, "_".join((name, *path)), name))
            for path, one in members
            if path and one.repeats
        ]

    def add(self, node: Any, *links: Any) -> None:
        cells = [cell(value_at(node, path), field) for path, field in self.values]
        row = self.database.execute(self.insertion, (*links, *cells)).lastrowid
        for path, table in self.lists:
            for position, item in enumerate(items_of(value_at(node, path)), 1):
                table.add(item, row, position)


def _flattened(group: Field, path: FieldPath) -> Iterator[tuple[FieldPath, Field]]:
    for member in group.children:
        if member.children and not member.repeats:
            yield from _flattened(member, (*path, member.name))
        else:
            yield (*path, member.name), member


def _identifier(name: str) -> str:
    """SQLite keeps names that start with sqlite_ for itself."""
    return re.sub(r"(?i)^(?=sqlite(?:_|$))", "_", re.sub(r'[\s\x00-\x1f".]', "_", name))


def write(extractions: Iterable[Extraction], record: Field, path: Path) -> None:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            # One transaction writes it all, by which `refuse_if_edited` knows it.
            database.execute("BEGIN")
            database.execute(f"PRAGMA application_id = {_APPLICATION}")
            database.execute("CREATE TABLE doubts (page TEXT, field TEXT, reason TEXT)")
            table = _Table(database, record, record.name, None)
            for extraction in extractions:
                page = storable(extraction.page)
                database.executemany(
                    "INSERT INTO doubts VALUES (?, ?, ?)", ((page, *one) for one in remarks(extraction))
                )
                for values in extraction.records:
                    table.add(values, page)
            database.execute("COMMIT")
    except sqlite3.Error as cause:
        raise OSError(0, str(cause)) from None


def refuse_if_edited(path: Path) -> None:
    """People add tables, views and corrections to a database."""
    mark, transactions, application = _HEADER.unpack(first_bytes(path, _HEADER.size).ljust(_HEADER.size))
    if mark == b"SQLite format 3\0" and (transactions, application) != (1, _APPLICATION):
        raise OutputError(
            f"{path}: is a database that was changed or made elsewhere. Remove it or choose another path."
        )
