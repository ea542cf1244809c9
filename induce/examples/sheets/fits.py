"""How well a row fits a page: which of its cells stand there, and whether the page is about it or only mentions it."""

import re
from enum import IntEnum
from functools import cached_property
from itertools import islice

from induce.examples.locating import occurrences
from induce.examples.sheets.columns import Column
from induce.examples.sheets.lookup import Lookup
from induce.examples.sheets.tables import Row
from induce.pages.document import Fragment
from induce.pages.rows import Rows, rows_around
from induce.pages.template import Template

Setting = tuple[Column, str]
"""A column, with the elements around its value or the text before it."""

_COPIES_TRIED = 4
_ELEMENTS_IN_A_SETTING = 3
_CAPTION_LENGTH = 30
_DIGITS = re.compile(r"\d+")


class Standing(IntEnum):
    SCATTERED = 0
    """Its values belong to different records of a list."""
    LISTED = 1
    ALONE = 2


class Fit:
    def __init__(self, row: Row, page: Lookup, columns: list[Column]) -> None:
        self.row = row
        self.page = page
        self.cells = [(one, cell, *page.share(cell)) for one, cell in row.cells(columns) if not page.is_blank(cell)]
        self.score = sum(share for _, _, share, _ in self.cells)
        self.places = {column: places for column, _, _, places in reversed(self.cells) if places}
        self._columns = columns

    @property
    def is_fair(self) -> bool:
        return 2 * self.score > len(self.cells)

    @cached_property
    def headed(self) -> list[Column]:
        """The columns whose values are in the page's title or main heading."""
        return [one for one in self._columns if any(map(_is_in_heading, self.places.get(one, ())))]

    @property
    def rank(self) -> tuple[Standing, list[bool]]:
        """A sheet's first columns say most of whom a row is about."""
        headed = [column in self.headed for column in self._columns]
        return (Standing.ALONE if headed[0] else self._listing[0]), headed

    @property
    def list_around(self) -> Rows | None:
        """The like rows of which one holds all the values."""
        return self._listing[1]

    @cached_property
    def lead(self) -> list[Fragment]:
        """The copies of the value that says best where the record is."""
        seen = [places for places in self.places.values() if not places[0].is_in_tag] or self.places.values()
        return min(seen, key=lambda places: (len(places), -places[0].size), default=[])

    @cached_property
    def _listing(self) -> tuple[Standing, Rows | None]:
        standing = Standing.ALONE
        for place in self.lead[:_COPIES_TRIED]:
            for rows in self.page.lists:
                if (own := next((one for one in rows.every if one.holds(place)), None)) and not self._outside(own):
                    return Standing.LISTED, Rows(own, rows.every, rows.counterparts)
            for rows in rows_around(place):
                if rows.are_captioned(Template([place.document])):
                    continue
                if not (outside := self._outside(rows.own)):
                    self.page.lists.append(rows)
                    return Standing.LISTED, rows
                # The rows of a table of facts have their values one below the other.
                if any(_within(one, rows.every) and not _within(one, rows.counterparts) for one in outside):
                    standing = Standing.ALONE if self.headed else Standing.SCATTERED
        return standing, None

    def _outside(self, row: Fragment) -> list[list[Fragment]]:
        """The places of each value that a row lacks."""
        whole = row.at(element.start, element.end) if (element := row.element) else row
        return [
            places
            for places in self.places.values()
            if not any(map(whole.holds, places)) and not (len(places) > 1 and _has(whole, places[0].text))
        ]

    @cached_property
    def settings(self) -> set[Setting]:
        return {
            (column, setting)
            for column, places in self.places.items()
            for place in places[:_COPIES_TRIED]
            for setting in _settings(place)
        }


def _has(row: Fragment, text: str) -> bool:
    return bool(row.document.find(text, row.start, row.end, 1, whole=True) or row.is_in_tag and occurrences(row, text))


def _within(places: list[Fragment], holders: list[Fragment]) -> bool:
    return any(holder.holds(place) for place in places[:_COPIES_TRIED] for holder in holders)


def _is_in_heading(place: Fragment) -> bool:
    return bool(not place.is_in_tag and place.element and place.element.nearest("title", "h1"))


def _settings(place: Fragment) -> tuple[str, str]:
    around = islice(place.element.lineage() if place.element else (), _ELEMENTS_IN_A_SETTING)
    document = place.document
    texts = (token for token in document.tokens_in(max(0, place.start - 500), place.start + 1)[::-1] if token.text)
    before = next((text for one in texts if (text := place.at(one.start, min(one.end, place.start)).text)), "")
    elements = "<".join(f"{one.tag}.{one.classes}" for one in around)
    return _DIGITS.sub("", elements), _DIGITS.sub("", f"{before[-_CAPTION_LENGTH:]}>")
