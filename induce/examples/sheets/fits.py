"""How well a row fits a page: which of its cells stand there, and whether the page is about it or only mentions it."""

import re
from bisect import bisect_left
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from induce.examples.locating import distance, unseen_copies
from induce.examples.sheets.columns import Column
from induce.examples.sheets.lookup import Lookup
from induce.examples.sheets.tables import Row
from induce.pages.document import Fragment
from induce.pages.rows import Rows, rows_around
from induce.pages.template import Template
from induce.pages.text import Token

_COPIES_TRIED = 4
_ELEMENTS_IN_A_SETTING = 3
_CAPTION_LENGTH = 30
_TAGS_AROUND = 2
_REPEATS_OF_A_LIST = 3
_DIGITS = re.compile(r"\d+")


class Setting(NamedTuple):
    """Where a column's value stands: in some elements, or after a caption."""

    column: Column
    is_caption: bool
    text: str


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
        self.texts = [(column, cell.text) for column, cell, _, _ in self.cells]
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

    @property
    def may_have_neighbours(self) -> bool:
        """Whether the page may list other records. Where no element holds each, their runs of tags are still alike."""
        if self.list_around or not self.lead or any(map(_is_in_heading, self.lead)):
            return bool(self.list_around)
        lead, document = self.lead[0], self.page.document
        nearest = [min(places, key=lambda one: distance(lead, one)) for places in self.places.values()]
        first, last = (document.index_at(edge(one.start for one in nearest)) for edge in (min, max))
        tags = _tags(document.tokens[max(0, first - _TAGS_AROUND) : last + _TAGS_AROUND])
        return _tags(document.tokens).count(tags) >= _REPEATS_OF_A_LIST

    @cached_property
    def settings(self) -> set[Setting]:
        return {
            Setting(column, is_caption, _DIGITS.sub("", text))
            for column, places in self.places.items()
            for place in places[:_COPIES_TRIED]
            for is_caption, text in ((False, _elements_around(place)), (True, _text_before(place)))
        }


def _has(row: Fragment, text: str) -> bool:
    return bool(row.document.find(text, row.start, row.end, 1, whole=True) or unseen_copies(row, text))


def _within(places: list[Fragment], holders: list[Fragment]) -> bool:
    return any(holder.holds(place) for place in places[:_COPIES_TRIED] for holder in holders)


def _is_in_heading(place: Fragment) -> bool:
    return bool(not place.is_in_tag and place.element and place.element.nearest("title", "h1"))


def _tags(tokens: list[Token]) -> str:
    return "".join(f"<{token.tag}>" for token in tokens if token.tag)


def _elements_around(place: Fragment) -> str:
    around = islice(place.element.lineage() if place.element else (), _ELEMENTS_IN_A_SETTING)
    return " ".join(f"{one.tag}.{one.classes}" for one in around)


def _text_before(place: Fragment) -> str:
    document = place.document
    at = bisect_left(document.text_starts, place.start)
    texts = (place.at(one.start, min(one.end, place.start)).text for one in document.texts[max(0, at - 2) : at][::-1])
    return next(filter(None, texts), "")[-_CAPTION_LENGTH:]
