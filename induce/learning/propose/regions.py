"""Steps that narrow a fragment to a region around a value: an element, a captioned row, a section or a clause."""

from collections.abc import Iterator

from induce.learning.anchors import PlacedAnchor
from induce.learning.context import Context
from induce.learning.propose import nearby
from induce.learning.propose.captions import captions_taking_turns
from induce.learning.propose.closings import closings
from induce.learning.propose.edges import Edges, Placed, worded_stops
from induce.learning.propose.elements import element_step
from induce.learning.propose.positions import by_position, countable
from induce.learning.steps import UP_TO, Move, Step
from induce.pages.document import Fragment


def from_anchor(placed: PlacedAnchor, ends: list[Edges]) -> Iterator[Step]:
    if placed.is_element:
        yield element_step(placed, Move.INSIDE)
        if placed.opens_closed_element:
            return
    for end in ends:
        yield Step(
            move=Move.INSIDE if placed.element else Move.AFTER,
            opening=placed.expression,
            body=UP_TO,
            closing=end.expression,
            cost=placed.cost + end.cost,
            anchors=placed.anchors,
            stops=end.anchors,
        )
    if not (placed.element and ends):
        cost = placed.cost + (0.3 if ends else 0.1)
        yield Step(move=Move.AFTER, opening=placed.expression, cost=cost, anchors=placed.anchors)


def up_to(placed: PlacedAnchor) -> Step:
    return Step(
        move=Move.UP_TO, body=UP_TO, closing=f"(?:{placed.head}|$)", cost=placed.cost + 0.2, stops=placed.anchors
    )


class Regions:
    """Proposes steps towards the first of some examples, from what stands around it and around the others."""

    def __init__(self, context: Context, examples: list[Placed]) -> None:
        self.reader = context.reader
        scope, value = examples[0]
        anchors = nearby.before(context.template, value, scope.start)
        anchors += captions_taking_turns(context.template, list(examples))
        stops = worded_stops(context, examples)
        ends = {one: closings(one, value) for one in anchors}
        steps = [
            (one.start, step)
            for one in anchors
            for step in from_anchor(one, ends[one] + stops if one.anchor.is_worded else ends[one])
        ]
        self._steps = sorted(steps, key=lambda entry: entry[1].cost)
        self._countable = [(one, ends[one]) for one in countable(anchors)]
        self._limits = [(one.start, up_to(one)) for one in nearby.after(context.template, value, scope.end)]

    def within(self, region: Fragment, with_limits: bool) -> Iterator[Step]:
        """The steps that may narrow a region which holds the first example. Limits only move its end."""
        yield from (step for start, step in self._steps if start >= region.start)
        for placed, ends in self._countable:
            if placed.start >= region.start:
                yield from by_position(self.reader, region, placed, ends)
        if with_limits:
            yield from (step for start, step in self._limits if start < region.end)
