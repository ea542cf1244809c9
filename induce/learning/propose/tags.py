"""Anchors on a tag: by its name alone, or by one attribute."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from induce.learning.anchors import Anchor, Kind, PlacedAnchor
from induce.learning.propose.expressions import MAX_LITERAL, tag_expression
from induce.pages.document import Document
from induce.pages.dom import HEADINGS, Element, attributes
from induce.pages.names import generalised, is_hashed
from induce.pages.text import Token
from induce.patml.dialect import escape
from induce.patml.units.elements import parse_selector

_NAME_COSTS = {"itemprop": 0.7, "property": 0.8, "id": 0.9, "class": 1.06}
_KEYS = ("name", "rel")
_ATTRIBUTES_TRIED = 6
_CLASSES_TRIED = 5
_VALUE_READ = 1000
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
    for one in found[:_ATTRIBUTES_TRIED]:
        for anchor, expression, cost, selector in _ways_to(token.tag, one.name, one.value[:_VALUE_READ], one.quote):
            yield PlacedAnchor(anchor, expression, token.start, token.end, cost, element, selector=selector)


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


@lru_cache(maxsize=20_000)
def _ways_to(tag: str, name: str, value: str, quote: str) -> list[tuple[Anchor, str, float, str]]:
    """Each anchor on an attribute, with its expression, its cost and its selector."""
    start = rf"<{escape(tag)}[^>]*\s{escape(name)}="
    return [
        (
            Anchor(way.kind, way.text, tag, name),
            f"{start}{way.value}[^>]*>",
            way.cost,
            tag + way.test if _TAG.fullmatch(tag) and is_selector(tag + way.test) else "",
        )
        for way in _ways(name, value, quote)
    ]


def _ways(name: str, value: str, quote: str) -> Iterator[_Way]:
    if name in ("href", "src"):
        prefix = _ADDRESS_START.match(value)
        if prefix and len(prefix[0]) < MAX_LITERAL:
            yield _Way(Kind.ADDRESS, prefix[0], quote + escape(prefix[0]), _test(name, f"{prefix[0]}*"), 1.5)
        yield _Way(Kind.LINK, "", "", f"[{name}]", 1.4)
    elif value and len(value) < MAX_LITERAL and not name.startswith("on") and name not in _CONTENTS:
        yield from _whole_ways(name, value, quote)
    for word in value.split()[:_CLASSES_TRIED] if name == "class" else ():
        if _WORD.fullmatch(word) and "*" not in word:
            general = generalised(word)
            kind, cost = (Kind.HASHED, 1.5) if is_hashed(general) else (Kind.CLASS, 1.0 + 0.1 * ("*" in general))
            before = rf"{quote}[^{quote}]*\b" if quote else ""
            yield _Way(kind, general, rf"{before}{_wild(general)}(?![\w-])", f".{general}", cost)


def _whole_ways(name: str, value: str, quote: str) -> Iterator[_Way]:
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
