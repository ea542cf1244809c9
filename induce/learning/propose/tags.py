"""Anchors on a tag: by its name alone, or by one attribute."""

import re
from collections.abc import Iterator

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.expressions import MAX_LITERAL, literal, tag_expression
from induce.pages.document import Document
from induce.pages.dom import HEADINGS, Attribute, Element, attributes
from induce.pages.text import Token
from induce.patml.dialect import escape

_NAME_COSTS = {"itemprop": 0.7, "property": 0.8, "id": 0.9, "class": 1.0}
_KEYS = ("name", "rel")
_ATTRIBUTES_TRIED = 6
_CLASSES_TRIED = 4
# Only the start of an address, up to its first number or parameter, is the template's.
_ADDRESS_START = re.compile(r"[./]*(?:/?[a-z_-]+[/_?.=]|#[a-z]+)", re.IGNORECASE)


def plain_tag(token: Token, element: Element | None = None) -> PlacedAnchor:
    is_heading = token.tag in HEADINGS
    anchor = Anchor(Kind.HEADING if is_heading else Kind.TAG, tag=token.tag)
    cost = 0.85 if token.tag == "h1" else 1.0 if is_heading else 1.25
    return PlacedAnchor(anchor, tag_expression(token.tag), token.start, token.end, cost, element)


def tag_anchors(document: Document, token: Token, element: Element | None = None) -> Iterator[PlacedAnchor]:
    plain = plain_tag(token, element)
    yield plain
    found = attributes(document.source, token.start, token.end)
    if not found and token.end - token.start == len(f"<{token.tag}>") and not token.tag.startswith("/"):
        yield plain._replace(
            anchor=Anchor(Kind.BARE_TAG, tag=token.tag), expression=f"<{escape(token.tag)}>", cost=1.45
        )
    for attribute in found[:_ATTRIBUTES_TRIED]:
        start = rf"<{escape(token.tag)}[^>]*\s{escape(attribute.name)}="
        for kind, text, value, cost in _ways(attribute):
            anchor = Anchor(kind, text, token.tag, attribute.name)
            yield PlacedAnchor(anchor, f"{start}{value}[^>]*>", token.start, token.end, cost, element)


def _ways(attribute: Attribute) -> Iterator[tuple[Kind, str, str, float]]:
    """The ways to recognise an attribute: each with its kind, its text, an expression for the value, and its cost."""
    name, value, quote = attribute.name, attribute.value, attribute.quote
    if name in ("href", "src"):
        prefix = _ADDRESS_START.match(value)
        if prefix and len(prefix[0]) < MAX_LITERAL:
            yield Kind.ADDRESS, prefix[0], quote + escape(prefix[0]), 1.5
        yield Kind.LINK, "", "", 1.4
    elif value and len(value) < MAX_LITERAL and not name.startswith("on") and name not in ("alt", "content"):
        is_key = name in _KEYS or name.startswith("data-")
        kind = Kind.NAME if name in _NAME_COSTS else Kind.KEY if is_key else Kind.DETAIL
        cost = _NAME_COSTS.get(name, 1.2 if is_key else 1.7)
        if (name in _NAME_COSTS or name in _KEYS) and re.search(r"\d", value):
            yield kind, re.sub(r"\d+", "#", value), quote + literal(value) + quote, cost
            kind, cost = Kind.DETAIL, cost + 0.5
        elif kind is Kind.NAME and value.count(" ") > 1:
            kind = Kind.KEY
        yield kind, value, quote + escape(value) + (quote or r"\b"), cost + 0.1 * value.count(" ")
    if name == "class" and quote:
        for word in value.split()[:_CLASSES_TRIED]:
            if re.fullmatch(r"\w[\w-]*\w", word):
                yield Kind.CLASS, word, rf"{quote}[^{quote}]*\b{literal(word)}\b", 1.08
