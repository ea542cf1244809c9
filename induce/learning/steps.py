"""A step narrows a part of a page with one regular expression. A rule is a chain of steps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import pcre2

from induce.learning.document import Part

REST = "(.*)"
UP_TO = "(.*?)"

# `re` costs less for each call and PCRE2 for each character. Only PCRE2 gives up on a slow search.
_SHORT = 1500


@dataclass(frozen=True)
class Step:
    """`opening` finds the place, `body` is handed on and `closing` ends it."""

    opening: str
    body: str
    closing: str
    cost: float = field(compare=False)
    """How unlikely a person is to write it. A caption or an id costs about 1."""
    words: str = field(compare=False)
    family: str = field(default="landmark", compare=False)
    """Either "dom" or "landmark"."""
    attribute: bool = False

    @cached_property
    def expression(self) -> str:
        return self.opening + self.body + self.closing

    @property
    def is_cut(self) -> bool:
        """Whether it cuts text by its words and marks, and so may serve other values of the same kind."""
        return self.family == "landmark" and not self.words.startswith(("after the caption", "after the text"))


Chain = tuple[Step, ...]
Parts = tuple[Part | None, ...]
"""What a chain leaves of each of several parts: None where it does not match."""


def cost_of(chain: Iterable[Step]) -> float:
    return sum(step.cost for step in chain)


def any_of(expressions: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(expressions))
    return distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})"


@lru_cache(maxsize=20_000)
def _compiled(expression: str, short: bool) -> Any:
    if short:
        return re.compile(expression, re.IGNORECASE | re.DOTALL)
    return pcre2.compile(expression, pcre2.IGNORECASE | pcre2.DOTALL)


class Matcher(dict[Part | None, Part | None]):
    """Maps a part to its first match, as the runtime would, and remembers the answer."""

    def __init__(self, expression: str) -> None:
        super().__init__({None: None})
        self.expression = expression
        self.group = 1 if re.search(r"(?<!\\)\((?!\?)", expression) else 0
        self.splits: dict[Part, tuple[Part, ...]] = {}

    def __missing__(self, part: Part) -> Part | None:
        document, start, end = part
        try:
            match = _compiled(self.expression, end - start < _SHORT).search(document.source[start:end])
        except pcre2.LibraryError:
            match = None
        first, last = match.span(self.group) if match else (0, 0)
        found = self[part] = (document, start + first, start + last) if first < last else None
        return found

    def split(self, part: Part | None) -> tuple[Part, ...]:
        """Every match."""
        if part is None:
            return ()
        if part not in self.splits:
            document, start, end = part
            # PCRE2 counts a match's offsets from the start of the text, which is quadratic over many matches.
            matches = _compiled(self.expression, True).finditer(document.source[start:end]) if self[part] else ()
            spans = (match.span(self.group) for match in matches)
            self.splits[part] = tuple((document, start + first, start + last) for first, last in spans if first < last)
        return self.splits[part]
