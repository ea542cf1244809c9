"""Tables as grids: a cell stands in every slot that it spans, and a table inside a cell is a table of its own."""

import re
from functools import cached_property
from typing import NamedTuple, TypeVar

from induce.pages.dom import Attribute, Dom, Element, attributes
from induce.pages.text import scan, visible_text

CELLS = ("td", "th")
# Spans are filled in no further than this, so that a few bytes of markup cannot ask for a vast grid.
MAX_COLUMNS = 200
MAX_HEADER = 60

# Headers stand below at most a title and a row of group headers.
_TOP_ROWS = 3
# Striped rows take turns, so a style is the header's own only if the next few rows all lack it.
_ROWS_COMPARED = 3
_STYLING = ("class", "bgcolor", "style")


Cell = TypeVar("Cell")


def spans_of(tag: str) -> tuple[int, int]:
    """How many columns and rows a cell's tag spans. No rows means all to the end of its section."""
    if "span" not in tag.lower():
        return 1, 1
    stated = {one.name: re.match(r"\s*([0-9]{1,5})", one.value) for one in attributes(tag, 0, len(tag))}
    across, down = stated.get("colspan"), stated.get("rowspan")
    return int(across[1]) if across else 1, int(down[1]) if down else 1


def filled(rows: list[list[tuple[Cell, int, int]]], sections: set[int]) -> list[list[Cell | None]]:
    """Each row's slots, given its cells with their spans, and the rows that open a section."""
    # `colspan="99"` is a common way to say "the whole width".
    widest = min(MAX_COLUMNS, max(map(len, rows)))
    grid: list[list[Cell | None]] = []
    reaching: dict[int, tuple[Cell, int]] = {}
    for index, row in enumerate(rows):
        if index in sections:
            reaching = {}
        reaching = {column: (cell, last) for column, (cell, last) in reaching.items() if last >= index}
        slots = {column: cell for column, (cell, _) in reaching.items()}
        column = 0
        for cell, across, down in row:
            while column in slots:
                column += 1
            for _ in range(max(1, min(across, widest, MAX_COLUMNS - column))):
                slots[column] = cell
                if down != 1 and column < MAX_COLUMNS:
                    reaching[column] = cell, index + down - 1 if down else len(rows)
                column += 1
        grid.append([slots.get(column) for column in range(max(slots, default=-1) + 1)])
    return grid


class Row(NamedTuple):
    element: Element
    cells: list[Element]
    """The cells that are written in it."""


