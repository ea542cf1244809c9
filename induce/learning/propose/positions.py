"""Steps that count tags, as in "the 3rd <td>"."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.edges import Edges
from induce.learning.propose.elements import element_step
from induce.learning.reader import Reader
from induce.learning.steps import LAST, REST, UP_TO, Move, Step
from induce.pages.document import Fragment
from induce.patml import Unit

MAX_POSITION = 30

_ELEMENTS_COUNTED = 4


def countable(anchors: list[PlacedAnchor]) -> list[PlacedAnchor]:
    """The nearest elements around a value, and line breaks."""
    nearest = sorted({one.start for one in anchors if one.element}, reverse=True)[:_ELEMENTS_COUNTED]

    def counts(one: PlacedAnchor) -> bool:
        is_link = one.anchor.tag == "a" and one.anchor.attribute == "href"
        return bool(one.element) and one.start in nearest and one.anchor.kind is not Kind.BARE_TAG and not is_link

    return [one for one in anchors if counts(one) or one.anchor == Anchor(Kind.TAG, tag="br")]


def by_position(reader: Reader, region: Fragment, placed: PlacedAnchor, ends: list[Edges]) -> Iterator[Step]:
    """Count an anchor's matches, where it is not the first of them in a region."""
    if placed.is_element:
        yield from _elements(reader, region, placed)
        return
    finder = reader.matcher(placed.expression)
    position = len(finder.split(region.at(region.start, placed.start), MAX_POSITION)) + 1
    if not 1 < position <= MAX_POSITION:
        return
    step = Step(
        move=Move.INSIDE if placed.element else Move.AFTER,
        opening=f"^(?>.*?{placed.expression}){{{position}}}",
        body=UP_TO if ends else REST,
        closing=ends[0].expression if ends else "",
        cost=placed.cost + _cost(position),
        anchors=placed.anchors,
        position=position,
    )
    yield step
    if finder[region.at(placed.end, region.end)] is None:
        yield replace(step, opening=f"^.*{placed.expression}", cost=step.cost + 0.1, position=LAST)


def _cost(position: int) -> float:
    return 0.5 + 0.05 * min(position, 12)


def _elements(reader: Reader, region: Fragment, placed: PlacedAnchor) -> Iterator[Step]:
    """Elements inside one of their own kind are not counted, so such a one is reached by the one around it."""
    spans = list(islice(reader.matcher(placed.selector, Unit.ELEMENT).matches(region), MAX_POSITION + 1))
    position = next((at for at, (start, end) in enumerate(spans, 1) if start <= placed.end <= end), 0)
    if 1 < position <= MAX_POSITION:
        step = replace(element_step(placed, Move.INSIDE), cost=placed.cost + _cost(position))
        yield replace(step, opening=f"{placed.selector}:nth({position})", position=position)
        if position == len(spans):
            yield replace(step, opening=f"{placed.selector}:last", cost=step.cost + 0.1, position=LAST)
