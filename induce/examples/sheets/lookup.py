"""Finding a sheet's cells on one page."""

import re
from functools import cached_property
from itertools import chain

from induce.delimited import unguarded
from induce.examples.locating import unseen_copies
from induce.examples.passages import paragraphs_of
from induce.examples.sheets.grids import Cell, trimmed
from induce.examples.sheets.respelling import respellings
from induce.examples.spellings import Spellings
from induce.pages import Page
from induce.pages.document import Document, Fragment
from induce.pages.rows import Rows
from induce.pages.text import squeeze

MARKS = "|\n;,"
"""What may part the items of a list in a cell, the strongest first."""

_NOTHING = re.compile(r"[-–—?]+|#?n/?a|nan|null|none|\\N", re.IGNORECASE)
# The items of a longer list say no more of which page it is from.
_ITEMS_SOUGHT = 12


def items_in(text: str, mark: str) -> list[str]:
    """
    >>> items_in('a, 12,5, "b, c"', ",")
    ['a', '12,5', '"b', 'c"']
    """
    return [item.strip() for item in re.split(r",(?!\d)|(?<!\d)," if mark == "," else re.escape(mark), text)]


class Lookup:
    def __init__(self, page: Page) -> None:
        self.name = page.name
        self.document = Document(page)
        self.spellings = Spellings(self.document)
        self.lists: list[Rows] = []
        """Those that are known to hold records."""
        self._found: dict[Cell, tuple[str, list[Fragment]]] = {}

    def label(self, cell: Cell) -> str:
        """The cell as a label for this page. Empty if the page lacks it."""
        return self._find(cell)[0]

    def places(self, cell: Cell) -> list[Fragment]:
        return self._find(cell)[1]

    def is_blank(self, cell: Cell) -> bool:
        """Whether it only says that there is no value, in words that are not the page's."""
        return bool(_NOTHING.fullmatch(cell.text)) and not self.is_whole_text(cell.text)

    def share(self, cell: Cell) -> tuple[float, list[Fragment]]:
        """How much of a cell stands here, whole or as the items of a list, and where the first of it does."""
        if places := self.places(cell):
            return 1, places
        mark = next((mark for mark in MARKS if mark in cell.text), "")
        items = [item for item in items_in(cell.text, mark) if item and item != cell.text] if mark else []
        found = [self.share(Cell(item)) for item in items[:: 1 + len(items) // _ITEMS_SOUGHT]]
        return sum(share for share, _ in found) / (len(found) or 1), next((own for _, own in found if own), [])

    def is_whole_text(self, text: str) -> bool:
        """Whether it is all that stands between two tags."""
        return squeeze(text) in self._texts

    def is_unbroken(self, text: str) -> bool:
        """Whether it stands somewhere with no tag inside it."""
        seen = self.document.find(text, 0, len(self.document.source), whole=True)
        return any(len(place.tokens) <= 1 for place in seen or unseen_copies(self.document.whole, text))

    @cached_property
    def _texts(self) -> set[str]:
        return {squeeze(token.text) for token in self.document.texts}

    def _find(self, cell: Cell) -> tuple[str, list[Fragment]]:
        if cell not in self._found:
            self._found[cell] = self._first_found(cell)
        return self._found[cell]

    def _first_found(self, cell: Cell) -> tuple[str, list[Fragment]]:
        text = " ".join(cell.text.split())
        for typed in filter(
            None, dict.fromkeys([unguarded(text), text, trimmed(text).removeprefix("'"), *cell.others])
        ):
            if spelled := self.spellings.of(typed):
                # A value in another case may also be a part of some word, as "male" is of "Female".
                for form in dict.fromkeys([spelled, spelled.title(), spelled.upper(), spelled.lower()]):
                    if places := self._places_of(form):
                        # A code that lost its zeros must not pass for a number.
                        return (typed if form == spelled and form.lstrip("0") != typed else form), places
        guesses = chain(respellings(text, self.spellings), filter(None, [cell.link and self.spellings.of(cell.link)]))
        return next(((guess, places) for guess in guesses if (places := self._places_of(guess))), ("", []))

    def _places_of(self, value: str) -> list[Fragment]:
        """A part of a word does not count, since a short value is part of some word on most pages."""
        document, start, end = self.document.whole
        return (
            document.find(value, start, end, whole=True)
            or unseen_copies(document.whole, value)
            or document.find_in_attribute(value, start, end)
            or (paragraphs_of(document, value)[:1] if " " in value else [])
        )
