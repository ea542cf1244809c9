"""Anchors on what touches a value: its marks, small words and the first tag, generalised over all the examples."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from induce.examples.hints import fits
from induce.learning.anchors import Anchor, Kind
from induce.learning.context import Context
from induce.learning.propose.expressions import literal, tag_expression, tag_head
from induce.pages.document import Fragment
from induce.pages.text import COMMENT, ENTITY, UNSPACED
from induce.patml.dialect import escape

_PIECE = re.compile(rf"(?:\s|&nbsp;)+|{ENTITY.pattern}|\d+(?:[.,]\d+)*|[^\W\d{UNSPACED}]+|.", re.DOTALL)
_REACH = 300
_LONGEST = 6
_MOST_ALTERNATIVES = 6
_STOPS_TRIED = 4


class Placed(NamedTuple):
    """An example's value, and the region that a step is to find it in."""

    region: Fragment
    value: Fragment

    @property
    def before(self) -> Fragment:
        return self.region.at(self.region.start, self.value.start)

    @property
    def after(self) -> Fragment:
        return self.region.at(self.value.end, self.region.end)


class Edge(NamedTuple):
    expression: str
    text: str


class Edges(NamedTuple):
    """An expression that finds the edge of every example."""

    expression: str
    cost: float
    anchors: tuple[Anchor, ...]


def edges_in(context: Context, gap: Fragment, leftwards: bool) -> list[Edge]:
    """Ever longer edges of a value, from the gap on one side of it. They stop at a tag, or at a word that is data."""
    start, end = (
        (max(gap.start, gap.end - _REACH), gap.end) if leftwards else (gap.start, min(gap.end, gap.start + _REACH))
    )
    tags = [token for token in gap.document.tokens_in(start, end) if token.tag]
    tag = tags[-1 if leftwards else 0] if tags else None
    if tag:
        start, end = (min(tag.end, end), end) if leftwards else (start, max(tag.start, start))
    pieces = _PIECE.findall(gap.document.source, start, end)
    found: list[Edge] = []
    expression = text = ""

    def joined(outer: str, inner: str) -> str:
        return outer + inner if leftwards else inner + outer

    for piece in reversed(pieces) if leftwards else pieces:
        if piece[0].isalpha() and not context.template.has_word(piece):
            tag = None
            break
        is_blank = not piece.replace("&nbsp;", "").strip()
        expression, text = joined(_expression(context, piece), expression), joined(" " if is_blank else piece, text)
        if not is_blank or found:
            found.append(Edge(joined(r"\b" if piece[0].isalpha() and piece.isascii() else "", expression), text))
        if len(found) == _LONGEST:
            return found
    if tag and tag.tag != COMMENT:
        expression = expression.removeprefix(r"\s+") if leftwards else expression.removesuffix(r"\s+")
        spaced = joined(r"\s*", expression) if expression else ""
        if expression and not leftwards:
            found.append(Edge(f"{spaced}<", f"{text}<"))
        markup = tag_expression(tag.tag) if leftwards else tag_head(tag.tag)
        found.append(Edge(joined(markup, spaced), joined(f"<{tag.tag}>", text)))
    return found or ([Edge(expression, text)] if expression else [])


def _expression(context: Context, piece: str) -> str:
    if not piece.replace("&nbsp;", "").strip():
        return r"\s+" if piece.isspace() else r"(?:\s|&nbsp;)+"
    if piece[0].isdigit():
        known = next((one.expression for one in context.endings if fits(one, piece)), None)
        return grouped(known) if known else literal(piece) if piece.isdigit() else r"\d[\d.,]*"
    return escape(piece) if piece[0] == "&" else literal(piece)


def covering_edges(examples: list[list[Edge]], leftwards: bool) -> Iterator[Edges]:
    """Expressions that cover every example's edge, from the shortest edges to the longest."""
    covers = str.endswith if leftwards else str.startswith
    seen = set()
    for length in range(max(map(len, examples), default=0)):
        texts = dict(edges[min(length, len(edges) - 1)] for edges in examples if edges)
        kept = [one for one in texts if not any(one != other and covers(one, other) for other in texts)]
        if len(kept) <= _MOST_ALTERNATIVES and (expression := "|".join(kept)) not in seen:
            seen.add(expression)
            anchors = tuple(Anchor(Kind.TEXT, texts[one].strip() or " ") for one in kept)
            yield Edges(expression, 0.03 * length + 0.15 * (len(kept) - 1), anchors)


def grouped(expression: str) -> str:
    """An expression that is safe to put beside another."""
    return f"(?:{expression})" if "|" in re.sub(r"\(\?:.*?\)|\\\|", "", expression) else expression


def outside_values(context: Context, edges: list[Edge], placed: list[Placed]) -> list[Edge]:
    """The edges that occur inside no example, which they would cut short."""
    matcher = context.reader.matcher
    return [edge for edge in edges if not any(matcher(edge.expression)[one.value] for one in placed)] or edges[-1:]


def worded_stops(context: Context, placed: list[Placed]) -> list[Edges]:
    """The text that follows the examples, as ways to end a region."""
    following = [edges_in(context, one.after, leftwards=False) for one in placed if one.after.size > 0]
    worded = [[edge for edge in edges if not edge.text.lstrip().startswith("<")] for edges in following]
    found = list(covering_edges([outside_values(context, edges, placed) for edges in worded], leftwards=False))
    return [Edges(f"(?:{one.expression}|$)", one.cost + 0.15, one.anchors) for one in found[:_STOPS_TRIED]]
