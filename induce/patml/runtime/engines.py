"""Running one expression, on the engine that is fastest there and cannot hang.

`re` costs least for each call, but nothing can stop it, so it gets only parts that are short enough for its worst
case. PCRE2's compiled code costs least for each character, and gives up on deep backtracking. `regex` is the slowest
and the only one with a clock, so it takes whatever the others refuse.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import regex

from induce.pages import Page, Span
from induce.patml.dialect import compile_expression, portable, top_level_tokens
from induce.patml.nodes import Expression
from induce.patml.runtime import complexity, pcre, spelling
from induce.patml.units.elements import defining

TIMEOUT_SECONDS = 1.0
_LONGEST_FOR_PCRE2 = 2_000_000

_SHORT = 300
_STEPS_ALLOWED = 3e8
_MATCH_LIMIT = "(*LIMIT_MATCH=200000)"
_GUARD = re.compile(r"\^\(\?=\.\*\?(.+)\)\.\*", re.DOTALL)


class Searcher:
    """An expression, ready to run. Its methods raise TimeoutError if it runs too long."""

    def __init__(self, expression: str) -> None:
        self.patient = compile_expression(expression)
        self.group = min(self.patient.groups, 1)
        self.text = portable(expression)
        self.tree = complexity.parse(self.text)
        guard = _GUARD.fullmatch(self.text)
        is_guard = guard and not self.group and len(list(top_level_tokens(self.text))) == 4
        is_whole = guard and is_guard and "|" not in [token for _, token in top_level_tokens(guard[1])]
        self.mark = searcher(guard[1]) if guard and is_whole and guard[1][0] not in "+?{" else None
        """For "the whole text, if it holds this": a search for the mark starts on a literal, and the guard cannot."""

    @cached_property
    def _short(self) -> int:
        """ASCII parts shorter than this may go to `re`, which reads other text differently from the other engines."""
        if self.tree is None or not self.text.isascii() or r"\p" in self.text.lower():
            return 0
        power = max(1.0, complexity.degree(self.tree))
        return min(_SHORT, int(_STEPS_ALLOWED ** (1 / power))) if power < 10 else 0

    @cached_property
    def _plain(self) -> re.Pattern[str]:
        return re.compile(self.text, re.IGNORECASE | re.DOTALL | re.ASCII)

    @cached_property
    def _with_plain_i(self) -> regex.Pattern[str]:
        return regex.compile(spelling.for_regex(self.text), self.patient.flags)

    @cached_property
    def is_anchored(self) -> bool:
        return self.tree is not None and complexity.is_anchored(self.tree)

    @cached_property
    def bounded(self) -> str | None:
        """The expression in a form that PCRE2's limit holds for, if it has one.

        That limit counts afresh at each starting place. So an expression that has found its opening, and scanned the
        rest in vain, gives up there and then, where it would otherwise scan again from every later opening.
        """
        text = self.text
        if self.tree is None or not (self.is_anchored or complexity.starts_on_literal(self.tree)):
            return None
        tokens = list(top_level_tokens(text))
        scan = next((at for at, _ in tokens if text.startswith((".*", ".+", "(.*", "(.+"), at)), 0)
        if not scan or self.is_anchored:
            return text
        return None if any(token == "|" for _, token in tokens) else f"{text[:scan]}(?:{text[scan:]}|{pcre.GIVE_UP})"

    @cached_property
    def _compiled(self) -> pcre.Compiled | None:
        if self.bounded is None:
            return None
        text = spelling.for_pcre2(self.bounded)
        return pcre.Compiled(_MATCH_LIMIT + text + defining(pcre.DEFINES_GIVE_UP), utf8=True)

    def occurs_in(self, utf8: bytes) -> bool:
        """For an expression that is `bounded`. Raises pcre.Error where it cannot say."""
        assert self._compiled
        return bool(self._compiled.first(utf8))

    def spans(self, part: str, first: bool, utf8: bytes | None = None) -> list[Span]:
        """What each match hands on. `utf8` is the part encoded, if that is at hand."""
        if self.mark:
            return [(0, len(part))] if self.mark.spans(part, True, utf8) else []
        if len(part) < self._short and part.isascii():
            return self._spans(self._plain, part, first)
        if self._compiled and len(part) <= _LONGEST_FOR_PCRE2:
            with suppress(pcre.Error, UnicodeError):
                return list(islice(self._compiled.spans(part, utf8 or part.encode(), self.group), 1 if first else None))
        engine = self._with_plain_i if spelling.has_turkic_i(part) or not self.text.isascii() else self.patient
        return self._spans(engine, part, first, timeout=TIMEOUT_SECONDS * (1 + len(part) / 1_000_000))

    def _spans(self, compiled: Any, part: str, first: bool, **options: float) -> list[Span]:
        matches = filter(None, [compiled.search(part, **options)]) if first else compiled.finditer(part, **options)
        return [match.span(self.group) for match in matches]


searcher = lru_cache(maxsize=4096)(Searcher)


@dataclass
class Run:
    """The state of one wrapper on one page."""

    wrapper: str
    page: Page
    problems: list[str] = field(default_factory=list)
    stopped: set[str] = field(default_factory=set)

    utf8: bytes | None = field(init=False)
    """The page encoded once, for all the patterns that search the whole of it."""

    def __post_init__(self) -> None:
        try:
            self.utf8 = self.page.utf8 or self.page.source.encode()
        except UnicodeError:
            self.utf8 = None

    def utf8_of(self, part: str) -> bytes | None:
        return self.utf8 if part is self.page.source else None

    def holds(self, expressions: tuple[Expression, ...], part: str) -> bool:
        """Whether any of some expressions matches. One that runs too long is named and dropped."""
        for expression in self.not_stopped(expressions):
            try:
                if searcher(expression.text).spans(part, True):
                    return True
            except (TimeoutError, MemoryError):
                self.stop(expression)
        return False

    def stop(self, expression: Expression) -> None:
        self.stopped.add(expression.text)
        self.problems.append(
            f"{self.wrapper}, line {expression.line}: the expression {expression.text[:80]!r} ran too long"
            " and was stopped. Remove its nested or overlapping repeats."
        )

    def not_stopped(self, alternatives: tuple[Expression, ...]) -> Iterator[Expression]:
        return (expression for expression in alternatives if expression.text not in self.stopped)
