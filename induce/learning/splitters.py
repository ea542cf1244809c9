"""Steps that split a region into a list's items."""

import re
from collections.abc import Iterator

from induce.learning import landmarks
from induce.learning.document import COMMENT, Document, Part, Token, holds
from induce.learning.landmarks import Landmark, contexts, literal, tag_expression, tag_landmarks
from induce.learning.placing import Item
from induce.learning.regions import Closing, closings
from induce.learning.site import Site
from induce.learning.steps import UP_TO, Step

_LOOK_BACK = 5
_LONGEST_SEQUENCE = 4


def splitters(site: Site, part: Part, items: list[Item], index: int, stops: list[Closing]) -> Iterator[Step]:
    """The steps that set one item of a list apart from its neighbours."""
    document, start, end = part
    span = items[index].extent
    floor = min(items[index - 1].extent[1], span[0]) if index else start
    window = document, floor, items[index + 2].extent[1] if index + 2 < len(items) else end
    marks = landmarks.before(site, document, span, floor) + list(_sequences(site, document, span, floor))
    steps = [step for mark in marks for step in _from_landmark(document, mark, span, stops)]
    if index + 1 < len(items):
        steps += _separators(site, document, span[1], items[index + 1].extent[0])
    neighbours = [item.lead for item in items[index + 1 : index + 2]]
    for step in steps:
        own = next((piece for piece in site.matcher(step).split(window) if holds(piece, span)), None)
        if own and not any(holds(own, lead) for lead in neighbours):
            yield step


def _from_landmark(document: Document, mark: Landmark, span: tuple[int, int], stops: list[Closing]) -> Iterator[Step]:
    # An opening that reaches into the item's values must be handed on with them.
    body = UP_TO if mark.end <= span[0] else ".*?"
    name = mark.words.removeprefix("the ")
    whole = mark._replace(end=min(mark.end, span[0]))
    ends = closings(document, whole, span) + (stops if mark.family == "landmark" else [])
    for end in ends:
        closing, cost = end.expression, mark.cost + end.cost
        if not (mark.element and mark.element.closed):
            # What ends the examples may be optional, as a list of children is, so the next item ends one too.
            others = closing.removeprefix("(?:").removesuffix("|$)") if closing.endswith("|$)") else closing
            closing = f"(?={others}|$)" if mark.head.startswith(others) else f"(?={others}|{mark.head}|$)"
            cost += 0.15
        yield Step(mark.expression, body, closing, cost, f"each {name}{end.words}", mark.family)
    if not (mark.element and mark.element.closed and ends):
        yield Step(
            mark.expression, body, f"(?={mark.head}|$)", mark.cost + 0.1, f"from each {name} to the next", mark.family
        )
    elif mark.cost < 1.2:
        yield Step(mark.expression, body, f"(?={mark.head}|$)", mark.cost + 0.4, f"from each {name} to the next", "dom")


def _sequences(site: Site, document: Document, span: tuple[int, int], floor: int) -> Iterator[Landmark]:
    """Runs of tags and text that open an item, where no single tag does."""
    first = document.index_at(span[0])
    for begin in range(max(first - _LOOK_BACK, document.index_at(floor)), first + 1):
        token = document.tokens[begin]
        if token.tag in ("", COMMENT) or token.start < floor or token.start > span[0]:
            continue
        opening = Landmark(tag_expression(token.tag), token.start, token.end, 1.25, f"<{token.tag}>")
        if token.end > span[0]:
            yield from tag_landmarks(document, token, document.dom.around(*span))
        expression, words = opening.expression, opening.words
        for count, following in enumerate(document.tokens[begin + 1 : begin + _LONGEST_SEQUENCE], 1):
            if following.tag == COMMENT:
                break
            options = _descriptions(site, document, following)
            for more, said in options:
                cost = 1.3 + 0.2 * count
                yield Landmark(expression + more, token.start, following.end, cost, words + said)
            expression += r"\s*" + tag_expression(following.tag) if following.tag else "[^<]*"
            words += f"<{following.tag}>" if following.tag else "…"


def _descriptions(site: Site, document: Document, token: Token) -> list[tuple[str, str]]:
    if token.tag:
        return [(r"\s*" + mark.expression, mark.words) for mark in tag_landmarks(document, token) if mark.cost < 1.3]
    numbered = re.fullmatch(r"\s*(\d+[.)]?)\s*", document.source[token.start : token.end])
    return [(r"\s*" + literal(numbered[1]), " with a number")] if numbered else []


def _separators(site: Site, document: Document, end: int, next_start: int) -> Iterator[Step]:
    if end >= next_start:
        return
    for expression, text in contexts(site, document, end, next_start)[:3]:
        closing = expression + "[^>]*>" if expression.endswith(r"\b") and "<" in expression else expression
        if not expression.endswith("<"):
            yield Step("", "(.+?)", f"(?:{closing}|$)", 1.4, f'each part up to "{text.strip() or " "}"')
    for token in [token for token in document.tokens_in(end, next_start) if token.tag in ("br", "hr")][:2]:
        yield Step("", "(.+?)", f"(?:{tag_expression(token.tag)}|$)", 1.45, f"each part up to <{token.tag}>", "dom")
