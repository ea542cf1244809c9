"""Delimited text: how its rows are read, and what our own CSV adds to a value."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

SEPARATORS = "\t;,|"
LIST_MARKS = (" | ", "; ", ", ")
"""What joins the items of a list, of a list inside it, and of any deeper one."""
PAGE, FROM_MODEL, DOUBTS = "page", "from model", "doubts"

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without the empty ones at its end, with which a spreadsheet fills each row up to the width of the longest."""
    lines: int = 1
    """How many it spans, up to `line`."""
    width: int = 0
    """With those empty cells."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def rows_in(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """Raises csv.Error."""
    # A quote that is never closed would swallow the rows after it, unless the reader is strict.
    reader = csv.reader(
        (f"{line.rstrip(' ')}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 0
    for written in reader:
        before, line = line, reader.line_num
        cells = [cell.strip() for cell in written]
        while cells and not cells[-1]:
            cells.pop()
        yield Row(line, cells, line - before, len(written))


def lines_of(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


def guarded(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula, and an apostrophe makes it text."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell and guarded(cell[1:]) == cell else cell
