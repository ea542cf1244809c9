"""The index: one SQLite file with the ontology, the wrappers, the URL list, and each page's records and summary."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from itertools import groupby
from pathlib import Path
from tempfile import SpooledTemporaryFile

from induce.errors import DatabaseError
from induce.files import StrPath
from induce.patml import Extraction, Record, Wrapper
from induce.schema import Schema, to_xsd
from induce.schema.xsd import parse_schema
from induce.search.engines import Engines
from induce.search.postings import Postings
from induce.search.query import Query, matches
from induce.search.summaries import could_match, summary_of

VERSION = 1
_FEW = 1000
_ROWS_IN_MEMORY_BYTES = 10_000_000
_APPLICATION = int.from_bytes(b"indu")
_TABLES = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE pages (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, source TEXT NOT NULL, stamp TEXT NOT NULL,
    engine TEXT NOT NULL, asks INTEGER NOT NULL, summary TEXT NOT NULL
);
CREATE TABLE records (id INTEGER PRIMARY KEY AUTOINCREMENT, page INTEGER NOT NULL, content TEXT NOT NULL);
CREATE INDEX records_by_page ON records (page);
CREATE VIRTUAL TABLE terms USING fts5 (words, tokenize=ascii, detail=none, columnsize=0);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {VERSION};
COMMIT;
"""
# An index may lack this table, and a release that does not know it still reads the rest rightly.
_PROBLEMS = "CREATE TABLE IF NOT EXISTS problems (name TEXT PRIMARY KEY, messages TEXT NOT NULL)"
_ANY_PROBLEM = "SELECT 1 FROM problems LIMIT 1"


@contextmanager
def opened(path: StrPath, create: bool = False) -> Iterator["Database"]:
    if not create and not Path(path).is_file():
        raise DatabaseError(f"{path}: no such index. Make it with `induce index`.")
    try:
        if create:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        # A stream of results is read by whichever thread the web server has free.
        with closing(sqlite3.connect(path, timeout=30, check_same_thread=False)) as connection:
            yield Database(connection, Path(path), create)
    except (sqlite3.Error, OSError) as error:
        raise DatabaseError(
            f"{path}: cannot be used as an index ({error}). Check the file and the free space."
        ) from None


