"""A step narrows a part of a page with one regular expression. A rule is a chain of steps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from induce.learning.document import Part
from induce.pages import Span
from induce.patml.runtime import pcre
from induce.patml.runtime.engines import searcher

REST = "(.*)"
UP_TO = "(.*?)"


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


class Matcher(dict[Part | None, Part | None]):
    """Maps a part to its first match, as the runtime would, and remembers the answer.

    It searches a copy of the page with one byte for each character, in which offsets cost nothing to convert.
    """

    def __init__(self, expression: str) -> None:
        super().__init__({None: None})
        self.expression = expression
        self.group = 1 if re.search(r"(?<!\\)\((?!\?)", expression) else 0
        self.splits: dict[Part, tuple[Part, ...]] = {}
        self.compiled = pcre.Compiled(expression, utf8=False) if max(expression) <= "\xff" else None

    def __missing__(self, part: Part) -> Part | None:
        document, start, end = part
        if self.compiled is None:
            found = self[part] = next(iter(self._slowly(part, True)), None)
            return found
        subject = document.latin1[start:end]
        try:
            match = self.compiled.first(subject)
        except pcre.Error:
            match = None
        first, last = pcre.group_span(match, subject, self.group) if match else (0, 0)
        found = self[part] = (document, start + first, start + last) if first < last else None
        return found

    def split(self, part: Part | None) -> tuple[Part, ...]:
        """Every match."""
        if part is None:
            return ()
        if part not in self.splits:
            self.splits[part] = self._quickly(part, self.compiled) if self.compiled else self._slowly(part, False)
        return self.splits[part]

    def _quickly(self, part: Part, compiled: pcre.Compiled) -> tuple[Part, ...]:
        subject = part[0].latin1[part[1] : part[2]]
        try:
            return _within(part, [pcre.group_span(match, subject, self.group) for match in compiled.every(subject)])
        except pcre.Error:
            return ()

    def _slowly(self, part: Part, first: bool) -> tuple[Part, ...]:
        try:
            return _within(part, searcher(self.expression).spans(part[0].source[part[1] : part[2]], first))
        except TimeoutError:
            return ()


def _within(part: Part, spans: list[Span]) -> tuple[Part, ...]:
    document, start, _ = part
    return tuple([(document, start + first, start + last) for first, last in spans if first < last])
