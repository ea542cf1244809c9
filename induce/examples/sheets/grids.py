"""A sheet's cells, before anything is known of what they mean."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from induce.delimited import SEPARATORS, lines_of, rows_in
from induce.errors import ExampleError
from induce.files import StrPath, first_bytes, read_text, text_of
from induce.pages.packing import is_binary

MAX_BYTES = 50_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 2_000
ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers")
_BYTES_SNIFFED = 2000
_ROWS_SNIFFED = 200
_STATED_SEPARATOR = re.compile(r'"?sep=(.)', re.IGNORECASE)
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u200e\u200f\ufeff]")
# The usual way to keep Excel from reading a text as a number.
_TEXT_FORMULA = re.compile(r'="((?:[^"]|"")*)"')


class Cell(NamedTuple):
    text: str
    others: tuple[str, ...] = ()
    """What else may have been typed there."""
    link: str = ""


class Line(NamedTuple):
    number: int
    """As a spreadsheet numbers its rows."""
    cells: dict[int, Cell]
    """Those that are not empty, by column."""
    width: int | None = None
    """How many cells were written, where a separator inside a value would make more."""


class Grid(NamedTuple):
    origin: str
    lines: list[Line]
    """Those that are not empty."""


def is_sheet(path: StrPath) -> bool:
    """Labels in JSON are read as that under any name."""
    if not Path(path).is_file():
        # Looking into a pipe would use it up.
        return Path(path).suffix.lower() in _SUFFIXES
    head = first_bytes(path, _BYTES_SNIFFED)
    if head.startswith((ZIP, OLD_OFFICE)):
        return True
    text = text_of(head).lstrip()
    if text.startswith("{") or re.match(r"\[\s*[{\]]", text):
        return False
    is_named_as_json = Path(path).suffix.lower() in (".json", ".jsonl", ".ndjson")
    is_delimited = any(separator in lines_of(text)[0] for separator in SEPARATORS) and "{" not in text
    return Path(path).suffix.lower() in _SUFFIXES or (is_delimited and not is_named_as_json)


def too_large(origin: str) -> ExampleError:
    return ExampleError(
        f"{origin}: has more than the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns. A few rows are enough."
    )


def trimmed(text: str) -> str:
    """Without the unseen characters that copying brings along."""
    return " ".join(_INVISIBLE.sub("", text).split())


def grid_of_text(path: StrPath) -> Grid:
    text = read_text(path, ExampleError, MAX_BYTES)
    if is_binary(text) or text.lstrip().lower().startswith(("<html", "<?xml", "<!doctype", "<table")):
        raise ExampleError(f"{path}: is neither CSV nor XLSX. Open it in a spreadsheet, and save it as one of those.")
    lines = lines_of(text)
    stated = _STATED_SEPARATOR.match(lines[0])
    lines = lines[1:] if stated else lines
    separator = stated[1] if stated and stated[1] not in '" ' else max(SEPARATORS, key=lambda one: _fitness(lines, one))
    return Grid(str(path), list(_lines(lines, separator, str(path))))


def _fitness(lines: list[str], separator: str) -> tuple[int, ...]:
    """The true separator parts most rows, and into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for row in islice(rows_in(filter(None, lines), separator), _ROWS_SNIFFED):
            widths[row.width] += 1
    parted = [(count, width) for width, count in widths.items() if width > 1]
    first = next(iter(widths), 0)
    # A single column whose values hold a semicolon has none in its header.
    if not parted or (first == 1 and separator != "," and max(parted)[0] < widths.total() / 2):
        return (0, widths.total(), separator == ",")
    return (sum(count for count, _ in parted), *max(parted))


def _lines(lines: list[str], separator: str, origin: str) -> Iterator[Line]:
    number = filled = 0
    try:
        for number, row in enumerate(rows_in(lines, separator), 1):
            if (filled := filled + bool(row.cells)) > MAX_ROWS or len(row.cells) > MAX_COLUMNS:
                raise too_large(origin)
            if cells := {at: Cell(text) for at, cell in enumerate(row.cells) if trimmed(text := _text(cell))}:
                yield Line(number, cells, row.width)
    except csv.Error as cause:
        raise ExampleError(
            f"{origin}, row {number + 1}: cannot be read ({cause}). Look for a quote that is not closed, and write"
            ' a quote as "" inside a cell in "quotes".'
        ) from None


def _text(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _TEXT_FORMULA.fullmatch(cell)) else cell
