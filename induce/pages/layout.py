"""A page as runs of text, each with the element that holds it and the table cell that it stands in."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import turbohtml

from induce.pages.dom import Dom, Element
from induce.pages.text import BREAKS, MARKUP, characters

_CELLS = ("td", "th")
_UNSHOWN = frozenset(["option", "select", "textarea", "noscript", "template", "iframe"])
_ANCESTORS_SEEN = 30


@dataclass(eq=False)
class Run:
    text: str
    start: int
    end: int
    lineage: list[Element]
    """The nearest elements around it, from the innermost."""
    breaks: bool
    """Whether a line or block break stands before it."""

    def inside(self, *tags: str) -> Element | None:
        return next((element for element in self.lineage if element.tag in tags), None)

    @property
    def cell(self) -> Element | None:
        return self.inside(*_CELLS)


class Layout:
    def __init__(self, source: str) -> None:
        self.source = source
        self.dom = Dom(source)
        self.runs: list[Run] = []
        at, breaks = 0, True
        for markup in (*MARKUP.finditer(source), None):
            end = markup.start() if markup else len(source)
            if at < end and (text := " ".join(turbohtml.unescape(source[at:end]).split())):
                holder = self.dom.around(at, end)
                lineage = list(islice(holder.lineage(), _ANCESTORS_SEEN)) if holder else []
                if not any(element.tag in _UNSHOWN for element in lineage[:2]):
                    self.runs.append(Run(text, at, end, lineage, breaks))
                    breaks = False
            if markup:
                at, breaks = markup.end(), breaks or (markup[1] or "").lower() in BREAKS

    def letters(self, run: Run) -> list[tuple[str, int, int]]:
        return characters(self.source, (run.start, run.end))

    @cached_property
    def cell_runs(self) -> dict[Element, list[Run]]:
        found: dict[Element, list[Run]] = {}
        for run in self.runs:
            if cell := run.cell:
                found.setdefault(cell, []).append(run)
        return found

    def cell_text(self, cell: Element) -> str:
        return " ".join(run.text for run in self.cell_runs.get(cell, ()))

    @cached_property
    def tables(self) -> dict[Element, list[list[Element]]]:
        """Each table's own rows of cells. A cell stands once for each column that it spans."""
        rows: dict[Element, list[Element]] = {}
        for element in self.dom.elements:
            if element.tag in _CELLS and element.parent:
                rows.setdefault(element.parent, []).extend([element] * self._columns_spanned(element))
        tables: dict[Element, list[list[Element]]] = {}
        for row, cells in rows.items():
            if table := next((element for element in row.lineage() if element.tag == "table"), None):
                tables.setdefault(table, []).append(cells)
        return tables

    def _columns_spanned(self, cell: Element) -> int:
        _, found, rest = self.source[cell.start : cell.inner_start].lower().partition("colspan=")
        digit = rest.lstrip("\"'")[:1]
        return int(digit) if found and digit in tuple("123456789") else 1

    @cached_property
    def _heads(self) -> dict[Element, tuple[Element, Element | None]]:
        heads = {}
        for rows in self.tables.values():
            top = next((row for row in rows[:2] if len(set(row)) > 1), rows[0])
            for row in rows:
                for index, cell in reversed(list(enumerate(row))):
                    heads[cell] = row[0], top[index] if index < len(top) and row is not top else None
        return heads

    def row_head(self, run: Run) -> Element | None:
        """The first cell of a run's row, unless that is its own."""
        cell = run.cell
        return self._heads[cell][0] if cell in self._heads and self._heads[cell][0] is not cell else None

    def column_head(self, run: Run) -> Element | None:
        """The cell at the top of a run's column."""
        cell = run.cell
        return self._heads[cell][1] if cell in self._heads else None
