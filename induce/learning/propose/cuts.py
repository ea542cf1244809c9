"""Steps that cut a small region down to the value itself."""

import re
from collections.abc import Iterator
from dataclasses import replace

from induce.examples.hints import fits, shows
from induce.learning.anchors import Anchor, Kind
from induce.learning.context import Context
from induce.learning.propose.edges import Edges, Placed, covering_edges, edges_in, grouped, outside_values
from induce.learning.propose.expressions import space_or, tag_expression, tag_head
from induce.learning.steps import LAST, REST, UP_TO, Move, Step
from induce.pages.document import Fragment
from induce.pages.text import COMMENT
from induce.patml.dialect import escape
from induce.schema.model import Hints, Sign

ONE_TEXT = "([^<]+)"
FIRST_TEXT = Step(move=Move.FIRST_TEXT, opening=r"^(?:\s|&nbsp;|<[^>]*>)*+", body=ONE_TEXT, cost=0.35)
LAST_TEXT = Step(move=Move.LAST_TEXT, opening=r"^.*>(?:\s|&nbsp;)*+", body=ONE_TEXT, cost=0.9)

_LONGEST_READ = 400


def marks(text: str) -> tuple[Anchor]:
    return (Anchor(Kind.TEXT, text),)


def sign(name: str) -> tuple[Anchor]:
    return (Anchor(Kind.SIGN, name),)


def trim_start(characters: str) -> Step:
    return Step(move=Move.TRIM_START, opening=f"^{space_or(characters)}*", cost=0.3, anchors=marks(characters))


def trim_end(characters: str) -> Step:
    closing = rf"{space_or(characters)}*(?:<[^>]*>\s*)*$"
    return Step(move=Move.TRIM_END, body=UP_TO, closing=closing, cost=0.3, stops=marks(characters))


def through(ending: Sign, cost: float) -> Step:
    return Step(move=Move.THROUGH, body=f"(.*?{grouped(ending.expression)})", cost=cost, stops=sign(ending.name))


def after_numbered(separator: str) -> Step:
    other = f"[^{separator}]"
    opening = rf"^(?:{other}*\d{other}*(?:{escape(separator)}{space_or(separator)}*|$))?+"
    return Step(move=Move.AFTER_NUMBERED, opening=opening, cost=0.8, anchors=marks(separator))


def _surplus(context: Context, gap: Fragment) -> str:
    """The text that must be dropped on one side of a value. Of a long one, it matters only that it has words."""
    return context.reader.text(gap) if gap.size < _LONGEST_READ or context.reader.is_blank(gap) else "…more"


def _punctuation(surpluses: list[str]) -> str:
    """The characters of those surpluses that hold no word or number."""
    characters = "".join(text for text in surpluses if not re.search(r"[\w<>]", text))
    return "".join(dict.fromkeys(characters.replace(" ", "")))


