"""Running steps on fragments as the runtime would, and remembering the answers, since a search asks again and again."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

import regex

from induce.learning.steps import UP_TO
from induce.pages import Span
from induce.pages.document import Document, Fragment
from induce.patml.runtime import pcre, spelling
from induce.patml.runtime.engines import searcher
from induce.patml.runtime.finding import element_spans, header_test
from induce.patml.units.elements import Stage, parse_selector, select
from induce.patml.units.grids import Grid, Line, grids_in, lines_in
from induce.patml.units.paths import follow, parse_path

Fragments = tuple[Fragment, ...]
Readings = tuple[Fragment | None, ...]
"""What a chain leaves of each of several fragments: None where it does not match."""

# This bounds the memory that a very long list takes. No other site comes near it.
_LONGEST_SPLIT_KEPT = 2000

_WIDE = re.compile(r"[^\x00-\xff]")
_IN_A_WORD = regex.compile(r"\w")
_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_new = tuple.__new__  # Makes a Fragment at a third of the cost of calling the class.


def _stand_in(wide: re.Match[str]) -> str:
    letter = wide[0]
    return "\xa0" if letter.isspace() else "0" if letter.isdecimal() else "ª" if _IN_A_WORD.match(letter) else "\x7f"


class _Subjects(dict[Document, bytes]):
    """Each page with one byte for each character, in which offsets cost nothing to convert.

    A character beyond Latin-1 is replaced by one that \\s, \\d and \\w class alike.
    """

    def __missing__(self, document: Document) -> bytes:
        self[document] = _WIDE.sub(_stand_in, document.source).encode("latin-1")
        return self[document]


class Shared:
    """What the matchers of one site have in common."""

    def __init__(self) -> None:
        self.subjects = _Subjects()
        self.distinct_splits: dict[Fragments, Fragments] = {}
        self.lines: dict[Fragment, tuple[Fragment, Line]] = {}
        """The rows and columns that were handed on, each with the fragment that it was found in."""
        self.grids = cache(self._grids)

    def _grids(self, fragment: Fragment) -> list[Grid]:
        return grids_in(fragment.source)


def _giving_up_early(expression: str) -> str:
    """If no closing follows one opening, none follows a later one. Trying each would take quadratic time.

    >>> print(_giving_up_early("<li>(.*?)</ul>"))
    <li>(.*?)(?:</ul>|\\z(*COMMIT)(*FAIL))
    """
    expression = spelling.for_pcre2(expression)
    opening, body, closing = expression.partition(UP_TO)
    # An anchored opening may reach for the last of its kind, and then fall back on an earlier one.
    if not (opening and closing) or opening.startswith("^") or closing.endswith("|$)"):
        return expression
    return rf"{opening}{body}(?:{closing}|\z(*COMMIT)(*FAIL))"


class Matcher(dict[Fragment | None, Fragment | None]):
    """Maps a fragment to what an expression's first match hands on."""

    def __init__(self, expression: str, shared: Shared) -> None:
        super().__init__({None: None})
        self.expression = expression
        self.shared = shared
        self.overruns: set[str] = set()
        """The pages on which it ran too long, and so counted as finding nothing."""
        self._splits: dict[tuple[Fragment, int | None], Fragments] = {}

    def matches(self, fragment: Fragment) -> Iterator[Span]:
        """What each match hands on, as a span of the page, though it be empty."""
        raise NotImplementedError

    def __missing__(self, fragment: Fragment) -> Fragment | None:
        first = last = 0
        try:
            first, last = next(self.matches(fragment), (0, 0))
        except (pcre.Error, TimeoutError):
            self.overruns.add(fragment.document.name)
        found = self[fragment] = _new(Fragment, (fragment.document, first, last)) if first < last else None
        return found

    def split(self, fragment: Fragment | None, limit: int | None = None) -> Fragments:
        """What every match hands on, or the first few."""
        if fragment is None:
            return ()
        if (found := self._splits.get((fragment, limit))) is None:
            document = fragment.document
            found = tuple([_new(Fragment, (document, *span)) for span in islice(self._filled(fragment), limit)])
            if len(found) <= _LONGEST_SPLIT_KEPT:
                # Many splitters and regions give the same items, which are then kept once.
                found = self._splits[fragment, limit] = self.shared.distinct_splits.setdefault(found, found)
        return found

    def count(self, fragment: Fragment | None) -> int:
        return sum(1 for _ in self._filled(fragment)) if fragment else 0

    def _filled(self, fragment: Fragment) -> Iterator[Span]:
        try:
            for span in self.matches(fragment):
                if span[0] < span[1]:
                    yield span
        except (pcre.Error, TimeoutError):
            self.overruns.add(fragment.document.name)


