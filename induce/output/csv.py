"""CSV: a row for each record, and a column for each field."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from induce.patml import Extraction
from induce.records import leaves
from induce.schema import Field, FieldPath, dotted

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")
_SEPARATORS = (" | ", "; ", ", ")


def header(record: Field, doubts: bool) -> str:
    return _text([["page", *map(dotted, record.leaves() or [(record.name,)]), "from model", *["doubts"] * doubts]])


def rows(extraction: Extraction, record: Field) -> str:
    paths = record.leaves() or [(record.name,)]
    doubts = extraction.doubts
    reasons = [] if doubts is None else [_SEPARATORS[0].join(f"{name}: {why}" for name, why in doubts.items())]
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
        return _SEPARATORS[min(depth, 2)].join(cells) if any(cells) else ""
    if isinstance(node, dict):
        return _cell(node.get(path[0], ""), path[1:], depth) if path else ""
    return str(node)


def _text(table: Iterable[list[str]]) -> str:
    """A spreadsheet would run a cell that starts like a formula, and an apostrophe makes it text."""
    text = io.StringIO()
    # Quoting every cell keeps one that holds a semicolon whole where that is the separator.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell for cell in row] for row in table
    )
    return text.getvalue()
