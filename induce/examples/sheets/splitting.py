"""Which fields are lists, and what parts their items in a cell. Values hold such marks too, so the pages decide."""

from collections.abc import Iterator

from induce.delimited import LIST_MARKS, unguarded
from induce.examples.sheets.columns import Column, levels
from induce.examples.sheets.fits import Fit
from induce.examples.sheets.grids import Cell
from induce.examples.sheets.lookup import MARKS, Lookup, items_in
from induce.examples.sheets.tables import Table
from induce.schema import FieldPath

_OWN_MARKS = [mark.strip() for mark in LIST_MARKS]
_CELLS_CONSULTED = 60
_MOST_REJOINED = 8

Seen = list[tuple[str, Lookup]]


class Splitter:
    """With `is_closed`, a schema has said which fields are lists."""

    def __init__(self, table: Table, fits: list[Fit], is_closed: bool) -> None:
        self.lists = set(table.lists)
        self._is_own = table.is_own
        self._goes_down = any(len({str(line) for line in fit.row.lines}) > 1 for fit in fits)
        """Whether lists have a row for each item."""
        self._marks: dict[FieldPath, str] = {}
        self._as_shown: set[FieldPath] = set()
        """The lists that the page too writes as one text."""
        self._seen: dict[Column, Seen] = {column: [] for column in table.columns}
        for fit in fits:
            for column, cell, _, _ in fit.cells:
                self._seen[column].append((unguarded(cell.text), fit.page))
        self._parting = {column: list(self._marks_that_part(column)) for column in table.columns}
        for level in sorted({level for column in table.columns for level in levels(column.path)}, key=len):
            members = [one for one in table.columns if level in levels(one.path) and level not in one.items]
            if members and (level in self.lists or (not is_closed and self._shows_list(level, members))):
                self.lists.add(level)
                self._marks[level] = self._mark_of(level, members)

    def items(self, column: Column, cell: Cell, page: Lookup) -> Iterator[tuple[tuple[object, ...], Cell]]:
        """Each value in a cell, after its number in each list that it is in."""
        found: list[tuple[tuple[object, ...], str]] = [((), unguarded(cell.text))]
        for level in filter(self.lists.__contains__, levels(column.path)):
            # A numbered column of a plain list may still hold several items, but one of a group holds one.
            found = [
                ((*numbers, (column.items.get(level, 0), at)), item)
                for numbers, text in found
                for at, item in enumerate([text] if level in column.items else self._split(text, level, page))
            ]
        whole = unguarded(cell.text)
        return ((numbers, cell if text == whole else Cell(text)) for numbers, text in found if text)

    def _split(self, text: str, level: FieldPath, page: Lookup) -> list[str]:
        if not (mark := self._marks.get(level)):
            return [text]
        items = items_in(text, mark)
        if level in self._as_shown:
            return items
        is_value = page.is_whole_text if mark == "," else page.is_unbroken
        found, at = [], 0
        while at < len(items):
            ends = range(min(len(items), at + _MOST_REJOINED), at + 1, -1)
            end = next((end for end in ends if is_value(_joined(items[at:end], mark))), at + 1)
            found.append(_joined(items[at:end], mark))
            at = end
        return found

    def _marks_that_part(self, column: Column) -> Iterator[str]:
        seen = self._seen[column]
        for mark in _OWN_MARKS[: len(column.path)] if self._is_own else MARKS:
            marked = [(text, page) for text, page in seen if items_in(text, mark) != [text]][:_CELLS_CONSULTED]
            votes = [self._is_parted(text, mark, page, column.path in self.lists) for text, page in marked]
            is_rare_in_values = mark == "|" or column.path in self.lists or (self._is_own and mark != ",")
            if any(votes) if is_rare_in_values else 2 * sum(votes) > len(votes):
                yield mark
                seen = [(item, page) for text, page in seen for item in items_in(text, mark) if item]

    @staticmethod
    def _is_parted(text: str, mark: str, page: Lookup, is_list: bool) -> bool:
        items = list(filter(None, items_in(text, mark)))
        if not page.places(Cell(text)):
            return page.share(Cell(text))[0] > 0.5
        if page.is_unbroken(text) or is_list:
            return not page.is_unbroken(text)
        if mark == "\n":
            return all(place.element and place.element.nearest("li") for place in page.places(Cell(items[0]))[:1])
        return mark != "," and len(items) > 1 and all(map(page.is_whole_text, items))

    def _left(self, column: Column) -> list[str]:
        """The marks that part a column's cells, and belong to no list yet."""
        marks = self._parting[column]
        if self._is_own and marks:
            marks = _OWN_MARKS[: _OWN_MARKS.index(marks[-1]) + 1]
        return [mark for mark in marks if mark not in map(self._marks.get, levels(column.path))]

    def _shows_list(self, level: FieldPath, members: list[Column]) -> bool:
        """A group is a list if its columns are parted alike, or one has an empty place or a list in a list."""
        parted = [(one, marks) for one in members if (marks := self._left(one))]
        if level == members[0].path or (self._is_own and len(members) == 1 and len(level) == 1):
            return bool(parted)
        has_gaps = any(
            not all(items_in(text, marks[0])) for one, marks in parted if marks[0] == "|" for text, _ in self._seen[one]
        )
        firsts = [marks[0] for _, marks in parted]
        return has_gaps or len(set(firsts)) < len(firsts) or any(len(marks) > 1 for _, marks in parted)

    def _mark_of(self, level: FieldPath, members: list[Column]) -> str:
        """Empty if no cell holds more than one item."""
        if self._is_own:
            depth = sum(one in self.lists for one in levels(level)[:-1])
            return _OWN_MARKS[min(depth, len(_OWN_MARKS) - 1)]
        # The only mark in a list within a group parts that list, and not the group.
        marks = [
            own[0] for one in members if len(own := self._left(one)) > (one.path != level and one.path in self.lists)
        ]
        if marks or level != members[0].path or self._goes_down:
            return min(marks, key=MARKS.index, default="")
        self._as_shown.add(level)
        counts = {mark: {len(items_in(text, mark)) for one in members for text, _ in self._seen[one]} for mark in MARKS}
        # One comma in every cell more likely follows a surname.
        usable = (mark for mark in MARKS if counts[mark] - {1} and (mark != "," or counts[mark] != {2}))
        return next((mark for mark in usable if mark not in map(self._marks.get, levels(level))), "")


def _joined(items: list[str], mark: str) -> str:
    return f"{' ' * (mark == '|')}{mark} ".join(items).strip()
