"""Anchors on a caption, such as "Born:"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.expressions import bounded, literal
from induce.learning.steps import any_of
from induce.pages.document import Document, Fragment
from induce.pages.template import Caption, Template
from induce.patml.dialect import escape

_RARE = 0.2
_MOST_TAKING_TURNS = 3


class CaptionAnchors(NamedTuple):
    opening: PlacedAnchor
    """The caption at the start of an element's text."""
    anywhere: PlacedAnchor


def caption_anchors(template: Template, document: Document, caption: Caption) -> CaptionAnchors:
    source, (text, token) = document.source, caption
    letters = [(start, end) for letter, start, end in document.letters(token) if not letter.isspace()]
    (start, _), (_, end) = letters[0], letters[len("".join(text.split())) - 1]
    # "ISBN-13" is a caption with a number in it, and "[I13]" a value with a template around it.
    is_fixed = template.has_fixed_number(text)
    is_counted = template.is_counted(text) and not is_fixed
    written = literal(source[start:end], exact_numbers=is_fixed)
    written = any_of([written, *map(literal, template.near_spellings(text))])
    if written.endswith(r"\s+\d+") or is_counted:
        written = written.removesuffix(r"\s+\d+") + r"\s*\d*"
    cost = 0.8 + 0.3 * (template.share(text) < _RARE) + 0.08 * max(0, len(text.split()) - 2)
    cost += 0.8 * bool(re.search(r"\d{2}", text) and not is_fixed and not is_counted)

    expression, last = ">" + _padding(source[token.start : start]) + written, end
    if text == token.text and (following := document.token_at(token.end)):
        is_closed = following.tag.startswith("/")
        expression += _padding(source[end : token.end]) + (f"<{escape(following.tag)}>" if is_closed else "(?=<)")
        last = following.end if is_closed else token.end
    return CaptionAnchors(
        PlacedAnchor(Anchor(Kind.CAPTION, text), expression, token.start - 1, last, cost),
        PlacedAnchor(Anchor(Kind.CAPTION_TEXT, text), bounded(written, source[start:end]), start, end, cost + 0.25),
    )


def _padding(blank: str) -> str:
    if "&" in blank:
        return r"(?:\s|&nbsp;)*" if blank.replace("&nbsp;", "").strip() == "" else r"(?:\s|&#?\w+;)*"
    return r"\s*" if blank else ""


def captions_taking_turns(template: Template, values: list[tuple[Fragment, Fragment]]) -> Iterator[PlacedAnchor]:
    """One anchor for captions such as "Husband" and "Wife", given each value with the region that holds it."""
    nearest: dict[str, PlacedAnchor] = {}
    for region, value in values:
        caption = next(template.captions_before(value.document, value.start, reach=3), None)
        if caption is None or caption.token.end <= region.start:
            return
        placed = caption_anchors(template, value.document, caption).opening
        nearest.setdefault(placed.expression, placed)
    first, *others = nearest.values()
    if 0 < len(others) < _MOST_TAKING_TURNS:
        expression = ">" + any_of(one.removeprefix(">") for one in nearest)
        alternatives = tuple(other.anchor for other in others)
        yield first._replace(expression=expression, alternatives=alternatives).dearer(0.6 * len(others))
