"""Steps that split a region into a list's items."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.context import Context
from induce.learning.propose import nearby
from induce.learning.propose.closings import closings
from induce.learning.propose.cuts import marks
from induce.learning.propose.edges import Edges, edges_in
from induce.learning.propose.elements import element_step
from induce.learning.propose.expressions import literal, tag_expression
from induce.learning.propose.tags import tag_anchors
from induce.learning.steps import UP_TO, Move, Step
from induce.pages.document import Document, Fragment
from induce.pages.text import COMMENT, Token

_SEPARATING = ("br", "hr", "/ul", "/ol", "/dl", "/table")
_LOOK_BACK = 5
_LONGEST_SEQUENCE = 4


class PlacedItem(NamedTuple):
    """Where one labelled item stands: its leading value, and all its values."""

    lead: Fragment
    extent: Fragment


def splitters(
    context: Context, region: Fragment, items: list[PlacedItem], index: int, stops: list[Edges]
) -> Iterator[Step]:
    """The steps that set one item of a list apart from its neighbours."""
    own = items[index].extent
    following = items[index + 1] if index + 1 < len(items) else None
    floor = min(items[index - 1].extent.end, own.start) if index else region.start
    window = region.at(floor, items[index + 2].extent.end if index + 2 < len(items) else region.end)
    anchors = [*nearby.before(context.template, own, floor), *_sequences(own, floor)]
    steps = [step for placed in anchors for step in _from_anchor(placed, own, stops)]
    if following:
        steps += _separators(context, region.at(own.end, following.extent.start))
    for step in steps:
        item = next((one for one in context.reader.of(step).split(window) if one.holds(own)), None)
        if item and not (following and item.holds(following.lead)):
            yield step


def _from_anchor(placed: PlacedAnchor, item: Fragment, stops: list[Edges]) -> Iterator[Step]:
    def step(move: Move, closing: str, cost: float, ends: tuple[Anchor, ...] = ()) -> Step:
        # An opening that reaches into the item's values must be handed on with them.
        body = UP_TO if placed.end <= item.start else ".*?"
        return Step(
            move=move,
            opening=placed.expression,
            body=body,
            closing=closing,
            cost=cost,
            anchors=placed.anchors,
            stops=ends,
        )

    if placed.is_element:
        yield element_step(placed, Move.EACH, whole=placed.end > item.start)
    ends = closings(placed._replace(end=min(placed.end, item.start)), item) + (
        stops if placed.anchor.is_in_prose else []
    )
    for end in () if placed.is_element and placed.opens_closed_element else ends:
        closing, cost = end.expression, placed.cost + end.cost
        if not placed.opens_closed_element:
            # What ends the examples may be optional, as a list of children is, so the next item ends one too.
            others = closing.removeprefix("(?:").removesuffix("|$)") if closing.endswith("|$)") else closing
            closing = f"(?={others}|$)" if placed.head.startswith(others) else f"(?={others}|{placed.head}|$)"
            cost += 0.15
        yield step(Move.EACH, closing, cost, end.anchors)
    if not (placed.opens_closed_element and ends):
        yield step(Move.EACH_TO_NEXT, f"(?={placed.head}|$)", placed.cost + 0.1)
    elif placed.anchor.is_name:
        yield step(Move.EACH_TO_NEXT, f"(?={placed.head}|$)", placed.cost + 0.4)


def _sequences(item: Fragment, floor: int) -> Iterator[PlacedAnchor]:
    """Runs of tags and text that open an item, where no single tag does."""
    document = item.document
    first = document.index_at(item.start)
    for begin in range(max(first - _LOOK_BACK, document.index_at(floor)), first + 1):
        token = document.tokens[begin]
        if token.tag in ("", COMMENT) or not floor <= token.start <= item.start:
            continue
        if token.end > item.start:
            yield from tag_anchors(document, token, item.element)
        expression, parts = tag_expression(token.tag), [Anchor(Kind.TAG, tag=token.tag)]
        for count, following in enumerate(document.tokens[begin + 1 : begin + _LONGEST_SEQUENCE], 1):
            if following.tag == COMMENT:
                break
            for more, last in _last_parts(document, following):
                anchor = last._replace(preceded_by=tuple(parts))
                yield PlacedAnchor(anchor, rf"{expression}\s*{more}", token.start, following.end, 1.3 + 0.2 * count)
            expression += r"\s*" + tag_expression(following.tag) if following.tag else "[^<]*"
            parts.append(Anchor(Kind.TAG, tag=following.tag) if following.tag else Anchor(Kind.SIGN, "…"))


def _last_parts(document: Document, token: Token) -> list[tuple[str, Anchor]]:
    if token.tag:
        return [(one.expression, one.anchor) for one in tag_anchors(document, token) if one.anchor.is_plain]
    numbered = re.fullmatch(r"\s*(\d+[.)]?)\s*", document.source[token.start : token.end])
    return [(literal(numbered[1]), Anchor(Kind.SIGN, " with a number"))] if numbered else []


def _separators(context: Context, gap: Fragment) -> Iterator[Step]:
    def step(separator: str, cost: float, stops: tuple[Anchor, ...]) -> Step:
        return Step(move=Move.EACH_PART, opening="", body="(.+?)", closing=f"(?:{separator}|$)", cost=cost, stops=stops)

    if gap.size <= 0:
        return
    for expression, text in edges_in(context, gap, leftwards=False)[:3]:
        ends_in_tag = expression.endswith(r"\b") and "<" in expression
        if not expression.endswith("<"):
            yield step(expression + "[^>]*>" if ends_in_tag else expression, 1.4, marks(text.strip() or " "))
    # One page's paragraphs are another's list, or its lines.
    if any(token.tag in ("/p", "/li", "br") for token in gap.tokens[:20]):
        yield step(r"</p>|</li>|<br\b[^>]*>", 1.45, (Anchor(Kind.SIGN, "end of a line"),))
    for token in [token for token in gap.tokens if token.tag in _SEPARATING][:2]:
        yield step(tag_expression(token.tag), 1.45, (Anchor(Kind.TAG, tag=token.tag),))
