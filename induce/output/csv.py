"""CSV: a row for each record, and a column for each field."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from induce.delimited import DOUBTS, FROM_MODEL, LIST_MARKS, PAGE, guarded
from induce.patml import Extraction
from induce.records import leaves, written
from induce.schema import Field, FieldPath, dotted


def header(record: Field, doubts: bool) -> str:
    return _text([[PAGE, *map(dotted, record.leaves() or [(record.name,)]), FROM_MODEL, *[DOUBTS] * doubts]])


def rows(extraction: Extraction, record: Field) -> str:
    paths = record.leaves() or [(record.name,)]
    doubts = extraction.doubts
    reasons = [] if doubts is None else [LIST_MARKS[0].join(f"{name}: {why}" for name, why in doubts.items())]
    # A doubted page with no record needs a row to say so.
    records = extraction.records or [{}] * bool(doubts)
    return _text(
        [
            extraction.page,
            *(_cell(one, path) for path in paths),
            " ".join(dict.fromkeys(dotted(p) for p, _ in leaves(own))),
            *reasons,
        ]
        for one, own in zip(records, extraction.model or [{}] * len(records), strict=True)
    )


def _cell(node: Any, path: FieldPath, depth: int = 0) -> str:
    """An item that lacks the field leaves an empty place, so the columns of one list stay in step."""
    if isinstance(node, list):
        cells = [_cell(item, path, depth + 1) for item in node]
        return LIST_MARKS[min(depth, 2)].join(cells) if any(cells) else ""
    if isinstance(node, dict):
        return _cell(node.get(path[0], ""), path[1:], depth) if path else ""
    return written(node)


def _text(table: Iterable[list[str]]) -> str:
    text = io.StringIO()
    # Quoting every cell keeps one that holds a semicolon whole where that is the separator.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(guarded, row) for row in table)
    return text.getvalue()