class RegexMatcher(Matcher):
    def __init__(self, expression: str, shared: Shared) -> None:
        super().__init__(expression, shared)
        self._group = 1 if _GROUP.search(expression) else 0
        needs_true_text = max(expression) > "\xff" or r"\p{" in expression.lower()
        self._compiled = None if needs_true_text else pcre.Compiled(_giving_up_early(expression), utf8=False)

    def __missing__(self, fragment: Fragment) -> Fragment | None:
        """The search spends most of its time here, so the usual case goes through no generator."""
        if self._compiled is None:
            return super().__missing__(fragment)
        document, start, end = fragment
        first = last = 0
        try:
            if match := self._compiled.first(subject := self.shared.subjects[document][start:end]):
                first, last = pcre.group_span(match, subject, self._group)
        except pcre.Error:
            self.overruns.add(document.name)
        found = self[fragment] = _new(Fragment, (document, start + first, start + last)) if first < last else None
        return found

    def matches(self, fragment: Fragment) -> Iterator[Span]:
        document, start, end = fragment
        if self._compiled is None:
            for first, last in searcher(self.expression).spans(fragment.source, first=False):
                yield start + first, start + last
            return
        subject = self.shared.subjects[document][start:end]
        for match in self._compiled.every(subject):
            first, last = pcre.group_span(match, subject, self._group)
            yield start + first, start + last


@lru_cache(maxsize=4096)
def _for_latin_1(stage: Stage) -> pcre.Compiled | None:
    return pcre.Compiled(stage.expression, utf8=False) if max(stage.opening) <= "\xff" else None


class ElementMatcher(Matcher):
    def __init__(self, expression: str, shared: Shared) -> None:
        super().__init__(expression, shared)
        self._stages = parse_selector(expression)

    def matches(self, fragment: Fragment) -> Iterator[Span]:
        document = fragment.document

        def spans(stage: Stage, span: Span) -> Iterator[Span]:
            start, end = span
            done = 0
            try:
                if compiled := _for_latin_1(stage):
                    subject = self.shared.subjects[document][start:end]
                    for match in compiled.every(subject):
                        first, last = pcre.group_span(match, subject, 1)
                        done += 1
                        yield start + first, start + last
                    return
            except pcre.Error:
                # PCRE2's stack does not reach to the bottom of every page.
                pass
            for first, last in islice(element_spans(stage, document.source[start:end]), done, None):
                yield start + first, start + last

        return select(self._stages, fragment.span, spans)


class JsonMatcher(Matcher):
    def matches(self, fragment: Fragment) -> Iterator[Span]:
        scripts = fragment.document.scripts
        return map(scripts.place, follow(parse_path(self.expression), scripts.within(fragment.span)))


class LineMatcher(Matcher):
    def __init__(self, expression: str, shared: Shared, columns: bool) -> None:
        super().__init__(expression, shared)
        self._columns = columns

    def matches(self, fragment: Fragment) -> Iterator[Span]:
        for line in lines_in(fragment.source, self.shared.grids(fragment), header_test(self.expression), self._columns):
            found = fragment.at(fragment.start + line.span[0], fragment.start + line.span[1])
            self.shared.lines[found] = fragment, line
            yield found.span


class CellMatcher(Matcher):
    def matches(self, fragment: Fragment) -> Iterator[Span]:
        if fragment in self.shared.lines:
            table, line = self.shared.lines[fragment]
            yield from ((table.start + a, table.start + b) for a, b in line.under(header_test(self.expression)))


class Excepting(Matcher):
    """Another matcher's parts, but for those in which an exception matches."""

    def __init__(self, matcher: Matcher, exceptions: list[Matcher]) -> None:
        super().__init__(matcher.expression, matcher.shared)
        self._matcher = matcher
        self.overruns = matcher.overruns
        self._exceptions = exceptions

    def matches(self, fragment: Fragment) -> Iterator[Span]:
        spans = self._matcher.matches(fragment)
        return (span for span in spans if not any(one[fragment.at(*span)] for one in self._exceptions))


class Carrying(Matcher):
    """Another matcher's last part on the page that starts before a fragment."""

    def __init__(self, matcher: Matcher) -> None:
        super().__init__(matcher.expression, matcher.shared)
        self.overruns = matcher.overruns
        self._on_page = cache(lambda document: matcher.split(document.whole))

    def matches(self, fragment: Fragment) -> Iterator[Span]:
        found = self._on_page(fragment.document)
        before = bisect_left(found, fragment.start, key=lambda one: one.start)
        return (one.span for one in found[before - 1 : before])
