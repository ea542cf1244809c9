"""The JSON that a page's scripts hold, with each value's place in the source."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from induce.pages.page import Span

MAX_DEPTH = 200

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False)
_SCRIPT = re.compile(r"<(?:!--.*?(?:-->|\Z)|script(?=[\s>])[^>]*+(?:>|\Z)((?:[^<]++|<(?!/script))*+))", re.I | re.S)
_OPENING = r'\s*+(?=\{\s*+"|\[\s*+[\[{"])'
_AT_START = re.compile(_OPENING)
_ASSIGNED = re.compile(f"={_OPENING}")
_PUNCTUATION = re.compile(r"[\s,:]*+")


class Json:
    """A value in some JSON. Numbers are kept as they are written. Its place is worked out only when it is asked for."""

    def __init__(self, source: str, value: Any, parent: "Json | None", key: str | int) -> None:
        self.source = source
        self.value = value
        self.parent = parent
        self.key = key
        self.depth: int = parent.depth + 1 if parent else 0

    @cached_property
    def members(self) -> dict[str | int, "Json"]:
        if not isinstance(self.value, dict | list) or self.depth >= MAX_DEPTH:
            return {}
        pairs = self.value.items() if isinstance(self.value, dict) else enumerate(self.value)
        return {key: Json(self.source, value, self, key) for key, value in pairs}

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
            # Half of an escaped pair is no character, and could not be written out.
            return self.value if self.value.isascii() else self.value.encode(errors="replace").decode()
        return "" if self.value is None else self.source[slice(*self.span)]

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
