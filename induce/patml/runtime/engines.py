"""Running one expression, on the engine that is fastest there and cannot hang.

`re` costs least for each call, but nothing can stop it, so it gets only parts that are short enough for its worst
case. PCRE2's compiled code costs least for each character, and gives up on deep backtracking. `regex` is the slowest
and the only one with a clock, so it takes whatever the others refuse.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from induce.pages import Page, Span
from induce.patml.dialect import compile_expression, portable, top_level_tokens
from induce.patml.nodes import Expression
from induce.patml.runtime import complexity, pcre

TIMEOUT_SECONDS = 1.0

_SHORT = 300
_STEPS_ALLOWED = 3e8
_LONGEST_FOR_PCRE2 = 2_000_000
_MATCH_LIMIT = "(*LIMIT_MATCH=200000)"
# The engines differ on whether a combining mark is part of a word, and on the case of a few letters.
_DEPENDS_ON_UNICODE = re.compile(r"\\[wWB]|\\b|[^\x00-\x7f]")
_TAG_BOUNDARY = re.compile(r"(</?[a-z0-9]+)\\b")
_GUARD = re.compile(r"\^\(\?=\.\*\?(.+)\)\.\*", re.DOTALL)


class Searcher:
    """An expression, ready to run. Its methods raise TimeoutError if it runs too long."""

    def __init__(self, expression: str) -> None:
        self.patient = compile_expression(expression)
        self.group = min(self.patient.groups, 1)
        self.text = portable(expression)
        self.tree = complexity.parse(self.text)
        self.short = 0
        """Parts shorter than this may go to `plain`, unless it needs ASCII and they are not."""
        self.needs_ascii = bool(_DEPENDS_ON_UNICODE.search(_TAG_BOUNDARY.sub(r"\1", self.text)))
        self.plain: Any = None
        if self.tree is not None:
            self.plain = re.compile(self.text, re.IGNORECASE | re.DOTALL)
            power = max(1.0, complexity.degree(self.tree))
            self.short = min(_SHORT, int(_STEPS_ALLOWED ** (1 / power))) if power < 10 else 0
        guard = _GUARD.fullmatch(self.text)
        is_guard = guard and not self.group and len(list(top_level_tokens(self.text))) == 4
        is_whole = guard and is_guard and "|" not in [token for _, token in top_level_tokens(guard[1])]
        self.mark = searcher(guard[1]) if guard and is_whole and guard[1][0] not in "+?{" else None
        """For "the whole text, if it holds this": a search for the mark starts on a literal, and the guard cannot."""

    @cached_property
    def _compiled(self) -> tuple[pcre.Compiled | None, int]:
        """The expression for PCRE2, and the number of a group that matches where it gave up, or 0.

        PCRE2's limit counts afresh at each starting place. So an expression that has found its opening, and scanned
        the rest in vain, gives up there and then, where it would otherwise scan again from every later opening.
        """
        text, doubt = self.text, 0
        if self.tree is None or not (complexity.is_anchored(self.tree) or complexity.starts_on_literal(self.tree)):
            return None, 0
        tokens = list(top_level_tokens(text))
        scan = next((at for at, _ in tokens if text.startswith((".*", ".+", "(.*", "(.+"), at)), 0)
        is_group_after = not re.search(r"\((?!\?[:=!>]|\?<[=!])", text[:scan])
        if scan and not complexity.is_anchored(self.tree):
            if not is_group_after or any(token == "|" for _, token in tokens):
                return None, 0
            text, doubt = f"{text[:scan]}(?:{text[scan:]}|())", self.patient.groups + 1
        return pcre.Compiled(_MATCH_LIMIT + text, utf8=True), doubt

    def texts(self, part: str, first: bool, utf8: bytes | None = None) -> list[str | None]:
        """What each match hands on. `utf8` is the part encoded, if that is at hand."""
        if self.mark:
            return [part] if self.mark.texts(part, True, utf8) else []
        if not self._is_short(part) and (found := self._by_pcre2(part, first, utf8)) is not None:
            return found
        return [match[self.group] for match in self._matches(part, first)]

    def spans(self, part: str, first: bool) -> list[Span]:
        if self.mark:
            return [(0, len(part))] if self.texts(part, first) else []
        return [match.span(self.group) for match in self._matches(part, first)]

    def _is_short(self, part: str) -> bool:
        return len(part) < self.short and (not self.needs_ascii or part.isascii())

    def _matches(self, part: str, first: bool) -> list[Any]:
        if self._is_short(part):
            return _matches(self.plain, part, first)
        return _matches(self.patient, part, first, timeout=TIMEOUT_SECONDS * (1 + len(part) / 1_000_000))

    def _by_pcre2(self, part: str, first: bool, utf8: bytes | None) -> list[str | None] | None:
        """None if PCRE2 gives up."""
        compiled, doubt = self._compiled
        if not compiled or len(part) > _LONGEST_FOR_PCRE2:
            return None
        found = []
        try:
            subject = utf8 or part.encode()
            for match in filter(None, [compiled.first(subject)]) if first else compiled.every(subject):
                text = pcre.group_bytes(match, subject, self.group)
                if doubt and not (self.group and text) and pcre.group_span(match, subject, doubt)[0] >= 0:
                    return None
                found.append(text.decode() if text else None)
        except (pcre.Error, UnicodeError):
            return None
        return found


def _matches(compiled: Any, part: str, first: bool, **options: float) -> list[Any]:
    if not first:
        return list(compiled.finditer(part, **options))
    match = compiled.search(part, **options)
    return [match] if match else []


searcher = lru_cache(maxsize=4096)(Searcher)


@dataclass
class Run:
    """The state of one wrapper on one page."""

    wrapper: str
    page: Page
    problems: list[str] = field(default_factory=list)
    stopped: set[str] = field(default_factory=set)

    @cached_property
    def utf8(self) -> bytes | None:
        """The page encoded once, for all the patterns that search the whole of it."""
        try:
            return self.page.utf8 or self.page.source.encode()
        except UnicodeError:
            return None

    def search(self, alternatives: tuple[Expression, ...], part: str, first: bool, spans: bool = False) -> list[Any]:
        """The texts or spans of the first expression that matches. One that runs too long is named and dropped."""
        utf8 = self.utf8 if part is self.page.source else None
        for expression in self._not_stopped(alternatives) if self.stopped else alternatives:
            own = searcher(expression.text)
            try:
                if found := own.spans(part, first) if spans else own.texts(part, first, utf8):
                    return found
            except (TimeoutError, MemoryError):
                self.stop(expression)
        return []

    def stop(self, expression: Expression) -> None:
        self.stopped.add(expression.text)
        self.problems.append(
            f"{self.wrapper}, line {expression.line}: the expression {expression.text[:80]!r} ran too long"
            " and was stopped. Remove its nested or overlapping repeats."
        )

    def _not_stopped(self, alternatives: tuple[Expression, ...]) -> Iterator[Expression]:
        return (expression for expression in alternatives if expression.text not in self.stopped)
