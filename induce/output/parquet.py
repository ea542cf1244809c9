"""Parquet: a row for each record, with a struct for each group and a list for each list."""

from collections.abc import Iterable, Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from induce.output.columns import cell, remarks, storable, unused
from induce.patml import Extraction
from induce.records import items_of
from induce.schema import Field, Type

# Only this many rows are in memory at once.
_ROWS_IN_A_GROUP = 20_000
_TYPES: dict[Type | None, Any] = {
    Type.DECIMAL: pyarrow.float64(),
    Type.INTEGER: pyarrow.int64(),
    Type.DAY: pyarrow.date32(),
}
_REMARKS = pyarrow.list_(pyarrow.struct([("field", pyarrow.string()), ("reason", pyarrow.string())]))


def write(extractions: Iterable[Extraction], record: Field, path: Path) -> None:
    names = [member.name for member in record.children]
    page, doubts = unused("page", names), unused("doubts", names)
    schema = pyarrow.schema([(page, pyarrow.string()), *_members(record), (doubts, _REMARKS)])

    def rows() -> Iterator[dict[str, Any]]:
        for extraction in extractions:
            reasons = remarks(extraction)
            # As in CSV, a doubted page with no record needs a row to say so.
            for values in extraction.records or [{}] * bool(extraction.doubts):
                yield {page: storable(extraction.page), **_content(values, record), doubts: reasons or None}

    rest = rows()
    with path.open("wb") as file, pyarrow.parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rest, _ROWS_IN_A_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def _members(group: Field) -> list[tuple[str, Any]]:
    members = []
    for field in group.children:
        kind = pyarrow.struct(_members(field)) if field.children else _TYPES.get(field.type, pyarrow.string())
        members.append((field.name, pyarrow.list_(kind) if field.repeats else kind))
    return members


def _content(node: Any, field: Field) -> Any:
    if field.children:
        return {
            member.name: [_content(item, member) for item in items_of(node[member.name])]
            if member.repeats
            else _content(node[member.name], member)
            for member in field.children
            if member.name in node
        }
    value = cell(node, field)
    return date.fromisoformat(value) if value and field.type is Type.DAY else value
