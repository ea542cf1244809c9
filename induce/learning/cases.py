"""What a rule is learned from: labelled parts, each with what it should yield, and parts nobody labelled."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Any, NamedTuple, TypeVar

from induce.learning.document import Part, holds
from induce.learning.traits import TRAITS
from induce.pages import Span

Item = TypeVar("Item")

_LIKENESS = {"tags": 2.0, "near_classes": 1.5, "caption": 3.0, "column": 3.0, "left": 1.5, "far_left": 1.0}
_LIKENESS |= {"right": 0.5, "whole_start": 0.5, "whole_end": 0.5}
_LIKENESS_AT = [(TRAITS.index(name), weight) for name, weight in _LIKENESS.items()]


class Label(str):
    """A labelled value whose place in the page is known."""

    span: Span


@dataclass(frozen=True)
class Lesson:
    """A part and the fields that it holds."""

    part: Part
    fields: dict[str, Any]
    partial: bool = False
    """Whether its lists may have more items than are labelled."""


@dataclass(frozen=True, eq=False)
class Case:
    """A part, and the places where a rule's result may lie. A part with no such place should yield nothing."""

    part: Part
    places: tuple[Span, ...] = ()
    texts: frozenset[str] = field(default_factory=frozenset)
    """The acceptable values, squeezed. Empty where any region that holds a place will do."""
    marked: Span | None = None

    def place_in(self, part: Part | None) -> Span | None:
        return next((place for place in self.places if holds(part, place)), None)


class Neighbour(NamedTuple):
    """A value of another field that directly adjoins an example, as a date does a place."""

    name: str
    part: Part
    precedes: bool


def likeness(one: tuple[object, ...], other: tuple[object, ...]) -> float:
    """How alike two places are, given their traits."""
    return sum(weight for index, weight in _LIKENESS_AT if one[index] == other[index])


def varied(items: Sequence[Item], kind: Callable[[Item], Hashable], count: int) -> list[Item]:
    """At most `count` items, in their order, with as many kinds among them as possible."""
    if len(items) <= count:
        return list(items)
    kinds: dict[Hashable, list[int]] = {}
    for index, item in enumerate(items):
        kinds.setdefault(kind(item), []).append(index)
    # A stride spreads each kind's picks over the pages. Common kinds come first, so they are never crowded out.
    spread = [found[:: max(1, len(found) // count)] for found in sorted(kinds.values(), key=len, reverse=True)]
    diverse = [index for index in chain.from_iterable(zip_longest(*spread)) if index is not None][: count * 3 // 4]
    typical = range(0, len(items), max(1, len(items) // (count - len(diverse))))
    return [items[index] for index in sorted(list(dict.fromkeys([*diverse, *typical]))[:count])]
