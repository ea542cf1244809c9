"""The parts that a pattern hands on, for every unit, each with its place in the page."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import regex

from induce.pages import Span
from induce.pages.scripts import Json, json_in
from induce.patml.dialect import portable
from induce.patml.nodes import Expression, Pattern, Unit
from induce.patml.runtime import pcre
from induce.patml.runtime.engines import TIMEOUT_SECONDS, Run, searcher
from induce.patml.units.elements import Stage, parse_selector, select
from induce.patml.units.grids import Line, grids_in, lines_in
from induce.patml.units.paths import follow, parse_path


class Part(NamedTuple):
    text: str
    span: Span
    """Where it stands in the page."""
    line: "tuple[Part, Line] | None" = None
    """For a table's row or column: the part that the table was found in, and the line."""

    def place_of(self, span: Span) -> Span:
        """In a string that had escapes, offsets are not the page's, and each piece stands for the whole string."""
        start, end = self.span
        return (start + span[0], start + span[1]) if end - start == len(self.text) else self.span

    def piece(self, span: Span) -> "Part":
        return Part(self.text[slice(*span)], self.place_of(span))


@lru_cache(maxsize=4096)
def header_test(expression: str) -> Callable[[str], bool]:
    """Whether the whole of a header's text matches."""
    whole = searcher(f"^(?:{portable(expression)})$")
    return lru_cache(maxsize=1000)(lambda text: bool(whole.spans(text, True)))


@lru_cache(maxsize=4096)
def _for_pcre2(stage: Stage) -> pcre.Compiled:
    return pcre.Compiled(stage.expression, utf8=not stage.opening.isascii())


@lru_cache(maxsize=4096)
def _for_regex(stage: Stage) -> regex.Pattern[str]:
    return regex.compile(stage.expression, regex.IGNORECASE | regex.DOTALL | regex.VERSION0)


def element_spans(stage: Stage, text: str, utf8: bytes | None = None) -> Iterator[Span]:
    done = 0
    # PCRE2's stack does not reach to the bottom of every page.
    with suppress(pcre.Error, UnicodeError):
        for span in _for_pcre2(stage).spans(text, utf8 or text.encode(), 1):
            done += 1
            yield span
        return
    timeout = TIMEOUT_SECONDS * (5 + len(text) / 100_000)
    yield from (match.span(1) for match in islice(_for_regex(stage).finditer(text, timeout=timeout), done, None))


class Finder:
    """Runs the patterns of one wrapper on one page."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.page = Part(run.page.source, (0, len(run.page.source)))
        self._json = cache(json_in)
        self._grids = cache(grids_in)
        self._carried: dict[int, list[Part]] = {}

    def parts(self, pattern: Pattern, part: Part) -> list[Part]:
        if not pattern.carry:
            return self._kept(pattern, part, pattern.first)
        if id(pattern) not in self._carried:
            self._carried[id(pattern)] = sorted(self._kept(pattern, self.page, False), key=lambda one: one.span)
        earlier = self._carried[id(pattern)]
        before = bisect_left(earlier, part.span[0], key=lambda one: one.span[0])
        return earlier[before - 1 : before]

    def _kept(self, pattern: Pattern, part: Part, first: bool) -> list[Part]:
        found = self._first_to_match(pattern.alternatives, part, first and not pattern.exceptions)
        if pattern.exceptions:
            found = [one for one in found if not self.run.holds(pattern.exceptions, one.text)]
        return [one for one in found[: 1 if first else None] if one.text or one.line]

    def _first_to_match(self, alternatives: tuple[Expression, ...], part: Part, first: bool) -> list[Part]:
        for expression in self.run.not_stopped(alternatives):
            try:
                if found := list(islice(self._matches(expression, part, first), 1 if first else None)):
                    return found
            except (TimeoutError, MemoryError):
                self.run.stop(expression)
        return []

    def _matches(self, expression: Expression, part: Part, first: bool) -> Iterable[Part]:
        text, utf8 = expression.text, self.run.utf8_of(part.text)
        match expression.unit:
            case Unit.REGEX:
                return map(part.piece, searcher(text).spans(part.text, first, utf8))
            case Unit.ELEMENT:
                return map(part.piece, select(parse_selector(text), (0, len(part.text)), _in(part.text, utf8)))
            case Unit.JSON:
                return (_json_part(part, one) for one in follow(parse_path(text), self._json(part.text)))
            case Unit.CELL:
                return map(part.line[0].piece, part.line[1].under(header_test(text))) if part.line else ()
            case Unit.ROW | Unit.COLUMN:
                lines = lines_in(part.text, self._grids(part.text), header_test(text), expression.unit is Unit.COLUMN)
                return (part.piece(line.span)._replace(line=(part, line)) for line in lines)


def _json_part(part: Part, value: Json) -> Part:
    return Part(value.text, part.place_of(value.span))


def _in(text: str, utf8: bytes | None) -> Callable[[Stage, Span], Iterable[Span]]:
    def matches(stage: Stage, span: Span) -> Iterable[Span]:
        found = element_spans(stage, text[slice(*span)], utf8 if span == (0, len(text)) else None)
        return ((span[0] + start, span[0] + end) for start, end in found)

    return matches
