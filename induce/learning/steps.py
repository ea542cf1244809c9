"""A step narrows a fragment of a page with one expression. A rule is a chain of steps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from induce.learning.anchors import Anchor, Kind
from induce.patml import Unit

REST = "(.*)"
UP_TO = "(.*?)"
LAST = -1
# Nobody reads a longer expression.
MAX_LENGTH = 250


class Move(Enum):
    """What a step does with its anchors and stops."""

    INSIDE = auto()
    AFTER = auto()
    AFTER_ANY = auto()
    """After the anchor if it is there, and else all."""
    AFTER_LEADING = auto()
    AFTER_IF_DIGIT = auto()
    AFTER_UNLESS_DIGIT = auto()
    AFTER_NUMBERED = auto()
    """After a first part that has a digit, if there is one."""
    FROM = auto()
    UP_TO = auto()
    """Before the stop if it is there, and else all."""
    BEFORE = auto()
    THROUGH = auto()
    FIRST_TEXT = auto()
    LAST_TEXT = auto()
    TEXT_BEFORE = auto()
    TEXT_BETWEEN = auto()
    TRIM_START = auto()
    TRIM_END = auto()
    IF_HOLDS = auto()
    UNLESS_HOLDS = auto()
    IF_IS = auto()
    UNLESS_IS = auto()
    ATTRIBUTE = auto()
    EACH = auto()
    EACH_TO_NEXT = auto()
    EACH_PART = auto()
    GATE = auto()
    EACH_LINE = auto()
    CELL = auto()
    AT_PATH = auto()
    EACH_AT_PATH = auto()
    CARRY = auto()
    BY_FORM = auto()


class Mark(NamedTuple):
    """What an item that is no record holds, such as the word "Promoted"."""

    expression: str
    anchor: Anchor


@dataclass(frozen=True, kw_only=True)
class Step:
    """`opening` finds the place, `body` is handed on and `closing` ends it. Steps with one expression are equal."""

    move: Move = field(compare=False)
    opening: str = "^"
    body: str = REST
    closing: str = ""
    cost: float = field(compare=False)
    """How unlikely a person is to write it. The costs are set by hand, and are only ever added up and compared."""
    anchors: tuple[Anchor, ...] = field(default=(), compare=False)
    """What the opening recognises: any one of these."""
    stops: tuple[Anchor, ...] = field(default=(), compare=False)
    """What the closing recognises, unless that is the end of the anchor's own element."""
    position: int | None = field(default=None, compare=False)
    """Which match of the anchor counts, from 1, or LAST."""
    attribute: str = ""
    """The attribute that it reads."""
    unit: Unit = Unit.REGEX
    """For any other unit, `opening` is the whole expression."""
    exceptions: tuple[Mark, ...] = ()
    carries: bool = False
    within: tuple[Anchor, ...] = field(default=(), compare=False)
    """The elements that a selector leads through, from the outermost."""

    @cached_property
    def expression(self) -> str:
        return self.opening + self.body + self.closing if self.unit is Unit.REGEX else self.opening

    @cached_property
    def key(self) -> str:
        return repr((self.unit.value, self.carries, self.expression, *(one.expression for one in self.exceptions)))

    @property
    def is_closed(self) -> bool:
        """Whether it says where its part ends."""
        return bool(self.closing) or self.unit is not Unit.REGEX

    def names_value(self, value: str) -> bool:
        """Whether a class or id that it goes by ends with a value, as "pill-green" does, and so changes with it."""
        named = (one.text.lower() for one in (*self.anchors, *self.within) if one.attribute and one.text)
        return any(
            re.search(rf"[_-]{re.escape(value.lower())}(?:\s|$)", text) for text in named if value.lower() in text
        )

    @property
    def is_guard(self) -> bool:
        """Whether it hands on all or nothing."""
        return self.move in (Move.IF_HOLDS, Move.UNLESS_HOLDS)

    @property
    def is_cut(self) -> bool:
        """Whether it cuts text by the marks in it alone, and so may serve other values of the same kind."""
        is_loose = self.move in (Move.FROM, Move.THROUGH, Move.TEXT_BEFORE, Move.TEXT_BETWEEN)
        is_loose |= self.unit is not Unit.REGEX or self.move is Move.BY_FORM or bool(self.attribute)
        return not is_loose and all(one.kind in (Kind.TEXT, Kind.SIGN) for one in self.anchors or self.stops)


Chain = tuple[Step, ...]
Chains = tuple[Chain, ...]
"""Chains that are tried in order, until one finds something."""


def cost_of(chain: Iterable[Step]) -> float:
    return sum(step.cost for step in chain)


def any_of(expressions: Iterable[str]) -> str:
    """
    >>> any_of(["a", "b", "a"]), any_of(["a"])
    ('(?:a|b)', 'a')
    """
    distinct = list(dict.fromkeys(expressions))
    return distinct[0] if len(distinct) == 1 else f"(?:{'|'.join(distinct)})"