class Database:
    def __init__(self, connection: sqlite3.Connection, path: Path, create: bool) -> None:
        self.connection = connection
        self.path = path
        if create and not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            connection.executescript(_TABLES)
        application, version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
        if application != _APPLICATION:
            raise DatabaseError(f"{path}: is not an index. Give a file that `induce index` wrote, or a new path.")
        if version != VERSION:
            raise DatabaseError(f"{path}: is an index of version {version}, not {VERSION}. Upgrade induce.")
        if create:
            connection.execute(_PROBLEMS)
        has_table = connection.execute("PRAGMA table_info(problems)").fetchall()
        # Most indexes have none, and asking for each page of a result slows a query.
        self._may_have_problems = create or bool(has_table and connection.execute(_ANY_PROBLEM).fetchall())

    def setting(self, name: str) -> str | None:
        row = self.connection.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else None

    @cached_property
    def schema(self) -> Schema:
        if (text := self.setting("schema")) is None:
            raise DatabaseError(f"{self.path}: is empty. Fill it with `induce index`.")
        return Schema(self.setting("schema name"), parse_schema(text, self.path).record)

    @cached_property
    def postings(self) -> Postings:
        return Postings(self.schema.record)

    def engines(self) -> Engines:
        wrappers = [Wrapper.parse(text, name) for name, text in json.loads(self.setting("wrappers") or "[]")]
        return Engines(self.schema, wrappers, self.setting("model") or None)

    def configure(self, engines: Engines) -> None:
        kinds = Postings(engines.schema.record).fields
        # A schema may gain fields at its end, since the others then keep their numbers.
        if self.setting("schema") and not Postings(self.schema.record).fields.items() <= kinds.items():
            raise DatabaseError(f"{self.path}: is an index of other fields ({self.schema.name}). Choose another path.")
        wrappers = json.dumps([[Path(one.name).name, one.to_patml()] for one in engines.wrappers])
        settings = {"schema": to_xsd(engines.schema), "schema name": engines.schema.name or "", "wrappers": wrappers}
        self.connection.executemany(
            "REPLACE INTO settings VALUES (?, ?)", [*settings.items(), ("model", engines.model or "")]
        )
        self.connection.commit()
        self.schema = engines.schema

    def stamp(self, name: str) -> str | None:
        row = self.connection.execute("SELECT stamp FROM pages WHERE name = ?", [name]).fetchone()
        return str(row[0]) if row else None

    def problems(self, name: str) -> list[str]:
        """Why a page's stored records may be wrong or short."""
        asked = "SELECT messages FROM problems WHERE name = ?"
        rows = self.connection.execute(asked, [name]).fetchall() if self._may_have_problems else []
        return list(json.loads(rows[0][0])) if rows else []

    def put(
        self,
        name: str,
        source: str,
        stamp: str,
        engine: str,
        records: list[Record],
        asks: bool = False,
        problems: Sequence[str] = (),
    ) -> None:
        self.remove(name)
        summary = json.dumps(summary_of(records, self.schema.record))
        run = self.connection.execute
        page = run(
            "INSERT INTO pages VALUES (NULL, ?, ?, ?, ?, ?, ?)", [name, source, stamp, engine, asks, summary]
        ).lastrowid
        if problems:
            run("INSERT INTO problems VALUES (?, ?)", [name, json.dumps(problems)])
        for record in records:
            row = run("INSERT INTO records VALUES (NULL, ?, ?)", [page, json.dumps(record)]).lastrowid
            run("INSERT INTO terms (rowid, words) VALUES (?, ?)", [row, self.postings.terms(record)])

    def remove(self, name: str) -> None:
        run = self.connection.execute
        if page := run("SELECT id FROM pages WHERE name = ?", [name]).fetchone():
            run("DELETE FROM terms WHERE rowid IN (SELECT id FROM records WHERE page = ?)", page)
            run("DELETE FROM records WHERE page = ?", page)
            run("DELETE FROM pages WHERE id = ?", page)
        run("DELETE FROM problems WHERE name = ?", [name])

    def answers(self, query: Query) -> Iterator[Extraction]:
        columns = "SELECT pages.name, engine, content FROM"
        if query:
            joined = "terms CROSS JOIN records ON records.id = terms.rowid CROSS JOIN pages ON pages.id = page"
            rows = self.connection.execute(f"{columns} {joined} WHERE terms MATCH ?", [self._narrowest(query)])
        else:
            rows = self.connection.execute(f"{columns} records CROSS JOIN pages ON pages.id = page ORDER BY records.id")
        for (name, engine), own in groupby(_set_aside(rows), lambda row: row[:2]):
            if records := [record for row in own if matches(query, record := json.loads(row[2]))]:
                yield Extraction(name, records, problems=self.problems(name), engine=engine)

    def _narrowest(self, query: Query) -> str:
        """One condition that few records meet, if there is one: checking those costs less than an intersection."""
        count = f"SELECT count(*) FROM (SELECT 1 FROM terms WHERE terms MATCH ? LIMIT {_FEW})"
        for condition in sorted(query, key=lambda condition: bool(condition.bounds)) if len(query) > 1 else ():
            expression = self.postings.expression((condition,))
            if self.connection.execute(count, [expression]).fetchone()[0] < _FEW:
                return expression
        return self.postings.expression(query)

    def selected(self, query: Query) -> list[str]:
        """The pages that a live query must read: those that could match, have a form, or have not been read yet."""
        rows = self.connection.execute("SELECT name, asks OR stamp = '', summary FROM pages ORDER BY id")
        return [
            name for name, is_open, text in rows if is_open or ((own := json.loads(text)) and could_match(own, query))
        ]

    def stored(self, name: str, query: Query) -> Extraction:
        joined = "SELECT engine, content FROM pages JOIN records ON pages.id = page WHERE name = ? ORDER BY records.id"
        rows = self.connection.execute(joined, [name]).fetchall()
        records = [record for _, text in rows if matches(query, record := json.loads(text))]
        return Extraction(name, records, problems=self.problems(name), engine=rows[0][0] if rows else None)


def _set_aside(rows: sqlite3.Cursor) -> Iterator[tuple[str, str, str]]:
    """All of a query's rows, on disk if they are many. A query that waits for its reader would lock out `index`."""
    with SpooledTemporaryFile(_ROWS_IN_MEMORY_BYTES) as file:
        while batch := rows.fetchmany(_FEW):
            file.write(json.dumps(batch).encode() + b"\n")
        file.seek(0)
        for line in file:
            yield from json.loads(line)