def start_cuts(context: Context, placed: list[Placed], hints: Hints) -> Iterator[Step]:
    """Steps that drop what stands before the value."""
    surpluses = [_surplus(context, one.before) for one in placed]
    if not surpluses[0]:
        return
    if punctuation := _punctuation(surpluses):
        yield trim_start(punctuation)
    initials = sorted({one.value.document.source[one.value.start] for one in placed})
    all_digits, no_digits = all(map(str.isdigit, initials)), not any(map(str.isdigit, initials))
    # A value that is known by its end may start otherwise than all its examples do, as a date may with "abt".
    is_known_by_end = hints.ending and all(fits(hints.shape, context.reader.text(one.value)) for one in placed)
    risk = 0.7 if all_digits and is_known_by_end else 0.0
    if all_digits:
        yield Step(move=Move.FROM, opening="", body=r"(\d.*)", cost=1.3 + risk, anchors=sign("the first digit"))
    elif len(initials) == 1 and not initials[0].isalnum():
        yield Step(move=Move.FROM, opening="", body=f"({escape(initials[0])}.*)", cost=1.3, anchors=marks(initials[0]))

    pending = [one for one, surplus in zip(placed, surpluses, strict=True) if surplus]
    edges = [edges_in(context, one.before, leftwards=True) for one in pending]
    are_leads = all(text in hints.leads for text in surpluses if text)
    for examples in [edges, edges[:1]] if len(edges) > 1 else [edges]:
        for found in covering_edges(examples, leftwards=True):
            edge = grouped(found.expression)
            if len(pending) < len(placed):
                yield _after(found, Move.AFTER_ANY, f"^(?:.*?{edge})?", 0.9)
            if are_leads:
                # Such a word comes and goes: "on 4 May 1821", "in 1821", "abt 1821".
                yield _after(found, Move.AFTER_LEADING, rf"^\s*(?:{found.expression})?", 0.6)
            yield _after(found, Move.AFTER, edge, 0.7)
            yield replace(_after(found, Move.AFTER, f"^.*{edge}", 1.1), position=LAST)
            if all_digits:
                yield _after(found, Move.AFTER_IF_DIGIT, rf"{edge}(?=\s*\d)", 0.9 + risk)
            elif no_digits:
                yield _after(found, Move.AFTER_UNLESS_DIGIT, rf"{edge}(?!\s*\d)", 0.9)

    # Where a number and a separator stand before a value, as a date before a place, they may be absent.
    for separator in dict.fromkeys(text[-1] for text in surpluses if re.search(r"\d.*[,;|/–-]$", text)):
        yield (step := after_numbered(separator))
        if punctuation:
            yield replace(step, opening=f"{step.opening}{space_or(punctuation)}*", cost=step.cost + 0.1)


def _after(found: Edges, move: Move, opening: str, cost: float) -> Step:
    return Step(move=move, opening=opening, cost=found.cost + cost, anchors=found.anchors)


def _before(found: Edges, move: Move, body: str, closing: str, cost: float) -> Step:
    return Step(move=move, body=body, closing=closing, cost=found.cost + cost, stops=found.anchors)


def end_cuts(context: Context, placed: list[Placed], hints: Hints) -> Iterator[Step]:
    """Steps that drop what stands after the value."""
    surpluses = [_surplus(context, one.after) for one in placed]
    if not any(surpluses):
        return
    yield FIRST_TEXT
    if punctuation := _punctuation(surpluses):
        yield trim_end(punctuation)
    pending = [one for one, surplus in zip(placed, surpluses, strict=True) if surplus]
    edges = [outside_values(context, edges_in(context, one.after, leftwards=False), placed) for one in pending]
    for found in covering_edges(edges, leftwards=False):
        yield _before(found, Move.UP_TO, UP_TO, f"(?:{found.expression}|$)", 0.45)
        yield _before(found, Move.BEFORE, UP_TO, grouped(found.expression), 0.55)
        yield replace(_before(found, Move.BEFORE, REST, grouped(found.expression), 0.9), position=LAST)
    sources = [one.value.source for one in placed]
    if hints.ending and all(shows(hints.ending, source, followed_by="$") for source in sources):
        yield through(hints.ending, cost=0.8)
    if all(source[-1].isdigit() for source in sources):
        yield Step(move=Move.THROUGH, opening=r"^\s*", body=r"(\D*[\d.,]*\d)", cost=1.2, stops=sign("number"))


def whole_texts(placed: Placed) -> Iterator[Step]:
    """Steps that take a run of text by the tags that touch it."""
    region, value = placed
    tokens, index = value.document.tokens, value.document.index_at(value.start)
    if not 0 < index < len(tokens) - 1 or tokens[index].end < value.end:
        return
    previous, following = tokens[index - 1], tokens[index + 1]
    yield LAST_TEXT
    if following.end <= region.end and following.tag not in ("", COMMENT):
        step = Step(
            move=Move.TEXT_BEFORE,
            opening=r"(?:^|>)(?:\s|&nbsp;)*+",
            body=ONE_TEXT,
            closing=tag_head(following.tag),
            cost=1.4,
            stops=(Anchor(Kind.TAG, tag=following.tag),),
        )
        yield step
        if previous.start >= region.start and previous.tag not in ("", COMMENT):
            anchors = (Anchor(Kind.TAG, tag=previous.tag),)
            yield replace(step, move=Move.TEXT_BETWEEN, opening=tag_expression(previous.tag), cost=1.5, anchors=anchors)
