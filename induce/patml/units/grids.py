"""`<row>`, `<column>` and `<cell>`: a table's lines under their headers, with spans filled in."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from induce.pages import Span
from induce.pages.tables import filled, spans_of
from induce.pages.text import visible_text
from induce.patml.units.elements import REST_OF_TAG, UNSHOWN

# A cell with a table in it, or with more source than this, lays out a page, and is no header.
_LONGEST_HEADER = 2000
_HOLDS_TABLE = re.compile("<table", re.IGNORECASE)
_TAG = re.compile(rf"<(?:{UNSHOWN}|(/?)(t[dhr]|table|tbody|thead|tfoot)(?=[\s/>])({REST_OF_TAG}))", re.I | re.S)


class Line(NamedTuple):
    """A row or a column."""

    span: Span
    """A row's content, or that of a column's first cell."""
    headers: tuple[str, ...]
    cells: Sequence[Span | None]

    def under(self, is_wanted: Callable[[str], object]) -> list[Span]:
        pairs = zip(self.headers, self.cells, strict=False)
        return list(dict.fromkeys(cell for header, cell in pairs if cell and is_wanted(header)))


@dataclass
class _Table:
    """A table that is being scanned."""

    rows: list[list[tuple[Span, int, int]]] = field(default_factory=list)
    row_spans: list[Span] = field(default_factory=list)
    sections: set[int] = field(default_factory=set)
    """The rows that open a section."""
    row_start: int | None = None
    cell: tuple[int, int, int] | None = None

    def open_row(self, at: int) -> None:
        self.row_start = at
        self.rows.append([])

    def end_cell(self, at: int) -> None:
        if self.cell:
            start, across, down = self.cell
            self.rows[-1].append(((start, at), across, down))
            self.cell = None

    def end_row(self, at: int) -> None:
        self.end_cell(at)
        if self.row_start is not None:
            self.row_spans.append((self.row_start, at))
            self.row_start = None


class Grid(NamedTuple):
    rows: list[Span]
    slots: list[list[Span | None]]


def grids_in(source: str) -> list[Grid]:
    """A text's tables, in the order in which they start. Rows that stand in no table are one too."""
    tables = [_Table()]
    inside = tables.copy()
    for tag in _TAG.finditer(source):
        if not tag[2]:
            continue
        table, name, closes = inside[-1], tag[2].lower(), tag[1]
        if name in ("td", "th"):
            table.end_cell(tag.start())
            if not closes:
                if table.row_start is None:
                    table.open_row(tag.start())
                table.cell = tag.end(), *spans_of(tag[3])
        elif name == "table" and not closes:
            tables.append(_Table())
            inside.append(tables[-1])
        else:
            table.end_row(tag.start())
            if name != "tr":
                table.sections.add(len(table.rows))
            elif not closes:
                table.open_row(tag.end())
            if name == "table" and len(inside) > 1:
                inside.pop()
    for table in inside:
        table.end_row(len(source))
    return [Grid(table.row_spans, filled(table.rows, table.sections)) for table in tables if any(table.rows)]


def header_text(cell: str) -> str:
    return "" if len(cell) >= _LONGEST_HEADER or _HOLDS_TABLE.search(cell) else visible_text(cell)


def lines_in(source: str, grids: list[Grid], is_header: Callable[[str], object], columns: bool) -> Iterator[Line]:
    """The rows, or columns, that follow one with a given header. A title that spans a whole one is left out."""

    def text(cell: Span | None) -> str:
        return header_text(source[cell[0] : min(cell[1], cell[0] + _LONGEST_HEADER)]) if cell else ""

    for grid in grids:
        lines = _transposed(grid.slots) if columns else grid.slots
        headers: tuple[str, ...] = ()
        known = 0
        for index, cells in enumerate(lines):
            if not headers or (known < len(cells) and text(cells[known]) == headers[known]):
                texts = tuple(map(text, cells))
                if (at := next((at for at, one in enumerate(texts) if one and is_header(one)), None)) is not None:
                    headers, known = texts, at
            elif len(set(cells)) > 1 or len(headers) == len(cells) == 1:
                yield Line(next(filter(None, cells)) if columns else grid.rows[index], headers, cells)


def _transposed(slots: list[list[Span | None]]) -> list[list[Span | None]]:
    return [[row[at] if at < len(row) else None for row in slots] for at in range(max(map(len, slots)))]
