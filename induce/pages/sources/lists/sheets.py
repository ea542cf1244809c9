"""The column of places in a sheet. Its separator may stand inside addresses too, so only other cells can show it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from urllib.parse import urljoin

from induce.delimited import LIST_MARKS, SEPARATORS, Row, rows_in
from induce.errors import PageError
from induce.pages.sources.lists.listing import ADDRESS_TITLE, Entry, Listing, is_parameter, is_title
from induce.pages.sources.naming import Kind, is_address, kind_of

_ROWS_SNIFFED = 200
_LINK_WORD = re.compile(r"ur[li]s?\b|link|href", re.IGNORECASE)
# A column of numbers may be headed "#", or hold "#1" or a spreadsheet's "#N/A".
_COMMENT = re.compile(r"#(?!\d|[A-Z/0#]*[!?]?$)")


def in_sheet(listing: Listing) -> list[Entry]:
    """Empty if no separator makes a table of the lines."""
    tables = filter(None, (_Table.of(listing, separator) for separator in SEPARATORS))
    best = max(tables, key=lambda table: table.evidence, default=None)
    return list(best.entries()) if best else []


def _rows(listing: Listing, separator: str) -> Iterator[Row]:
    rows = rows_in(listing.lines, separator)
    return (row for row in rows if row.cells and not (_COMMENT.match(row.cells[0]) or row.cells == ["#"]))


@dataclass(frozen=True)
class _Table:
    listing: Listing
    separator: str
    header: Row
    """With no cells, and the line before the first row, if there is none."""
    column: int
    rivals: list[int]
    """The other columns that list pages."""
    evidence: tuple[bool, int, int]

    @classmethod
    def of(cls, listing: Listing, separator: str) -> "_Table | None":
        try:
            rows = list(islice(_rows(listing, separator), _ROWS_SNIFFED))
        except csv.Error:
            return None
        titled = (row for row in rows if len(row.cells) > 1 and any(map(is_title, row.cells)))
        header = next((row for row in titled if not any(map(is_address, row.cells))), None)
        is_titled = header is not None
        if header is None:
            start = next((at for at, row in enumerate(rows) if any(map(listing.is_place, row.cells))), None)
            if start is None:
                return None
            # What is narrower than the rows is a title, and not their header.
            is_header = start and listing.is_sheet and len(rows[start - 1].cells) >= max(2, len(rows[start].cells))
            header = rows[start - 1] if is_header else Row(rows[start - 1].line if start else 0, [])
        if not (body := [row for row in rows if row.line > header.line]):
            return None
        columns = range(max(len(header.cells), *(len(row.cells) for row in body)))
        column = max(columns, key=lambda at: _merit(listing, header.cell(at), [row.cell(at) for row in body]))
        # An address alone in its row may have slipped there, so it does not make a column.
        beside = [row for row in body if row.cell(column)]
        rivals = [at for at in columns if at != column and any(_is_link(row.cell(at)) for row in beside)]
        filled = sum(listing.is_place(row.cell(column)) for row in body)
        is_split = column or (header.cells and any(len(row.cells) > 1 for row in body))
        if not (is_titled or (is_split and 2 * filled > len(body))):
            return None
        return cls(listing, separator, header, column, rivals, (is_titled, filled, len(header.cells)))

    def entries(self) -> Iterator[Entry]:
        titles = self.header.cells
        pages = titles.index("page") if "page" in titles else self.column
        yield from self._unread_columns()
        for row in _rows(self.listing, self.separator):
            if row.line <= self.header.line:
                continue
            self._refuse_if_cut(row)
            self._refuse_if_joined(row)
            yield from self._astray(row)
            # Our own CSV joins the items of a list so, and a link in it starts from its page.
            for place in filter(None, map(str.strip, row.cell(self.column).split(LIST_MARKS[0]))):
                is_link = pages != self.column and is_address(row.cell(pages)) and not is_address(place)
                yield self.listing.located(urljoin(row.cell(pages), place) if is_link else place)

    def _name(self, column: int) -> str:
        return f"column {self.header.cell(column) or column + 1!r}"

    def _unread_columns(self) -> Iterator[PageError]:
        """Only a plainer header shows that the one column was meant and not the other."""
        for rival in self.rivals:
            is_own_page = (rival, self.header.cell(rival)) == (0, "page")
            if not is_own_page and _plainness(self.header.cell(rival)) >= _plainness(self.header.cell(self.column)):
                yield PageError(
                    f"{self.listing.path}, {self._name(rival)}: holds addresses too, and only {self._name(self.column)}"
                    " is read. Give the one that you mean the header 'url'."
                )

    def _astray(self, row: Row) -> Iterator[PageError]:
        if not row.cell(self.column) and any(
            _is_link(cell) for at, cell in enumerate(row.cells) if at not in self.rivals
        ):
            yield PageError(
                f"{self.listing.path}, line {row.line}: its address is not in {self._name(self.column)}. Move it there."
            )

    def _refuse_if_joined(self, row: Row) -> None:
        """Two stray quotes, such as ditto marks, make one cell of all the rows between them."""
        if row.lines == 1:
            return
        split = [line.split(self.separator) for line in self.listing.lines[row.line - row.lines : row.line]]
        whole = [cells for cells in split if len(cells) >= max(2, self.column + 1, len(self.header.cells))]
        if sum(self.listing.is_place(cells[self.column].strip('" ')) for cells in whole) > 1:
            raise PageError(
                f"{self.listing.path}, lines {row.line - row.lines + 1} to {row.line}: two quotes make these rows into"
                ' one. Remove them, or write each as "" inside a cell in "quotes".'
            )

    def _refuse_if_cut(self, row: Row) -> None:
        place, following = row.cell(self.column), row.cell(self.column + 1)
        is_shifted = not self.listing.is_place(place) and any(map(is_address, row.cells[self.column + 1 :]))
        is_overfull = len(row.cells) > len(self.header.cells) if self.header.cells else is_parameter(following)
        if is_overfull and self.separator != "\t" and (is_shifted or (is_address(place) and following)):
            raise PageError(
                f"{self.listing.path}, line {row.line}: a '{self.separator}' may end a cell or be part of it, so the"
                ' address is not certain. Put each cell in "quotes", and give each column a header.'
            )


def _may_be_page(cell: str) -> bool:
    return bool(cell) and kind_of(cell.rpartition("/")[2]) is not Kind.OTHER


def _is_link(cell: str) -> bool:
    return is_address(cell) and _may_be_page(cell)


def _plainness(title: str) -> int:
    """
    >>> [_plainness(title) for title in ("Source URL", "father.url", "URL")]
    [0, 1, 2]
    """
    return bool(ADDRESS_TITLE.fullmatch(title)) * (1 if "." in title else 2)


def _merit(listing: Listing, title: str, cells: list[str]) -> tuple[int, ...]:
    """A column that is named for links outranks `page`, which in our own output says where they were found."""
    pages = list(filter(_may_be_page, cells))
    has_addresses = any(map(is_address, pages))
    is_named = bool(_LINK_WORD.search(title))
    # "Address" may head a column of streets, and "URL" one of links that are not absolute.
    has_links = has_addresses or (is_named and any(re.fullmatch(r"\S*[/.?]\S*", cell) for cell in pages))
    return (
        has_links * _plainness(title),
        has_links and is_named,
        has_addresses,
        any(map(listing.is_place, pages)),
        is_title(title),
    )
