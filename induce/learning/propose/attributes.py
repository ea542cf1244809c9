"""Steps that read the attribute which holds a value, and that cut the value out of it."""

import re
from collections.abc import Iterator

from induce.learning.anchors import Anchor, Kind
from induce.learning.propose.edges import Placed
from induce.learning.propose.elements import element_step
from induce.learning.propose.expressions import literal
from induce.learning.propose.tags import is_selector, tag_anchors
from induce.learning.steps import LAST, UP_TO, Move, Step
from induce.pages.document import Fragment
from induce.pages.dom import Attribute, attributes
from induce.patml.dialect import escape

_PIECE = re.compile(r"[^\W\d_]+|\d+|\s+|.", re.DOTALL)
_PIECES_TRIED = 4


def attribute_holding(value: Fragment) -> Attribute | None:
    token = value.document.token_at(value.start)
    found = attributes(value.document.source, token.start, token.end) if token else []
    return next((one for one in found if one.value_start <= value.start and value.end <= one.value_end), None)


def attribute_steps(placed: Placed) -> Iterator[Step]:
    region, value = placed
    token, attribute = value.document.token_at(value.start), attribute_holding(value)
    if not (token and attribute and token.start >= region.start and is_selector(f"a@{attribute.name}")):
        return
    for one in tag_anchors(value.document, token):
        # The value cannot be its own anchor.
        is_apart = one.anchor.kind is Kind.CLASS and value.source not in one.anchor.text
        if one.selector and (one.anchor.attribute != attribute.name or is_apart):
            yield element_step(one, Move.ATTRIBUTE, attribute=attribute.name)


def attribute_cuts(placed: list[Placed]) -> Iterator[Step]:
    """Steps that take a value out of a longer attribute, by what touches it in the first example."""
    first = placed[0]
    if first.region == first.value:
        return
    before, after = _PIECE.findall(first.before.source), first.after.source[:1]
    is_word = not any(re.search(r"\s", one.value.source) for one in placed)
    stops: tuple[Anchor, ...]
    if after and not after.isspace():
        body, closing, stops = UP_TO, f"(?:{escape(after)}|$)", (Anchor(Kind.TEXT, after),)
    else:
        body, closing, stops = r"(\S+)" if is_word else "(.+)", "", ()
    edges = ["".join(before[-count:]) for count in range(1, min(len(before), _PIECES_TRIED) + 1)]
    for count, edge in enumerate(edges):
        for reach, cost in (("", 0.6), ("^.*", 0.9)):
            opening, anchors = reach + literal(edge), (Anchor(Kind.TEXT, edge),)
            cost += 0.05 * count + 0.3 * (not re.search(r"\w", edge))
            yield Step(
                move=Move.AFTER,
                opening=opening,
                body=body,
                closing=closing,
                cost=cost,
                anchors=anchors,
                stops=stops,
                position=LAST if reach else None,
            )
    if not before:
        yield Step(move=Move.UP_TO, body=body, closing=closing, cost=0.6, stops=stops or (Anchor(Kind.SIGN, "space"),))
