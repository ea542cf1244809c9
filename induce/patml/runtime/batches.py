"""Running fused patterns, and reading all the parts that they find at once."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from typing import Any

from induce.pages.text import attribute_text
from induce.patml.runtime.cleaning import SEPARATOR, cleaned
from induce.patml.runtime.fusing import Found, compiled
from induce.patml.runtime.pcre import COLLECT_ALL, COLLECT_FIRST, substitute


class Reading(Enum):
    VISIBLE = auto()
    ATTRIBUTE = auto()
    SOURCE = auto()


Slot = tuple[Found, "Reading | Batch"]
"""A part, and how it is read. A batch reads it as a list's items."""

_NO_ITEMS = (b"", 0)


def _below(found: Found) -> set[Found]:
    return {found}.union(*map(_below, found.inside))


class Batch:
    """Some patterns that search one text. A part that is not found reads as empty."""

    def __init__(self, tops: list[Found], slots: list[Slot]) -> None:
        self.slots: list[Slot] = []
        """In the order in which they are returned."""
        self._calls = []
        for top in tops:
            below = _below(top)
            own = [slot for slot in slots if slot[0] in below]
            self._calls.append((*compiled(top, [found for found, _ in own]), SEPARATOR * len(own)))
            self.slots += own
        self._uncleaned = [(at, how) for at, (_, how) in enumerate(self.slots) if how is not Reading.VISIBLE]

    def first(self, subject: bytes) -> list[Any]:
        """A value for each slot, and one more."""
        found = [
            substitute(code, wanted, subject, 0, COLLECT_FIRST)[0] or nothing for code, wanted, nothing in self._calls
        ]
        return self._read(b"".join(found))

    def every(self, subject: bytes) -> Iterator[tuple[Any, ...]]:
        """The values for each match of its one pattern."""
        code, wanted, _ = self._calls[0]
        return self._rows(substitute(code, wanted, subject, 0, COLLECT_ALL)[0])

    def every_of(self, subjects: list[bytes]) -> list[Sequence[tuple[Any, ...]]]:
        """The same for many texts, whose values are cleaned together."""
        code, wanted, _ = self._calls[0]
        found = [substitute(code, wanted, one, 0, COLLECT_ALL) if one else _NO_ITEMS for one in subjects]
        rows = self._rows(b"".join([values for values, _ in found]))
        return [list(islice(rows, count)) if count else () for _, count in found]

    def _rows(self, found: bytes) -> Iterator[tuple[Any, ...]]:
        return zip(*[iter(self._read(found)[:-1])] * len(self.slots), strict=False) if found else iter(())

    def _read(self, found: bytes) -> list[Any]:
        if not self._uncleaned:
            return cleaned(found)
        sources, width = found.split(SEPARATOR), len(self.slots)
        kept = [sources[at:-1:width] for at, _ in self._uncleaned]
        values: list[Any] = sources
        if len(kept) < width:
            blanks = [b""] * len(kept[0])
            for at, _ in self._uncleaned:
                sources[at:-1:width] = blanks
            values = cleaned(SEPARATOR.join(sources))
        for (at, how), own in zip(self._uncleaned, kept, strict=False):
            if isinstance(how, Batch):
                values[at:-1:width] = how.every_of(own)
            else:
                values[at:-1:width] = own if how is Reading.SOURCE else [attribute_text(one.decode()) for one in own]
        return values
