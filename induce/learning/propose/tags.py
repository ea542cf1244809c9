"""Anchors on a tag: by its name alone, or by one attribute."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.expressions import MAX_LITERAL, tag_expression
from induce.pages.document import Document
from induce.pages.dom import HEADINGS, Attribute, Element, attributes
from induce.pages.names import generalised, is_hashed
from induce.pages.text import Token
from induce.patml.dialect import escape
from induce.patml.units.elements import parse_selector

_NAME_COSTS = {"itemprop": 0.7, "property": 0.8, "id": 0.9, "class": 1.06}
_KEYS = ("name", "rel")
_ATTRIBUTES_TRIED = 6
_CLASSES_TRIED = 5
_CONTENTS = ("alt", "content")
_TAG = re.compile(r"[a-z][a-z0-9-]*")
_WORD = re.compile(r"[\w*-]+")
# Only the start of an address, up to its first number or parameter, is the template's.
_ADDRESS_START = re.compile(r"[./]*(?:/?[a-z_-]+[/_?.=]|#[a-z]+)", re.IGNORECASE)


def plain_tag(token: Token, element: Element | None = None) -> PlacedAnchor:
    is_heading = token.tag in HEADINGS
    anchor = Anchor(Kind.HEADING if is_heading else Kind.TAG, tag=token.tag)
    cost = 0.85 if token.tag == "h1" else 1.0 if is_heading else 1.25
    selector = token.tag if _TAG.fullmatch(token.tag) else ""
    return PlacedAnchor(anchor, tag_expression(token.tag), token.start, token.end, cost, element, selector=selector)


def tag_anchors(document: Document, token: Token, element: Element | None = None) -> Iterator[PlacedAnchor]:
    plain = plain_tag(token, element)
    yield plain
    found = attributes(document.source, token.start, token.end)
    if not found and token.end - token.start == len(f"<{token.tag}>") and not token.tag.startswith("/"):
        yield plain._replace(
            anchor=Anchor(Kind.BARE_TAG, tag=token.tag),
            expression=f"<{escape(token.tag)}>",
            cost=1.45,
            selector=plain.selector and f"{token.tag}:not([class])",
        )
    for attribute in found[:_ATTRIBUTES_TRIED]:
        start = rf"<{escape(token.tag)}[^>]*\s{escape(attribute.name)}="
        for way in _ways(attribute):
            anchor = Anchor(way.kind, way.text, token.tag, attribute.name)
            selector = f"{token.tag}{way.test}" if plain.selector and is_selector(token.tag + way.test) else ""
            expression = f"{start}{way.value}[^>]*>"
            yield PlacedAnchor(anchor, expression, token.start, token.end, way.cost, element, selector=selector)


def is_selector(text: str) -> bool:
    try:
        return len(parse_selector(text)) == 1
    except ValueError:
        return False


class _Way(NamedTuple):
    """A way to recognise an attribute."""

    kind: Kind
    text: str
    value: str
    """An expression for its value."""
    test: str
    """The same in a selector."""
    cost: float


def _test(name: str, value: str) -> str:
    if name == "id" and _WORD.fullmatch(value):
        return f"#{value}"
    return f'[{name}="{value}"]' if re.search(r"[\s\]]", value) else f"[{name}={value}]"


def _ways(attribute: Attribute) -> Iterator[_Way]:
    name, value, quote = attribute.name, attribute.value, attribute.quote
    if name in ("href", "src"):
        prefix = _ADDRESS_START.match(value)
        if prefix and len(prefix[0]) < MAX_LITERAL:
            yield _Way(Kind.ADDRESS, prefix[0], quote + escape(prefix[0]), _test(name, f"{prefix[0]}*"), 1.5)
        yield _Way(Kind.LINK, "", "", f"[{name}]", 1.4)
    elif value and len(value) < MAX_LITERAL and not name.startswith("on") and name not in _CONTENTS:
        yield from _whole_ways(attribute)
    for word in value.split()[:_CLASSES_TRIED] if name == "class" else ():
        if _WORD.fullmatch(word) and "*" not in word:
            general = generalised(word)
            kind, cost = (Kind.HASHED, 1.5) if is_hashed(general) else (Kind.CLASS, 1.0 + 0.1 * ("*" in general))
            before = rf"{quote}[^{quote}]*\b" if quote else ""
            yield _Way(kind, general, rf"{before}{_wild(general)}(?![\w-])", f".{general}", cost)


def _whole_ways(attribute: Attribute) -> Iterator[_Way]:
    name, value, quote = attribute.name, attribute.value, attribute.quote
    is_key = name in _KEYS or name.startswith("data-")
    kind = Kind.NAME if name in _NAME_COSTS else Kind.KEY if is_key else Kind.DETAIL
    cost = _NAME_COSTS.get(name, 1.2 if is_key else 1.7) + 0.1 * value.count(" ")
    if kind is Kind.NAME and value.count(" ") > 1:
        kind = Kind.KEY
    general = value if kind is Kind.DETAIL or "*" in value else " ".join(map(generalised, value.split(" ")))
    if kind is not Kind.DETAIL and any(map(is_hashed, general.split())):
        kind, cost = Kind.HASHED, cost + 0.5
    if general.strip("*"):
        yield _Way(kind, general, quote + _wild(general) + (quote or r"\b"), _test(name, general), cost)
    # A small number may tell two elements apart, as "col2" does. A long one is a row's, and a hash is a build's.
    if general != value and re.sub(r"(?<!\d)\d\d?(?!\d)", "*", value) == general:
        yield _Way(Kind.DETAIL, value, quote + escape(value) + (quote or r"\b"), _test(name, value), cost + 0.5)


def _wild(text: str) -> str:
    return r"[\w-]*".join(map(escape, text.split("*")))
