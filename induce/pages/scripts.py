"""The JSON that a page's scripts hold, with each value's place in the source."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from induce.pages.page import Span
from induce.pages.text import attribute_text, squeeze, visible_text

MAX_DEPTH = 200

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_SCRIPT = re.compile(r"<(?:!--.*?(?:-->|\Z)|script(?=[\s>])[^>]*+(?:>|\Z)((?:[^<]++|<(?!/script))*+))", re.I | re.S)
_OPENING = r'\s*+(?=\{\s*+"|\[\s*+[\[{"])'
_AT_START = re.compile(_OPENING)
_ASSIGNED = re.compile(f"={_OPENING}")
_ADDRESS = re.compile(r"(?:https?:)?/\S*")
_PUNCTUATION = re.compile(r"[\s,:]*+")


class Json:
    """A value in some JSON. Numbers are kept as they are written. Its place is worked out only when it is asked for."""

    def __init__(self, source: str, value: Any, parent: "Json | None", key: str | int) -> None:
        self.source = source
        self.value = value
        self.parent = parent
        self.key = key
        self.depth: int = parent.depth + 1 if parent else 0
        self._members: dict[str | int, Json] = {}

    def member(self, key: str | int) -> "Json":
        if key not in self._members:
            self._members[key] = Json(self.source, self.value[key], self, key)
        return self._members[key]

    @cached_property
    def members(self) -> dict[str | int, "Json"]:
        if not isinstance(self.value, dict | list) or self.depth >= MAX_DEPTH:
            return {}
        return {
            key: self.member(key) for key in (self.value if isinstance(self.value, dict) else range(len(self.value)))
        }

    @cached_property
    def _written(self) -> Span:
        assert self.parent, "An outermost value is given its place when it is read."
        return self.parent._member_spans[self.key]

    @cached_property
    def _member_spans(self) -> dict[str | int, Span]:
        spans: dict[str | int, Span] = {}
        at, end = self._written[0] + 1, self._written[1] - 1
        while (at := self._skip(at)) < end:
            key: str | int = len(spans)
            if isinstance(self.value, dict):
                key, at = _DECODER.raw_decode(self.source, at)
            start = self._skip(at)
            _, at = _DECODER.raw_decode(self.source, start)
            spans[key] = start, at
        return spans

    def _skip(self, at: int) -> int:
        found = _PUNCTUATION.match(self.source, at)
        return found.end() if found else at

    @property
    def span(self) -> Span:
        """Without a string's quotes."""
        start, end = self._written
        return (start + 1, end - 1) if self.source[start] == '"' else (start, end)

    @property
    def text(self) -> str:
        """A string decoded, nothing for null, and any other value as it is written."""
        if isinstance(self.value, str):
            # Half of an escaped pair is no character, and could not be written out. Nor is a NUL, in HTML.
            text = self.value.replace("\0", "")
            return text if text.isascii() else text.encode(errors="replace").decode()
        return "" if self.value is None else self.source[slice(*self.span)]

    @property
    def is_address(self) -> bool:
        return isinstance(self.value, str) and bool(_ADDRESS.fullmatch(self.value))

    @property
    def reading(self) -> str:
        """As a value. Strings often hold HTML, but the "&copy" of an address is no entity."""
        return attribute_text(self.text) if self.is_address else visible_text(self.text)

    def lineage(self) -> list["Json"]:
        """From the outermost value down to this one."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def leaves(self) -> Iterator["Json"]:
        if not isinstance(self.value, dict | list):
            yield self
        for member in self.members.values():
            yield from member.leaves()


def json_in(source: str) -> list[Json]:
    """The text itself if it is JSON, or else each object or array that one of its scripts is, or assigns.

    >>> [one.value for one in json_in('<script>window.shop = {"price": 12.50};</script>')]
    [{'price': '12.50'}]
    """
    if _AT_START.match(source) and (own := list(_values(source, 0, len(source)))):
        return own
    return [one for script in _SCRIPT.finditer(source) if script[1] for one in _values(source, *script.span(1))]


def _values(source: str, start: int, end: int) -> Iterator[Json]:
    # An error counts the lines before it, so the decoder is shown only the script.
    script = source[start:end]
    opening = _AT_START.match(script) or _ASSIGNED.search(script)
    while opening:
        try:
            value, at = _DECODER.scan_once(script, opening.end())  # type: ignore[attr-defined]
        except StopIteration as stop:
            at = stop.value
        except json.JSONDecodeError as error:
            at = error.pos
        except RecursionError:
            return
        else:
            found = Json(source, value, None, "")
            found._written = start + opening.end(), start + at
            yield found
        opening = _ASSIGNED.search(script, max(at, opening.end()))


class Scripts:
    """One page's JSON, for those who look for values in it and keep their places."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.placed: dict[Span, Json] = {}
        """The values whose places were asked for."""

    @cached_property
    def roots(self) -> list[Json]:
        return json_in(self.source)

    def place(self, value: Json) -> Span:
        """Empty for null, which is no value."""
        span = value.span
        self.placed[span] = value
        return span if value.value is not None else (span[0], span[0])

    def place_at(self, span: Span) -> None:
        """Place the value that has a span, if there is one."""
        values = self.roots
        while value := next((one for one in values if one.span[0] <= span[0] and span[1] <= one.span[1]), None):
            if value.span == span:
                self.place(value)
            values = list(value.members.values())

    def within(self, span: Span) -> list[Json]:
        if span in self.placed:
            return [self.placed[span]]
        return [root for root in self.roots if span[0] <= root.span[0] and root.span[1] <= span[1]]

    @cached_property
    def by_text(self) -> dict[str, list[Json]]:
        """The strings and numbers, by how they read when squeezed."""
        found: dict[str, list[Json]] = {}
        for leaf in (leaf for root in self.roots for leaf in root.leaves() if leaf.value is not None):
            found.setdefault(squeeze(leaf.reading), []).append(leaf)
        return found

    def find(self, value: str, start: int, end: int, limit: int) -> list[Span]:
        leaves = self.by_text.get(squeeze(value), [])
        at = bisect_left(leaves, start, key=lambda leaf: leaf.span[0])
        return [span for span in map(self.place, leaves[at : at + limit]) if span[1] <= end]
