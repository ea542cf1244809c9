"""Running steps on fragments as the runtime would, and remembering the answers, since a search asks again and again."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from induce.learning.steps import UP_TO, Chain, Chains, Step
from induce.pages import Span
from induce.pages.document import Document, Fragment
from induce.pages.text import squeeze
from induce.patml.runtime import pcre
from induce.patml.runtime.engines import searcher

Fragments = tuple[Fragment, ...]
Readings = tuple[Fragment | None, ...]
"""What a chain leaves of each of several fragments: None where it does not match."""

# These bound the memory that a very long list takes. No other site comes near them.
_TEXTS_KEPT = 100_000
_LONGEST_SPLIT_KEPT = 2000
_QUICK_TO_READ = 300

_WIDE = re.compile(r"[^\x00-\xff]")
_GROUP = re.compile(r"(?<!\\)\((?!\?)")
_new = tuple.__new__  # Makes a Fragment at a third of the cost of calling the class.


def _stand_in(wide: re.Match[str]) -> str:
    letter = wide[0]
    return "\xa0" if letter.isspace() else "0" if letter.isdecimal() else "ª" if letter.isalnum() else "\x7f"


class _Subjects(dict[Document, bytes]):
    """Each page with one byte for each character, in which offsets cost nothing to convert.

    A character beyond Latin-1 is replaced by one that \\s, \\d and \\w class alike.
    """

    def __missing__(self, document: Document) -> bytes:
        self[document] = _WIDE.sub(_stand_in, document.source).encode("latin-1")
        return self[document]


def _giving_up_early(expression: str) -> str:
    """If no closing follows one opening, none follows a later one. Trying each would take quadratic time.

    >>> print(_giving_up_early("<li>(.*?)</ul>"))
    <li>(.*?)(?:</ul>|\\z(*COMMIT)(*FAIL))
    """
    opening, body, closing = expression.partition(UP_TO)
    # An anchored opening may reach for the last of its kind, and then fall back on an earlier one.
    if not (opening and closing) or opening.startswith("^") or closing.endswith("|$)"):
        return expression
    return rf"{opening}{body}(?:{closing}|\z(*COMMIT)(*FAIL))"


class Matcher(dict[Fragment | None, Fragment | None]):
    """Maps a fragment to what an expression's first match hands on."""

    def __init__(self, expression: str, subjects: _Subjects, distinct_splits: dict[Fragments, Fragments]) -> None:
        super().__init__({None: None})
        self.expression = expression
        self.overruns: set[str] = set()
        """The pages on which it ran too long, and so counted as finding nothing."""
        self._subjects = subjects
        self._distinct_splits = distinct_splits
        self._group = 1 if _GROUP.search(expression) else 0
        self._splits: dict[tuple[Fragment, int | None], Fragments] = {}
        needs_true_text = max(expression) > "\xff" or r"\p{" in expression.lower()
        self._compiled = None if needs_true_text else pcre.Compiled(_giving_up_early(expression), utf8=False)

    def __missing__(self, fragment: Fragment) -> Fragment | None:
        document, start, end = fragment
        first = last = 0
        try:
            if self._compiled is None:
                first, last = next(iter(searcher(self.expression).spans(fragment.source, first=True)), (0, 0))
            elif match := self._compiled.first(subject := self._subjects[document][start:end]):
                first, last = pcre.group_span(match, subject, self._group)
        except (pcre.Error, TimeoutError):
            self.overruns.add(document.name)
        found = self[fragment] = _new(Fragment, (document, start + first, start + last)) if first < last else None
        return found

    def split(self, fragment: Fragment | None, limit: int | None = None) -> Fragments:
        """What every match hands on, or the first few."""
        if fragment is None:
            return ()
        if (found := self._splits.get((fragment, limit))) is None:
            document, start, _ = fragment
            spans = islice(self._spans(fragment), limit)
            found = tuple([_new(Fragment, (document, start + first, start + last)) for first, last in spans])
            if len(found) <= _LONGEST_SPLIT_KEPT:
                # Many splitters and regions give the same items, which are then kept once.
                found = self._splits[fragment, limit] = self._distinct_splits.setdefault(found, found)
        return found

    def count(self, fragment: Fragment | None) -> int:
        return sum(1 for _ in self._spans(fragment)) if fragment else 0

    def _spans(self, fragment: Fragment) -> Iterator[Span]:
        document, start, end = fragment
        try:
            if self._compiled is None:
                spans = searcher(self.expression).spans(fragment.source, first=False)
                yield from ((first, last) for first, last in spans if first < last)
                return
            subject = self._subjects[document][start:end]
            for match in self._compiled.every(subject):
                first, last = pcre.group_span(match, subject, self._group)
                if first < last:
                    yield first, last
        except (pcre.Error, TimeoutError):
            self.overruns.add(document.name)


class Reader:
    """Runs steps on the fragments of one site, and reads their texts."""

    def __init__(self) -> None:
        subjects = _Subjects()
        distinct_splits: dict[Fragments, Fragments] = {}
        self.matcher = cache(lambda expression: Matcher(expression, subjects, distinct_splits))
        text = self.text = lru_cache(_TEXTS_KEPT)(lambda fragment: fragment.text if fragment else "")
        self.squeezed = lru_cache(_TEXTS_KEPT)(lambda fragment: squeeze(text(fragment)))

    def is_blank(self, fragment: Fragment | None) -> bool:
        if fragment is not None and fragment.end - fragment.start >= _QUICK_TO_READ:
            # Reading a long fragment is slow, and it is enough to know that it holds a run of text.
            starts = fragment.document.text_starts
            if bisect_left(starts, fragment.start) + 1 < bisect_left(starts, fragment.end):
                return False
        return not self.text(fragment)

    def apply(self, step: Step, fragments: Readings) -> Readings:
        return tuple(map(self.matcher(step.expression).__getitem__, fragments))

    def run(self, chain: Chain, fragments: Readings) -> Readings:
        for step in chain:
            fragments = self.apply(step, fragments)
        return fragments

    def read(self, chains: Chains, fragment: Fragment | None) -> Fragment | None:
        """What the first chain that finds any text leaves of a fragment."""
        for chain in chains:
            (found,) = self.run(chain, (fragment,))
            if not self.is_blank(found):
                return found
        return None

    def read_all(self, chains: Chains, fragments: Readings) -> Readings:
        found: Readings = (None,) * len(fragments)
        for chain in chains:
            pairs = zip(found, self.run(chain, fragments), strict=True)
            found = tuple([old or (None if new is None or self.is_blank(new) else new) for old, new in pairs])
        return found