class Table:
    def __init__(self, source: str, element: Element) -> None:
        self.source = source
        self.element = element
        self.rows: list[Row] = []

    @cached_property
    def grid(self) -> list[list[Element | None]]:
        """Each row's slots. One is None where a short row ends before a cell that reaches down into it."""
        rows = [
            [(cell, *spans_of(self.source[cell.start : cell.inner_start])) for cell in row.cells] for row in self.rows
        ]
        parents = [row.element.parent for row in self.rows]
        return filled(rows, {index for index in range(1, len(rows)) if parents[index] is not parents[index - 1]})

    def _attributes(self, element: Element) -> list[Attribute]:
        return attributes(self.source, element.start, element.inner_start)

    def _content(self, cell: Element) -> str:
        return self.source[cell.inner_start : cell.inner_end]

    @cached_property
    def _row_numbers(self) -> dict[Element | None, int]:
        return {row.element: index for index, row in enumerate(self.rows)}

    @cached_property
    def _first_divided_row(self) -> int:
        """The first row with several cells. One with a single cell above it is the table's title."""
        return next((index for index, row in enumerate(self.rows[: _TOP_ROWS - 1]) if len(row.cells) > 1), 0)

    @cached_property
    def header_row(self) -> int | None:
        """The row that names the columns. Of several, the lowest names them most closely."""
        first = self._first_divided_row
        found = None
        for index, row in enumerate(self.rows[first:_TOP_ROWS], first):
            if not self._is_marked_as_header(row):
                break
            if found is None or any(visible_text(self._content(cell)) for cell in row.cells):
                found = index
        return first if found is None and self._looks_like_header(first) else found

    def _is_marked_as_header(self, row: Row) -> bool:
        section = row.element.parent
        corner, *others = row.cells
        is_all_th = all(cell.tag == "th" for cell in others) and (
            corner.tag == "th" or (len(others) > 1 and not visible_text(self._content(corner)))
        )
        return bool(others) and (is_all_th or (section is not None and section.tag == "thead"))

    def _looks_like_header(self, index: int) -> bool:
        """Whether a row is short words, set in bold or in a style that the rows below it lack."""
        row, below = self.rows[index], self.rows[index + 1 : index + 1 + _ROWS_COMPARED]
        if not below or any(len(other.cells) < 2 for other in (row, below[0])) or row.cells[0].tag == "th":
            return False
        # The cells of a table that lays out a page are long, and need not be read.
        if any(cell.inner_end - cell.inner_start > 20 * MAX_HEADER for cell in row.cells):
            return False
        named = {cell: text for cell in row.cells if (text := visible_text(self._content(cell)))}
        is_worded = all(len(text) <= MAX_HEADER and not re.search(r"\d{3}", text) for text in named.values())
        if len(named) < 2 or not is_worded:
            return False
        if all(map(self._is_bold, named)):
            return not all(map(self._is_bold, below[0].cells))
        own = self._style(row.element) | set.intersection(*map(self._style, named))
        others = (self._style(element) for other in below for element in (other.element, *other.cells))
        return len(below) > 1 and bool(own.difference(*others))

    def _is_bold(self, cell: Element) -> bool:
        depth = 0
        for token in scan(self._content(cell)):
            if token.text and depth <= 0:
                return False
            depth += (token.tag in ("b", "strong")) - (token.tag in ("/b", "/strong"))
        return True

    def _style(self, element: Element) -> set[tuple[str, str]]:
        """How an element is styled. A number in a class counts rows, and a class such as "first" only places one."""
        styles = {(one.name, one.value.lower()) for one in self._attributes(element) if one.name in _STYLING}
        words = {word for name, value in styles if name == "class" for word in re.sub(r"\d", "", value).split()}
        named = {("class", word) for word in words if not re.search("first|top|odd|even|active|selected", word)}
        return named | {(name, value) for name, value in styles if name == "bgcolor" or "background" in value}

    @cached_property
    def headers(self) -> tuple[str, ...]:
        """The text over each column, or nothing if the table has no headers."""
        row = () if self.header_row is None else self.grid[self.header_row]
        return tuple(visible_text(self._content(cell)) if cell else "" for cell in row)

    def cells_of(self, row: Element) -> list[Element]:
        return self.rows[self._row_numbers[row]].cells if row in self._row_numbers else []

    def slot_of(self, cell: Element) -> tuple[int, int] | None:
        """The row and the column in which a cell starts."""
        row = self._row_numbers.get(cell.parent)
        return (row, self.grid[row].index(cell)) if row is not None and cell in self.grid[row] else None

    def header_of(self, cell: Element) -> str:
        slot = self.slot_of(cell) if self.headers else None
        return self.headers[slot[1]] if slot and slot[1] < len(self.headers) else ""

    def top_of(self, cell: Element) -> Element | None:
        """The cell above, in the header row or else in the first row, whose text may still show it to be one."""
        top = self._first_divided_row if self.header_row is None else self.header_row
        row, column = self.slot_of(cell) or (top, 0)
        return self.grid[top][column] if row > top and column < len(self.grid[top]) else None

    def start_of(self, cell: Element) -> Element | None:
        row, column = self.slot_of(cell) or (0, 0)
        return self.grid[row][0] if column else None


def tables_in(dom: Dom) -> dict[Element, Table]:
    """The tables that have cells, by their elements."""
    rows: dict[Element, list[Element]] = {}
    for element in dom.elements:
        if element.tag in CELLS and element.parent:
            rows.setdefault(element.parent, []).append(element)
    tables: dict[Element, Table] = {}
    for row, cells in rows.items():
        if holder := row.nearest("table"):
            if holder not in tables:
                tables[holder] = Table(dom.source, holder)
            tables[holder].rows.append(Row(row, cells))
    return tables
